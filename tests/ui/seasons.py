"""Awkward uploads that every page must cope with."""

from tests import render, simulator

HOSTILE = ['=HYPERLINK("http://127.0.0.1/")', "<img src=x onerror=window.hacked=1>", "[x](y)", "**$a$** :red[b] %{x}"]
HOSTILE_TEAM = "<b>[t](u)</b>"


def one_game():
    return render.v2_csv(simulator.simulate(1)).encode()


def one_team(games=4):
    """A team's own records, with no opponent, score or date."""
    records = [row for game in simulator.season(games) for row in render.plain_records(game, ["BOS"], scores=False)]
    return render.as_csv([{key: value for key, value in row.items() if key != "date"} for row in records]).encode()


def hostile():
    """Records in which four starters, the team and its opponent have names that would run if given the chance."""
    names = {person.name: name for person, name in zip(simulator.roster("BOS"), HOSTILE, strict=False)}
    names |= {"BOS": HOSTILE_TEAM, "DEN": "<a href=x>[o](p)</a>"}
    records = [row for game in simulator.season(4) for row in render.plain_records(game, ["BOS"])]
    return render.as_csv([{key: names.get(value, value) for key, value in row.items()} for row in records]).encode()


def partly_scored():
    """The score is missing at one change, so the first half's stints have no points."""
    return (
        b"game,team,period,clock,p1,p2,p3,p4,p5,team_score,opponent_score\n"
        b"1,Us,1,20:00,1,2,3,4,5,0,0\n1,Us,1,10:00,1,2,3,4,6,,\n"
        b"1,Us,2,20:00,1,2,3,4,5,30,31\n1,Us,2,10:00,1,2,3,4,7,40,36\n1,Us,2,5:00,1,2,3,4,8,44,42\n"
    )


def no_substitutions():
    return b"game,team,period,clock,p1,p2,p3,p4,p5\n1,Us,1,20:00,1,2,3,4,5\n1,Us,2,20:00,1,2,3,4,5\n"


def against_many():
    """The files of one team's season, in which each opponent appears twice."""
    opponents = enumerate(["BOS", "BLU", "DEN"] * 2, 1)
    games = [simulator.simulate(n, number=n, away=away, home="RED") for n, away in opponents]
    dates = render.as_csv([{"game_id": game.game_id, "date": game.date} for game in games])
    return [*(render.v2_csv(game).encode() for game in games), dates.encode()]
