"""Chains as CSV: the readers, and the commands and the lab that use them."""

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from lineups import export, markov
from lineups.cli import app
from lineups.lab import cases, chain_files
from scrapers.files import File


def file(text):
    return File("mine.csv", text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "state,a,b\na,0.75,0.25\nb,0.5,0.5\n",
        "\ufeffMy chain, second try\r\n\r\n;A;B;;\r\na;0,75;0,25;;\r\n;;;;\r\nb;0,5;0,5;;\r\n",
        '"a","b"\n"a",0.75,0.25\n"b",0.5,0.5',
        "from\tb\ta\na\t25%\t75%\nb\t5e-1\t.5\n",
        "state,b,a,Notes\na,0.25,0.75,\nb,0.5,0.5,2024\n",
        "state,meaning,b,a,Total\na,dry,0.25,0.75,1\nb,wet,0.5,0.5,1\n",
        "state,a,b\na,0.75,0.25,a guess\nb,0.5,0.5\n",
        "b,a,source\na,0.25,0.75,a guess\nb,0.5,0.5\n",
    ],
    ids=["plain", "spreadsheet", "R", "columns in another order", "notes", "words, sums", "no heading", "R, remarks"],
)
def test_a_matrix_as_people_save_it(text):
    chain = chain_files.read_chain(file(text))
    assert (chain.states, chain.matrix.toarray().tolist()) == (("a", "b"), [[0.75, 0.25], [0.5, 0.5]])


@pytest.mark.parametrize(
    "states", [["1|2|3|4|5", "1|2|3|4|6", "1|2|3|4|7"], ["=1+1", "-1", "'@x"], ["state", "a", "A"], ["NA", "0", 'é,;"']]
)
@pytest.mark.parametrize("continuous", [False, True])
def test_a_written_matrix_reads_back_exactly(states, continuous):
    chain = markov.invert([0.7, 0.29999, 0.00001], states=states, continuous=continuous, seed=0)
    written = export.csv_bytes(chain_files.matrix_table(chain))
    assert b",=" not in written
    assert b"\n=" not in written
    read = chain_files.read_chain(File("", written))
    assert (read.states, read.continuous) == (chain.states, continuous)
    assert (read.jumps != chain.jumps).nnz == 0


def test_targets_and_masks_follow_the_chains_order():
    assert list(chain_files.read_target(file("Share;State\n0,25;B\n0,75;a"), "ab").items()) == [
        ("a", 0.75),
        ("b", 0.25),
    ]
    assert chain_files.read_mask(file(",b,a\nb,0,1\na,1,1"), "ab").tolist() == [[1, 1], [1, 0]]


def test_sequences():
    assert chain_files.read_sequences(file("Weather\n\nState\nsun\nrain\n")) == ([["sun", "rain"]], None)
    mixed = file("sequence;state;duration\n1;a;1.200,5\n2;b;2\n1;b;0,125")
    assert chain_files.read_sequences(mixed) == ([["a", "b"], ["b"]], [[1200.5, 0.125], [2]])
    assert chain_files.read_wide_sequences(file("id,t1,t2,t3\n1,a,b,a\n2,b,b,\n")).states == [list("aba"), list("bb")]


@pytest.mark.parametrize(
    "text",
    [
        "id,t1,t2,t3,remarks on the visit\n1,a,b,a,moved away\n2,b,b",
        "id,sex,t1,t2,t3\n1,f,a,b,a\n2,m,b,b,",
        "id,May,June,July,Notes\n1,a,b,a,\n2,b,b,,left early",
        "id,start,t1,t2\n1,a,b,a\n2,b,b,",
    ],
)
def test_only_the_steps_of_a_wide_table_are_states(text):
    assert chain_files.read_wide_sequences(file(text)).states == [list("aba"), list("bb")]


