"""A simulated game as Europe's, FIBA's and the colleges' feeds would publish it."""

import json
from datetime import date
from xml.sax.saxutils import quoteattr

from tests import simulator
from tests.render import as_csv, mm_ss, with_help_apart


def _rows(game):
    """These feeds have a row for each one who enters or leaves, also between periods."""
    before = None
    for row in with_help_apart(game):
        if row.kind == "sub":
            yield from (row._replace(kind="in", player=row.other), row._replace(kind="out"))
        else:
            yield row
        if row.kind == "start" and before:
            old, new = ({*fives[0], *fives[1]} for fives in (before, row.fives))
            yield from (row._replace(kind="out", player=person) for person in sorted(old - new))
            yield from (row._replace(kind="in", player=person) for person in sorted(new - old))
        before = row.fives


def _name(team):
    return " ".join(simulator.TEAMS[team][1:])


def _is_over(game):
    return game.rows[-1].kind == "end" and game.rows[-1].period >= 4


def euroleague_json(game):
    """The game must have quarters of ten minutes."""
    types = {"rebound": "D", "turnover": "TO", "foul": "CM", "assist": "AS", "block": "FV", "steal": "ST"}
    types |= {"start": "BP", "end": "EP", "in": "IN", "out": "OUT"}
    lists = {name: [] for name in ("FirstQuarter", "SecondQuarter", "ThirdQuarter", "ForthQuarter", "ExtraTime")}
    for row in _rows(game):
        shots = {"shot": f"{row.value}FG", "free throw": "FT"}
        person, minute = row.player, simulator.elapsed(row.period, row.clock) // 60 + 1
        list(lists.values())[min(row.period, 5) - 1].append(
            {"PLAYTYPE": types.get(row.kind) or shots[row.kind] + ("M" if row.points else "A"), "MINUTE": minute}
            | {
                "CODETEAM": f"{person.team if person else '':10}",
                "PLAYER_ID": f"{'P' + person.id if person else '':10}",
            }
            | {"PLAYER": person and f"{person.last}, {person.first}".upper()}
            | {"MARKERTIME": mm_ss(row.clock).zfill(5) if person else ""}
            | {"POINTS_A": row.score[1] if row.points else None, "POINTS_B": row.score[0] if row.points else None}
        )
    teams = {"TeamA": _name(game.home), "TeamB": _name(game.away), "CodeTeamA": f"{game.home:10}"}
    return json.dumps(teams | {"CodeTeamB": f"{game.away:10}"} | lists)


def euroleague_records(game, season=2030):
    """The rows of euroleague_api's table, where every overtime is period 5."""
    lists = [rows for rows in json.loads(euroleague_json(game)).values() if isinstance(rows, list)]
    rows = [row | {"PERIOD": period} for period, rows in enumerate(lists, 1) for row in rows]
    return [
        {"Season": season, "Phase": "RS", "Gamecode": int(game.game_id[-5:]), "NUMBEROFPLAY": number}
        | row
        | {"TEAM": row["PLAYER"] and _name(row["CODETEAM"].strip())}
        for number, row in enumerate(rows)
    ]


def euroleague_csv(game):
    return as_csv(euroleague_records(game))


def euroleague_header(game, phase="REGULAR SEASON"):
    away, home = game.rows[-1].score
    header = {"Date": f"{date.fromisoformat(game.date):%d/%m/%Y}", "CodeTeamA": game.home, "CodeTeamB": game.away}
    return json.dumps(header | {"ScoreA": str(home), "ScoreB": str(away), "Phase": phase})


def euroleague_box(game):
    def line(person):
        minutes = mm_ss(game.seconds(person)) if game.seconds(person) else "DNP"
        return {"Player_ID": f"P{person.id}", "Team": person.team, "Player": person.name, "Minutes": minutes}

    sides = zip((game.home, game.away), game.rows[-1].score[::-1], strict=True)
    stats = [{"PlayersStats": list(map(line, game.rosters[team])), "totr": {"Points": score}} for team, score in sides]
    return json.dumps({"Stats": stats})


