"""No input gives a traceback."""

from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

from support.helpers import load_tool

fuzz = load_tool("fuzz/fuzz_loader")


def test_mutated_tables():
    seen = set()
    for data in islice(fuzz.mutants(seed=0), 1000):
        seen |= fuzz.exercise(data)
    assert {"syntax", "bad-value", "unknown-key", "duplicate-key", "lds-capacity"} <= seen


@given(st.binary() | st.text(alphabet=st.sampled_from("rows: -[]{},&*a1\n")).map(str.encode))
def test_anything_else_is_refused(data):
    assert fuzz.exercise(data)


def test_the_sweeps_that_are_mutated_start_well_formed():
    for text in fuzz.sweep_seeds():
        file = fuzz.TableFile("seed.yaml", text.encode())
        assert file.sweeps
        assert file.diagnostics == []
