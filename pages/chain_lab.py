import pandas as pd
import streamlit as st

from lineups import markov
from lineups.lab import cases, chain_files
from lineups.ui import charts, grids, page, text, url
from lineups.ui.lab import chain_lab

SOURCES = {
    "example": "An example",
    "matrix": "A matrix",
    "visits": "Visits, one a row",
    "sequences": "Sequences, one a row",
}
FORMS = {
    "matrix": "Upload a CSV file with the states' names as its header and first column. Rows of probabilities sum to "
    "1, and rows of rates to 0.",
    "visits": "Upload a CSV file with a column of states, in order. A `sequence` column tells sequences apart, and a "
    "`duration` column makes time continuous.",
    "sequences": "Upload a CSV file with a header, then a row for each sequence: its name, and its states in order.",
}
METHODS = {"repair": "Repair it", "paper": "Repair it as in the paper", "invert": "Build a new one"}

page.start(
    "Chain lab", "Try the method on any Markov chain: what is the least change that gives the long run you want?"
)
with st.sidebar:
    source = url.select("Chain from", "source", SOURCES, format_func=SOURCES.get)
    if source == "example":
        key = url.select("Example", "example", cases.examples())
    else:
        upload, key = chain_lab.kept_file("CSV file", source)
if source == "example":
    case = cases.examples()[key]
elif upload is None:
    page.empty(FORMS[source])
else:
    with page.refusals():
        of_states = chain_lab.pick_column(upload, key) if source == "visits" else "state"
        case, key = cases.uploaded(upload, source, of_states), f"{key} {of_states}"
# A target and a mask outlast the file that they were given with.
owner = key if source == "example" else source
with st.sidebar:
    target_file, target_id = chain_lab.kept_file("Target (optional)", f"target-{owner}", "Columns `state` and `share`.")
    mask_file, mask_id = chain_lab.kept_file("Mask (optional)", f"mask-{owner}", "A matrix with 1 for an allowed jump.")
with page.refusals():
    case = cases.with_files(case, target_file, mask_file)
states, continuous = case.chain.states, case.chain.continuous
st.markdown(case.about)

left, right = st.columns([2, 1])
with left:
    st.subheader("Rates" if continuous else "Probabilities", anchor=False)
    entries = chain_lab.edit_matrix(case.chain, key)
    st.caption("Edit any cell. " + ("The diagonal follows from the rest." if continuous else "Rows are scaled to 1."))
with right:
    st.subheader("Target", anchor=False)
    target = chain_lab.edit_target(case, f"{owner if source == 'matrix' else key} {states} {target_id}")
    st.caption("Each state's share of the long run. Shares are scaled to 1.")
forbidden = chain_lab.edit_forbidden(case, key + mask_id)
with st.container(horizontal=True, vertical_alignment="bottom"):
    explained = (
        "The paper's program can leave groups of states cut off from each other, and in discrete time it caps the "
        "chance to stay at the state's share. A new chain ignores the matrix, and differs with the seed."
    )
    method = url.switch("Method", "method", METHODS, format_func=METHODS.get, help=explained)
    seed = url.number("Seed", "seed", 0, 999_999, 0, width=160)

with page.refusals():
    before, allowed = cases.edited(case.chain, entries), cases.mask(len(states), forbidden)
    repair = None if method == "invert" else markov.repair(before, target, allowed=allowed, paper=method == "paper")
    after = repair.chain if repair else markov.invert(target, allowed, states=states, continuous=continuous, seed=seed)
shares = {"Before": markov.equilibrium(before, states[0]), "After": markov.equilibrium(after, states[0])}

if repair:
    with st.container(horizontal=True):
        st.metric("Entries changed", len(repair.changes.sources), border=True, help="Off the diagonal.")
        st.metric("Total change", f"{repair.total:.4g}", border=True)
        st.metric("Constraint violation", f"{repair.violation:.0e}", border=True, help="Checked apart from the solver.")
    if not len(repair.changes.sources):
        st.info("The chain's long run is the target already. Edit the target, or upload one, to see a repair.")
if not markov.is_irreducible(after):
    st.warning("This chain splits into closed groups, so a run never reaches the target. *Repair it* joins them.")
labels = chain_lab.circle_labels(states)
if labels != list(states):
    st.caption(" · ".join(f"**{n}**&nbsp;{text.markdown(state)}" for n, state in zip(labels, states, strict=True)))
for column, title, chain in zip(st.columns(2), shares, (before, after), strict=True):
    with column:
        st.subheader(title, anchor=False)
        charts.show(chain_lab.graph(chain, shares[title], before), f"graph-{title}", f"{title}: states and jumps")
        run = chain_lab.convergence_chart(cases.convergence(chain, seed), target, continuous)
        charts.show(run, f"run-{title}", f"{title}: each state's share of a simulated run")
st.caption(
    f"Circles are sized by the long run from {text.markdown(states[0])}. Below them is one simulated run from there, "
    "with the largest targets as dotted lines."
)

left, right = st.columns(2)
with left:
    st.subheader("The long run", anchor=False)
    long_run = pd.DataFrame({"state": states, "before": shares["Before"], "target": target, "after": shares["After"]})
    grids.show(long_run, "long-run", "long run")
    grids.download(chain_files.matrix_table(after), "matrix", "matrix", "The new matrix (CSV)")
if repair:
    with right:
        st.subheader("Changes", anchor=False)
        grids.show(chain_files.changes_table(repair), "changed-entries", "changes")