def fiba_json(game):
    # A player's number holds for one game only.
    numbers = {p: (n + int(game.game_id)) % 10 + 1 for team in game.rosters.values() for n, p in enumerate(team)}
    types = {"free throw": "freethrow", "in": "substitution", "out": "substitution", "start": "period", "end": "period"}
    actions = [
        {"actionNumber": number, "gt": mm_ss(row.clock), "success": int(row.points > 0)}
        | {"period": row.period - 4 if row.period > 4 else row.period}
        | {"periodType": "OVERTIME" if row.period > 4 else "REGULAR", "s1": row.score[1], "s2": row.score[0]}
        | {"tno": (1 if row.player.team == game.home else 2) if row.player else 0, "pno": numbers.get(row.player, 0)}
        | {"actionType": f"{row.value}pt" if row.kind == "shot" else types.get(row.kind, row.kind)}
        | {"subType": "defensive" if row.kind == "rebound" else row.kind}
        for number, row in enumerate(_rows(game), 1)
    ]

    def side(team, score):
        players = {
            numbers[p]: {"firstName": p.first, "familyName": p.last, "shirtNumber": p.id[-2:]}
            | {"sMinutes": mm_ss(game.seconds(p)), "starter": int(place < 5)}
            for place, p in enumerate(game.rosters[team])
        }
        return {"name": _name(team), "code": team, "score": score, "pl": players}

    away, home = game.rows[-1].score
    lengths = {"periodsMax": 4, "periodLengthREGULAR": simulator.length(1) // 60, "periodLengthOVERTIME": 5}
    return json.dumps({"tm": {"1": side(game.home, home), "2": side(game.away, away)}, "pbp": actions[::-1]} | lengths)


def _tag(tag, end="/>", **attributes):
    return f"<{tag} " + " ".join(f"{name}={quoteattr(str(value))}" for name, value in attributes.items()) + end


def college_xml(game):
    sides = {game.away: "V", game.home: "H"}
    lines = [
        '<?xml version="1.0" encoding="ISO-8859-1"?>',
        '<bbgame source="simulated">',
        _tag("venue", ">", gameid=1, date=f"{date.fromisoformat(game.date):%m/%d/%Y}"),
        _tag("rules", prds=4, minutes=simulator.length(1) // 60, minutesot=5, fouls=5) + "</venue>",
        _tag("status", complete="Y" if _is_over(game) else "N", clock=mm_ss(game.rows[-1].clock).zfill(5)),
    ]
    for (team, side), score in zip(sides.items(), game.rows[-1].score, strict=True):
        lines += [_tag("team", ">", vh=side, id=team, name=_name(team)), _tag("linescore", score=score)]
        for place, person in enumerate(game.rosters[team]):
            lines.append(
                _tag("player", ">", uni=person.id[-2:], name=f"{person.last},{person.first}", gs=int(place < 5))
            )
            lines.append(_tag("stats", min=round(game.seconds(person) / 60)) + "</player>")
        lines.append('<player uni="TM" name="TEAM"/></team>')
    lines.append("<plays>")
    for row in _rows(game):
        if row.kind == "start":
            lines.append(("</period>" if row.period > 1 else "") + _tag("period", ">", number=row.period))
        elif row.player:
            outcome = "GOOD" if row.points else "MISS"
            action, detail = {
                "shot": (outcome, "3PTR" if row.value == 3 else "JUMPER"),
                "free throw": (outcome, "FT"),
                "rebound": ("REBOUND", "DEF"),
                "in": ("SUB", "IN"),
                "out": ("SUB", "OUT"),
            }.get(row.kind, (row.kind.upper(), ""))
            who = {"vh": sides[row.player.team], "uni": row.player.id[-2:], "time": mm_ss(row.clock)}
            score = {"vscore": row.score[0], "hscore": row.score[1]} if row.points else {}
            lines.append(_tag("play", action=action, type=detail, **who, **score))
    return "\n".join([*lines, "</period></plays></bbgame>"])


FORMATS = {render.__name__: render for render in (euroleague_json, euroleague_csv, fiba_json, college_xml)}
