from lineups import library
from lineups.importing.adding import without_games
from lineups.library.priors import prior_name


def test_a_few_games_of_last_year_do_not_displace_it_but_a_second_copy_does():
    games, last = library.load("nba-2025-26").games, library.load("nba-2024-25")
    library.update("a few", lambda _: without_games(last, last.games["game_id"][20:].tolist()))
    assert prior_name(games) == "nba-2024-25"
    library.update("a copy", lambda _: last)
    assert prior_name(games) is None
