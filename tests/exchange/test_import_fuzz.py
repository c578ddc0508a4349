"""No file gives `import` a traceback, or a table that `check` refuses."""

from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

from support.helpers import load_tool

fuzz = load_tool("fuzz/fuzz_import")


def test_mutated_files():
    seen = set()
    for data, options in islice(fuzz.mutants(seed=0), 400):
        seen |= fuzz.exercise(data, options)
    assert {"table", "syntax", "unreadable", "illegal", "other-family", "conflict"} <= seen


@given(st.binary() | st.text(alphabet=st.sampled_from('name,m;{}[]":1\n')).map(str.encode))
def test_anything_else_is_refused(data):
    assert "table" not in fuzz.exercise(data, fuzz.Options())
