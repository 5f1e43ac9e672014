import pytest

from lineups import markov
from lineups.lab import chain_files
from scrapers.files import File


def downloaded(visitor):
    return chain_files.read_chain(File("", visitor.download("The new matrix")))


@pytest.mark.parametrize("method", ["repair", "invert"])
def test_an_example_reaches_its_target_without_its_forbidden_jumps(visitor, method):
    chain = downloaded(visitor.open("chain_lab", example="Rare failures", method=method))
    assert markov.equilibrium(chain) == pytest.approx([0.8, 0.16673, 0.03326, 0.00001])
    assert chain.jumps[0, 3] == 0


def test_uploaded_sequences_are_repaired_and_their_names_stay_text(visitor):
    name = "<img src=x onerror=alert(1)>[x](y)"
    visitor.open("chain_lab", source="visits").upload({"run.csv": f"state\n{name}\nb\n{name}\nb\nend\n".encode()})
    assert f"long run from {name}" in visitor.text
    assert not visitor.page.get_by_test_id("stMain").locator("img[src=x], a[href=y]").count()
    assert markov.equilibrium(downloaded(visitor)) == pytest.approx([0.4, 0.4, 0.2])
    visitor.choose("Forbidden jumps", "b → b")
    assert downloaded(visitor).matrix[1, 1] == 0


def test_a_wrong_matrix_is_refused_with_its_cause(visitor):
    visitor.open("chain_lab", source="matrix").upload({"m.csv": b",a,b\na,0.5,0.4\nb,0,1\n"})
    assert "The row of 'a' sums to 0.9" in visitor.text


def test_files_and_choices_outlast_a_visit_to_another_page(visitor):
    matrix = b",a,b,c\na,0.333,0.333,0.333\nb,0.5,0.5,0\nc,0,0.5,0.5\n"
    visitor.open("chain_lab", source="matrix").upload({"m.csv": matrix}, until="Probabilities")
    visitor.upload({"target.csv": b"state,share\nc,0.5\nb,0.3\na,0.2\n"})
    visitor.upload({"mask.csv": b",a,b,c\na,1,0,1\nb,1,1,1\nc,1,1,1\n"}, until="a → b")
    visitor.choose("Forbidden jumps", "b → b")
    chain = downloaded(visitor.go("Your data").go("Chain lab"))
    assert markov.equilibrium(chain) == pytest.approx([0.2, 0.3, 0.5])
    assert (chain.matrix[0, 1], chain.matrix[1, 1]) == (0, 0)
    assert "a → b" not in visitor.click("Remove mask.csv").text


def test_a_refused_file_can_be_removed(visitor):
    visitor.open("chain_lab").upload({"wrong.csv": b"state,share\na,1\n"}, nth=1, until="wrong.csv")
    assert visitor.problems
    assert not visitor.click("Remove wrong.csv").problems


def test_a_new_matrix_keeps_the_target(visitor):
    visitor.open("chain_lab", source="matrix").upload({"m.csv": b",a,b\na,0.5,0.5\nb,0.5,0.5\n"}, until="Probabilities")
    visitor.upload({"target.csv": b"state,share\na,0.7\nb,0.3\n"}).click("Remove m.csv")
    visitor.upload({"n.csv": b",a,b\na,0.1,0.9\nb,0.2,0.8\n"}, until="Probabilities")
    assert markov.equilibrium(downloaded(visitor)) == pytest.approx([0.7, 0.3])


def test_states_under_another_heading_are_read_once_their_column_is_picked(visitor, shared_data):
    data = (shared_data / "chains/preproglucacon.csv").read_bytes()
    visitor.open("chain_lab", source="visits").upload({"preproglucacon.csv": data}, until="Which column")
    assert sorted(downloaded(visitor.choose("Which column", "preproglucacon")).states) == ["A", "C", "G", "T"]