@pytest.mark.parametrize(
    ("text", "states", "times"),
    [
        ("state,day\nPartial,1\nTotal,2\nTotal,3", [["Partial", "Total", "Total"]], None),
        ("state,duration\nup,1\ndown,2\nTotal,3", [["up", "down"]], [[1, 2]]),
        ("id,Patient ID,state\n1,A,well\n2,A,ill\n3,B,well", [["well", "ill"], ["well"]], None),
        ("state;duration\nup;1.200\ndown;2,5", [["up", "down"]], [[1200, 2.5]]),
        ("state;duration\nup;1.200\ndown;2.500", [["up", "down"]], [[1.2, 2.5]]),
    ],
)
def test_sequences_as_people_keep_them(text, states, times):
    assert chain_files.read_sequences(file(text)) == (states, times)


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (chain_files.read_chain, "", "empty"),
        (chain_files.read_chain, "0.5,0.5\n0.1,0.9", "names|no row|row for"),
        (chain_files.read_chain, ",a,b\na,1,0", "no row for 'b'"),
        (chain_files.read_chain, ",a,b\nx,1,0\nb,0,1", "row for 'x'"),
        (chain_files.read_chain, ",a,b\na,1,0\nb,1", "'b' has 1 entries for 2"),
        (chain_files.read_chain, ",a,b\na,1,0\nb,nan,1", "from 'b' to 'a': 'nan' is not a number"),
        (chain_files.read_chain, ",a,b\na,1,0\nb,0.5,0.4", "'b' sums to 0.9"),
        (chain_files.read_chain, "," + ",".join(map(str, range(2001))) + "\n0,1", "limit of 2,000"),
        (chain_files.read_target, "state,share\na,0.5\na,0.5", "more than once"),
        (chain_files.read_target, "state,share\na,0,5\nb,0,5", "comma left unquoted"),
        (chain_files.read_target, "a,0.5\nb,0.5", "columns state and share"),
        (chain_files.read_sequences, 'state,duration\na,"1,250"\nb,3', "1,250 is unclear"),
        (chain_files.read_sequences, "sequence,state\n1,a\n1,\n", "Row 2 under the header has no state"),
        (chain_files.read_sequences, "state;duration\nup;1.200\ndown;10", "1.200 is unclear"),
        (chain_files.read_wide_sequences, "1,a,b\n2,b,a", "first row holds states"),
        (chain_files.read_wide_sequences, "id,x,y,z\n1,a,,b", "has a gap"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_wrong_file_is_named_with_its_cause(read, text, message):
    with pytest.raises(ValueError, match=f"^mine.csv: .*({message})"):
        read(file(text))


@pytest.mark.parametrize("kind", [[], ["--continuous"]], ids=["discrete", "continuous"])
def test_the_commands_feed_each_other(tmp_path, monkeypatch, kind):
    def run(command):
        return CliRunner().invoke(app, ["chain", *command.split(), *kind], catch_exceptions=False).output

    monkeypatch.chdir(tmp_path)
    (tmp_path / "target.csv").write_text("state,share\nup,0.7\nslow,0.2\ndown,0.1\n")
    (tmp_path / "mask.csv").write_text(",up,slow,down\nup,1,1,0\nslow,1,1,1\ndown,1,0,1\n")
    run("invert --target target.csv --allowed mask.csv --seed 1 --out truth.csv")
    run("sample truth.csv --steps 5000 --seed 1 --out run.csv")
    assert "Visits: 5,000" in run("fit run.csv --out fitted.csv --shares seen.csv")
    assert "Total change" in run(
        "repair fitted.csv --target target.csv --allowed mask.csv --out fixed.csv --changes c.csv"
    )
    truth, fixed = (pd.read_csv(name, index_col=0) for name in ("truth.csv", "fixed.csv"))
    fixed = fixed.loc[truth.index, truth.index].to_numpy()
    target = np.array([0.7, 0.2, 0.1])
    assert target @ fixed == pytest.approx(0 * target if kind else target, abs=1e-14)
    assert fixed == pytest.approx(truth.to_numpy(), abs=0.08)
    assert fixed[0, 2] == 0
    assert list(pd.read_csv("c.csv")) == ["from", "to", "before", "after"]
    assert pd.read_csv("seen.csv", index_col=0)["share"]["up"] == pytest.approx(0.7, abs=0.05)


@pytest.mark.parametrize("name", cases.examples())
def test_a_run_of_each_repaired_example_nears_its_target(name):
    case = cases.examples()[name]
    fixed = markov.repair(case.chain, case.target, allowed=cases.mask(len(case.target), case.forbidden)).chain
    assert cases.convergence(fixed, seed=0).iloc[-1].to_numpy() == pytest.approx(case.target, abs=0.02)


def test_the_lab_mends_row_sums_and_has_a_limit():
    steps = markov.from_matrix(np.eye(2))
    assert cases.edited(steps, np.array([[3.0, 1], [1, 1]])).matrix.toarray().tolist() == [[0.75, 0.25], [0.5, 0.5]]
    with pytest.raises(ValueError, match="up to 30 states"):
        cases.uploaded(file("state\n" + "\n".join(map(str, range(31)))), "visits")


def test_a_rounded_matrix_file():
    chain = chain_files.read_chain(file(",a,b,c\na,0.333,0.333,0.333\nb,0.667,0.167,0.167\nc,0,0,1"))
    assert chain.matrix.toarray()[0] == pytest.approx([1 / 3] * 3)


def test_the_lab_takes_a_target_and_a_mask():
    case = cases.uploaded(file(",a,b\na,-1,1\nb,2,-2"), "matrix")
    case = cases.with_files(case, file("state,share\nb,0.9\na,0.1"), file(",b,a\nb,0,1\na,0,1"))
    assert (case.target.tolist(), case.forbidden) == ([0.1, 0.9], ((0, 1),))


def test_the_analyse_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.csv").write_text(",lost,on,won\nlost,1,0,0\non,0.1,0.5,0.4\nwon,0,0,1")
    (tmp_path / "s.csv").write_text("state\non\non\nwon")
    command = "chain analyse m.csv --reach won --reach lost --sequences s.csv --out out.csv"
    assert f"{np.log(0.2):.6g}" in CliRunner().invoke(app, command.split(), catch_exceptions=False).output
    expected = {"chance_to_end_with_lost": 0.2, "chance_to_end_with_won": 0.8, "steps_to_reach": 2}
    assert pd.read_csv("out.csv", index_col=0).loc["on"].to_dict() == pytest.approx(expected)
