import pandas as pd

from lineups import rotations
from lineups.rotations.one_game import COUNTS
from lineups.season import validated
from tests import render, simulator
from tests.reading import season_of


def test_a_box_score_has_each_players_true_line():
    game = simulator.simulate(overtimes=1)
    box = rotations.box_scores(season_of(render.v2_csv(game))).set_index("player_id")
    counts = game.true_counts()
    for person in (*game.rosters["BOS"], *game.rosters["DEN"]):
        own = [row for row in game.rows if row.player == person]
        line = box.loc[person.id]
        assert (line.seconds, line.points) == (game.seconds(person), sum(row.points for row in own))
        assert (line.fga, line.fta) == tuple(sum(row.kind == kind for row in own) for kind in ("shot", "free throw"))
        assert (line.ast, line.blk, line.pf) == tuple(counts[person.id, kind] for kind in ("assist", "block", "foul"))


def test_the_command_leaves_counts_empty_where_there_are_no_events_and_says_so(cli, tmp_path):
    first, second = simulator.season(2)
    (tmp_path / "1.csv").write_text(render.v2_csv(first))
    (tmp_path / "2.csv").write_text(render.plain_csv(second))
    cli("import", tmp_path / "1.csv", tmp_path / "2.csv", "--name", "ours")
    outcome = cli("box", "ours", "--out", tmp_path / "box.csv")
    box = pd.read_csv(tmp_path / "box.csv", dtype={"game_id": str})
    assert "Games without counts: 1." in outcome.out
    assert box[list(COUNTS)].isna().all(axis=1).equals(box.game_id == "2")
    assert (box.groupby(["game_id", "team"]).seconds.sum() == 5 * 2880).all()
    assert "no game '9'" in cli("box", "ours", "--game", "9", "--out", tmp_path / "box.csv").err


def test_importing_its_files_again_gives_a_season_without_events_its_counts():
    text = render.v2_csv(simulator.simulate())
    whole = season_of(text)
    bare = validated(whole.tables | {"events": whole.events[:0], "games": whole.games.assign(foul_limit=None)})
    assert rotations.box_scores(bare).points.isna().all()
    assert season_of(text, into=bare).digest == whole.digest
