"""A simulated game as each source would publish it. Every function returns the file's text."""

import csv
import io
import json
from datetime import date, timedelta
from html import escape

from tests.simulator import TEAMS, elapsed


def as_csv(records):
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, list(records[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return buffer.getvalue()


def result_set(name, records):
    return {"name": name, "headers": list(records[0]), "rowSet": [list(record.values()) for record in records]}


def mm_ss(seconds):
    return f"{seconds // 60}:{seconds % 60:02}"


def iso_clock(seconds):
    return f"PT{seconds // 60:02}M{seconds % 60:02}.00S"


def long_date(game):
    day = date.fromisoformat(game.date)
    return f"{day:%B} {day.day}, {day.year}"


def _league_words(row):
    name = row.player.last if row.player else ""
    shot = {"shot": "3PT Jump Shot" if row.value == 3 else "Layup", "free throw": "Free Throw 1 of 2"}.get(row.kind)
    if shot:
        assist = f" ({row.help[1].last} 1 AST)" if row.help[0] == "assist" else ""
        return f"{name} {shot} ({row.points} PTS){assist}" if row.points else f"MISS {name} {shot}"
    if row.kind == "sub":
        return f"SUB: {row.other.last} FOR {name}"
    return f"{name} {row.kind.upper()}".strip()


def v2_records(game):
    codes = {"free throw": 3, "rebound": 4, "turnover": 5, "foul": 6, "sub": 8, "start": 12, "end": 13}
    records = []
    for number, row in enumerate(game.rows):
        at_home = row.player and row.player.team == game.home
        record = {
            "GAME_ID": game.game_id,
            "EVENTNUM": number,
            "EVENTMSGTYPE": codes.get(row.kind, 1 if row.points else 2),
            "EVENTMSGACTIONTYPE": 1,
            "PERIOD": row.period,
            "PCTIMESTRING": mm_ss(row.clock),
            "HOMEDESCRIPTION": _league_words(row) if at_home else None,
            "VISITORDESCRIPTION": None if at_home else _league_words(row),
            "SCORE": "{} - {}".format(*row.score) if row.points else None,
        }
        kind, helper = row.help
        others = (None, helper) if kind == "block" else (row.other or helper, None)
        for place, person in enumerate((row.player, *others), 1):
            record[f"PERSON{place}TYPE"] = (4 if person.team == game.home else 5) if person else 0
            record[f"PLAYER{place}_ID"] = int(person.id) if person else 0
            record[f"PLAYER{place}_NAME"] = person and person.name
            record[f"PLAYER{place}_TEAM_ABBREVIATION"] = person and person.team
        records.append(record)
    return records


def v2_csv(game):
    return as_csv(v2_records(game))


def v2_json(game):
    return json.dumps({"resultSets": [result_set("PlayByPlay", v2_records(game))]})


def _action(number, row):
    person = row.player
    return {
        "actionNumber": number,
        "clock": iso_clock(row.clock),
        "period": row.period,
        "teamTricode": person.team if person else "",
        "personId": int(person.id) if person else 0,
        "playerName": person.last if person else "",
        "playerNameI": f"{person.first[0]}. {person.last}" if person else "",
        "scoreAway": str(row.score[0]),
        "scoreHome": str(row.score[1]),
        "subType": "" if person else row.kind,
    }


def with_help_apart(game, kinds=("assist", "block", "steal")):
    """The game's rows, for a feed that gives these kinds of help a row of their own."""
    for row in game.rows:
        yield row
        kind, helper = row.help
        if kind in kinds:
            yield row._replace(kind=kind, player=helper, points=0)


def v3_actions(game):
    types = {"sub": "Substitution", "start": "period", "end": "period", "block": "", "steal": ""}
    return [
        _action(number, row)
        | {
            "location": "" if not row.player else "h" if row.player.team == game.home else "v",
            "description": _league_words(row),
            "actionType": ("Made Shot" if row.points else "Missed Shot")
            if row.kind == "shot"
            else types.get(row.kind, row.kind.title()),
        }
        for number, row in enumerate(with_help_apart(game, ("block", "steal")))
    ]


def v3_csv(game):
    return as_csv([{"gameId": game.game_id} | action for action in v3_actions(game)])


def v3_json(game):
    return json.dumps({"game": {"gameId": game.game_id, "actions": v3_actions(game)}})


def live_actions(game):
    types = {"free throw": "freethrow", "sub": "substitution", "start": "period", "end": "period"}
    actions = []
    for number, row in enumerate(with_help_apart(game, ("block", "steal"))):
        kind = f"{row.value}pt" if row.kind == "shot" else types.get(row.kind, row.kind)
        extra = {"actionType": kind, "orderNumber": number * 10, "shotResult": "Made" if row.points else "Missed"}
        extra["assistPersonId"] = int(row.help[1].id) if row.help[0] == "assist" else None
        actions.append(_action(number, row) | extra)
        if row.kind == "sub":
            actions[-1]["subType"] = "out"
            entering = {"subType": "in", "orderNumber": number * 10 + 1}
            actions.append(_action(number, row._replace(player=row.other)) | extra | entering)
    return actions


def live_json(game):
    return json.dumps({"game": {"gameId": game.game_id, "actions": live_actions(game)}})


def live_csv(game):
    return as_csv([{"gameId": game.game_id} | action for action in live_actions(game)])


def _summary(game):
    def side(team, points):
        players = [
            {"personId": int(p.id), "firstName": p.first, "familyName": p.last}
            | {"statistics": {"minutes": mm_ss(game.seconds(p))}}
            for p in game.rosters[team]
        ]
        return {"teamTricode": team, "score": points, "players": players}

    away, home = game.rows[-1].score
    teams = {"awayTeam": side(game.away, away), "homeTeam": side(game.home, home)}
    return {"gameId": game.game_id, "gameStatus": 3, "gameEt": f"{game.date}T22:00:00Z", **teams}


def box_json(game):
    return json.dumps({"game": _summary(game)})


def nba_page(game):
    props = {"game": _summary(game), "playByPlay": {"gameId": game.game_id, "actions": v3_actions(game)}}
    data = json.dumps({"props": {"pageProps": props}}).replace("<", "\\u003c")
    return f'<html><body><script id="__NEXT_DATA__" type="application/json">{data}</script></body></html>'


def rotation_records(game, team):
    team_id, city, nickname = TEAMS[team]
    return [
        {"GAME_ID": game.game_id, "TEAM_ID": team_id, "TEAM_CITY": city, "TEAM_NAME": nickname}
        | {"PERSON_ID": int(person.id), "PLAYER_FIRST": person.first, "PLAYER_LAST": person.last}
        | {"IN_TIME_REAL": stint[2] * 10.0, "OUT_TIME_REAL": stint[3] * 10.0}
        for person in game.rosters[team]
        for stint in game.stints
        if person in stint[4]
    ]


def rotation_csv(game):
    return as_csv(rotation_records(game, game.away) + rotation_records(game, game.home))


def rotation_json(game):
    sets = [
        result_set("AwayTeam", rotation_records(game, game.away)),
        result_set("HomeTeam", rotation_records(game, game.home)),
    ]
    return json.dumps({"resultSets": sets})


def _english(row, name, sub, shot):
    verb = "makes" if row.points else "misses"
    if row.kind in ("start", "end"):
        return f"{row.kind.title()} of the period"
    if row.kind == "sub":
        return sub.format(entering=name(row.other), leaving=name(row.player))
    if row.kind in ("shot", "free throw"):
        return f"{name(row.player)} {verb} " + (shot.format(row.value) if row.kind == "shot" else "free throw 1 of 2")
    return None


def stats_page(game, newest_first=False):
    others = {
        "rebound": "{} with a defensive rebound",
        "turnover": "{} with a turnover",
        "foul": "Personal foul committed by {}",
    }
    rows = []
    for row in game.rows:
        words = _english(row, lambda p: p.name, "Substitution: {entering} in for {leaving}", "a {}-point shot")
        words = words or others[row.kind].format(row.player.name)
        kind, helper = row.help
        if helper:
            words = {
                "assist": f"{words}. {helper.name} with the assist",
                "block": f"{helper.name} blocks a {row.player.name} {'3-point' if row.value == 3 else 'jump'} shot",
                "steal": f"{helper.name} steals the ball from {row.player.name}",
            }[kind]
        period = row.period if row.period <= 4 else f"{row.period - 4}OT".removeprefix("1")
        cells = (
            period,
            mm_ss(row.clock),
            (row.player.team if row.player else game.home).title(),
            f"{words}.",
            *row.score,
        )
        rows.append(
            '<tr class="shsRow0Row shsPBPRow">' + "".join(f"<td>{escape(str(c))}</td>" for c in cells) + "</tr>"
        )
    header = "".join(f"<td>{cell}</td>" for cell in ("Qtr", "Time", "Team", "Event", game.away, game.home))
    final = "".join(f'<td class="shsMastheadScore">{points}</td>' for points in game.rows[-1].score)
    return "\n".join(
        [
            f'<html><body><table><tr>{final}</tr></table><div class="shsGameInfo">{long_date(game)}</div>',
            f'<a href="pbp.asp?gamecode={game.date.replace("-", "")}07">Play-By-Play</a>',
            f'<table><tr class="shsColTtlRow">{header}</tr>',
            *(rows[::-1] if newest_first else rows),
            "</table></body></html>",
        ]
    )


def bbref_page(game):
    def link(person):
        slug = f"{person.last[:5]}{person.first[:2]}{person.id[-2:]}".lower()
        return f'<a href="/players/x/{slug}.html">{escape(person.first[0])}. {escape(person.last)}</a>'

    others = {"rebound": "Defensive rebound by {}", "turnover": "Turnover by {}", "foul": "Personal foul by {}"}
    away, home = (" ".join(TEAMS[team][1:]) for team in (game.away, game.home))
    lines = [
        f'<html><body><a href="/boxscores/">Scores</a><h1>{away} at {home} Play-By-Play, {long_date(game)}</h1><table>'
    ]
    for row in game.rows:
        words = _english(row, link, "{entering} enters the game for {leaving}", "{}-pt shot")
        cells = [words or others[row.kind].format(link(row.player))]
        kind, helper = row.help
        if helper:
            cells[0] += f" ({kind} by {link(helper)})"
        if row.kind == "start":
            lines.append(f'<tr id="q{row.period}"><th>Period</th></tr>')
        if row.player:
            cells += ["", "{}-{}".format(*row.score), "", ""]
            # The site files fouls under the team that was fouled.
            if (row.player.team == game.home) != (row.kind == "foul"):
                cells.reverse()
        lines.append(f"<tr><td>{mm_ss(row.clock)}.0</td>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>")
    return "\n".join([*lines, "</table></body></html>"])


def espn_text(row):
    words = _english(row, lambda person: person.name, "{entering} enters the game for {leaving}", "{} point shot")
    words = (words or f"{row.player.name} {row.kind}").replace("3 point", "three point")
    kind, helper = row.help
    if kind == "block":
        return f"{helper.name} blocks {row.player.name} 's {words.partition(' misses ')[2]}"
    return f"{words} ({helper.name} {kind}s)" if helper else words


def espn_json(game):
    def athlete(person):
        return {"athlete": {"id": person.id[1:], "displayName": person.name}}

    types = {"sub": "Substitution", "start": "Start Period", "end": "End Period"}
    plays = [
        {"type": {"text": types.get(row.kind, row.kind.title())}, "period": {"number": row.period}}
        | {"clock": {"displayValue": mm_ss(row.clock) if row.clock >= 60 else f"{row.clock}.0"}}
        | {
            "awayScore": row.score[0],
            "homeScore": row.score[1],
            "scoringPlay": row.points > 0,
            "scoreValue": row.points,
            "text": espn_text(row),
        }
        | {"participants": [athlete(person) for person in (row.other, row.player, row.help[1]) if person]}
        | ({"team": {"id": row.player.team}} if row.player else {})
        for row in game.rows
    ]
    sides = zip(("away", "home"), (game.away, game.home), game.rows[-1].score, strict=True)
    competition = {
        "date": f"{date.fromisoformat(game.date) + timedelta(days=1)}T01:00Z",
        "status": {"type": {"completed": True}},
        "competitors": [{"homeAway": s, "team": {"id": t, "abbreviation": t}, "score": str(p)} for s, t, p in sides],
    }
    header = {"id": game.game_id[1:], "league": {"slug": "nba"}, "season": {"type": 2}, "competitions": [competition]}
    box = [{"team": {"id": t}, "statistics": [{"athletes": list(map(athlete, r))}]} for t, r in game.rosters.items()]
    return json.dumps({"header": header, "boxscore": {"players": box}, "plays": plays})


def hoopr_records(game):
    types = {"sub": "Substitution", "start": "Start Period", "end": "End Period"}
    records = []
    for number, row in enumerate(game.rows):
        first, second = (row.other, row.player) if row.other else (row.player, row.help[1])
        records.append(
            {"game_id": game.game_id[2:], "game_play_number": number, "game_date": game.date, "season_type": 2}
            | {"period_number": row.period, "clock_display_value": mm_ss(row.clock), "text": espn_text(row)}
            | {"type_text": types.get(row.kind, row.kind.title()), "team_id": first and TEAMS[first.team][0]}
            | {"athlete_id_1": first and first.id, "athlete_id_2": second and second.id}
            | {"scoring_play": row.points > 0, "score_value": 0 if row.kind == "free throw" else row.points}
            | {"away_score": row.score[0], "away_team_id": TEAMS[game.away][0], "away_team_abbrev": game.away}
            | {"home_score": row.score[1], "home_team_id": TEAMS[game.home][0], "home_team_abbrev": game.home}
        )
    return records


def hoopr_csv(game):
    return as_csv(hoopr_records(game))


def bigdataball_csv(game):
    types = {"sub": "substitution", "start": "start of period", "end": "end of period"}
    day = date.fromisoformat(game.date)
    return as_csv(
        [
            {"game_id": int(game.game_id), "date": f"{day.month}/{day.day}/{day:%y}"}
            | {f"{side}{n}": p.name for side, five in zip("ah", row.fives, strict=True) for n, p in enumerate(five, 1)}
            | {"period": row.period, "away_score": row.score[0], "home_score": row.score[1]}
            | {"remaining_time": f"0:{row.clock // 60:02}:{row.clock % 60:02}", "team": row.player and row.player.team}
            | {"event_type": types.get(row.kind, row.kind), "player": row.player and row.player.name}
            | {kind: row.help[1].name if row.help[0] == kind else None for kind in ("assist", "block", "steal")}
            | {"play_id": number, "description": _league_words(row)}
            for number, row in enumerate(game.rows)
        ]
    )


def plain_records(game, teams=None, scores=True):
    records = []
    for team in teams or (game.away, game.home):
        opponent, score = game.home if team == game.away else game.away, [0, 0]
        stints = [stint for stint in game.stints if stint[0] == team]
        for stint in [*stints, [team, stints[-1][1], stints[-1][3], 0, stints[-1][4], 0, 0]]:
            record = {"game": game.game_id[-3:].lstrip("0"), "date": game.date, "team": team, "period": stint[1]}
            record["clock"] = mm_ss(elapsed(stint[1], 0) - stint[2])
            record |= {f"player{n}": person.name for n, person in enumerate(sorted(stint[4]), 1)}
            if scores:
                record |= {"opponent": opponent, "venue": "home" if team == game.home else "away"}
                record |= {"team_score": score[0], "opponent_score": score[1]}
            records.append(record)
            score = [score[0] + stint[5], score[1] + stint[6]]
    return records


def plain_csv(game, teams=None, scores=True):
    return as_csv(plain_records(game, teams, scores))


def schedule_csv(games):
    return as_csv([{"game_id": g.game_id, "date": g.date, "home": g.home, "away": g.away} for g in games])


FORMATS = {
    render.__name__: render
    for render in (
        *(v2_csv, v2_json, v3_csv, v3_json, live_json, live_csv, nba_page, rotation_csv, rotation_json),
        *(stats_page, bbref_page, espn_json, hoopr_csv, bigdataball_csv, plain_csv),
    )
}
