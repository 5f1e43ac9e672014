"""ESPN's game summary JSON, for any league."""

from collections.abc import Iterable

from scrapers.containers import Document
from scrapers.formats.espn_plays import GAME_TYPES, SHOWPIECE, Play, add_events, player_id
from scrapers.formats.interface import Context, Format
from scrapers.game import BoxLine, Event, Found, Game, Kind, Player, Refusal, Rules
from scrapers.leagues import league_rules
from scrapers.teams import team_code
from scrapers.text.nested import Json
from scrapers.text.values import eastern_date

LEAGUES = {
    "nba": "nba",
    "wnba": "wnba",
    "nba-development": "g-league",
    "mens-college-basketball": "college-men",
    "womens-college-basketball": "college-women",
}


def read(document: Document, context: Context) -> Iterable[Found] | None:
    match document:
        case Json({"header": {"competitions": _}, "boxscore": _}):
            return [_game(document)]
    return None


def _game(summary: Json) -> Game:
    header = summary["header"]
    competition, slug = header["competitions"].first, header["league"]["slug"].text
    league = "summer" if slug.startswith("nba-summer") else LEAGUES.get(slug, "other")
    sides = Json({side["homeAway"].text: side.value for side in competition["competitors"]})
    away, home = sides["away"]["team"], sides["home"]["team"]
    teams = {team["id"].text: team_code(team["abbreviation"].text, league) for team in (away, home)}
    game = Game(f"espn-{header['id'].text}", FORMAT.name, teams[away["id"].text], teams[home["id"].text], {})
    name = "location" if league.startswith("college") else "displayName"
    game.team_names = {teams[team["id"].text]: team.get(name).text for team in (away, home)}
    game.date, game.league = eastern_date(competition["date"].text), league
    game.venue_known = not (league.startswith("college") and competition.get("neutralSite"))
    game.game_type = GAME_TYPES.get(header["season"]["type"].whole, "other")
    if league == "summer" or (league in ("nba", "wnba") and SHOWPIECE.search(header.get("gameNote").text)):
        game.game_type = "other"
    game.unfinished = not competition["status"]["type"]["completed"]
    if not game.unfinished:
        game.final_score = sides["away"]["score"].whole, sides["home"]["score"].whole
    game.rules = league_rules(league, int(game.date[:4])) if league in ("nba", "wnba") else _rules(summary["format"])
    for side in summary["boxscore"].get("players"):
        team = teams.get(side["team"]["id"].text, "")
        listed = [line for line in side["statistics"].first["athletes"] if _id(line)]
        lines = [line for line in listed if not line.get("didNotPlay")]
        game.did_not_play += [
            BoxLine(_id(line), line["athlete"].get("displayName").text or _id(line), team, 0, False)
            for line in listed
            if line.get("didNotPlay")
        ]
        game.players |= {_id(line): Player(line["athlete"]["displayName"].text, team) for line in lines}
        starters = tuple(_id(line) for line in lines if line.get("starter"))
        game.events.append(Event(1, game.rules.period_seconds, Kind.ON_COURT, team, starters))
    if not summary.get("plays"):
        raise Refusal("it has no play-by-play; ESPN has none for this game, or it has not been played yet")
    add_events(game, [_play(play, teams) for play in summary["plays"]])
    return game


def _rules(lengths: Json) -> Rules:
    regulation = lengths["regulation"]
    return Rules(regulation["periods"].whole, regulation["clock"].whole, lengths["overtime"]["clock"].whole)


def _id(entry: Json) -> str:
    return player_id(entry.get("athlete").get("id").text)


def _play(play: Json, teams: dict[str, str]) -> Play:
    first, second, third, *_ = *map(_id, play.get("participants")), "", "", ""
    scoring = bool(play.get("scoringPlay"))
    return Play(
        period=play["period"]["number"].text,
        clock=play["clock"]["displayValue"].text,
        type=play["type"]["text"].text,
        text=play.get("text").text,
        team=teams.get(play.get("team").get("id").text, ""),
        first=first,
        second=second,
        third=third,
        shooting=bool(play.get("shootingPlay")),
        scoring=scoring,
        value=(play.get("scoreValue") or play.get("pointsAttempted")).text,
        x=play.get("coordinate").get("x").text,
        y=play.get("coordinate").get("y").text,
        score=(play["awayScore"].whole, play["homeScore"].whole),
    )


FORMAT = Format("ESPN", "A game's summary JSON, from the NBA, the WNBA or college", read)
