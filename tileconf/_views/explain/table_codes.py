"""The diagnostics that come from no op's rule: faults of the input, and faults between rows."""

from typing import NamedTuple

from tileconf._base import limits
from tileconf._base.diagnostics import Kind
from tileconf._base.readers import MAX_ALTERNATIVES
from tileconf._compiler.load.cpp_names import LONGEST_NAME


class TableCode(NamedTuple):
    kind: Kind
    text: str
    warning: bool = False


TABLE_CODES = {
    "duplicate-row": TableCode(
        Kind.TABLE,
        "Two rows of one key give the same kernels under the same `when` and `split_k`. Remove one.",
    ),
    "shadowed-row": TableCode(
        Kind.TABLE,
        "Earlier rows of the key win every problem that this row could run, so it is never chosen. "
        "Move it up, or narrow the earlier rows with `when`. A tuner's pool says `usage: candidates`. "
        "A row is judged with its own `split_k`; a caller's counts only as whether the kernel can split at "
        "all. A row is not shadowed if it has a variant for a launch that the earlier rows cannot serve.",
    ),
    "unreachable-row": TableCode(
        Kind.TABLE,
        "The kernel can run no problem that the row's `when` admits, as with `n: 100` on an unpadded tile "
        "that is 128 wide, or with operands of 2 GiB. Change the bounds, or pad the kernel.",
    ),
    "hole": TableCode(
        Kind.TABLE,
        "Some problem finds no row of the key, although it is aligned to the native vector widths, so "
        "`select` returns null for it. The message gives one. End the key with a padded row with no `when`. "
        "Or some row of the key has a variant for a kind of launch, and at other sizes no row has.",
        warning=True,
    ),
    "unknown-fact": TableCode(
        Kind.UNSUPPORTED,
        "The row is legal unless the CK given with `--ck` has a fault that its headers do not show. The "
        "message names the fact. `tileconf calibrate` settles it, and `--ck-facts` takes the result.",
        warning=True,
    ),
    "split-key": TableCode(
        Kind.TABLE,
        "Rows of one key stand in two files of a dispatch table, so nothing says which are tried first. "
        "Move them into one file, or give the files different names.",
    ),
    "empty-sweep": TableCode(
        Kind.TABLE,
        "No point of a sweep is legal. The message names the rule that removed the most, and "
        "`tileconf explain FILE FIELD=VALUE...` tells of any one point.",
    ),
    "table-conflict": TableCode(
        Kind.TABLE,
        "Files with one `name` disagree on `op`, `usage` or `namespace`; or two tables have one namespace, "
        "or names that differ only in letter case; or one namespace is a member of another table.",
    ),
    "unused-waiver": TableCode(
        Kind.TABLE,
        "`allow` names a rule that no kernel of the row breaks. Remove the waiver. A kernel that "
        "`--targets` or `--ck` leaves out still counts.",
        warning=True,
    ),
    "fix-limit": TableCode(
        Kind.TABLE,
        f"Fixes are searched for only the first {limits.MAX_FIX_SEARCHES:,} refused rows of a table, where "
        "rows that differ only in `when` count as one. Mend those, and the next check goes on with the rest.",
        warning=True,
    ),
    "unknown-rule": TableCode(
        Kind.INPUT, "`allow` names no rule of this op. Only an op's rules can be waived."
    ),
    "unknown-key": TableCode(Kind.INPUT, "The key is not part of the format at this place."),
    "unknown-target": TableCode(Kind.INPUT, "No GPU target, family or target feature has this name."),
    "missing-field": TableCode(Kind.INPUT, "A required key is set neither in its place nor in `defaults`."),
    "bad-value": TableCode(Kind.INPUT, "The value has the wrong type, is out of range, or is misspelt."),
    "bad-name": TableCode(
        Kind.INPUT,
        "`name` and each part of `namespace` become C++ identifiers, so they cannot be keywords or names "
        f"that the generated code uses. A `name` has at most {LONGEST_NAME} characters. A clash with a macro "
        "or a global name of your other headers is not found.",
    ),
    "duplicate-key": TableCode(
        Kind.INPUT, "A mapping has one key twice. Other YAML readers keep only the last."
    ),
    "format-version": TableCode(Kind.INPUT, "The table is written for a newer tileconf. Upgrade."),
    "not-a-table": TableCode(
        Kind.INPUT, "The file is other YAML. Move it away, or pass `--only-tables` to have it left alone."
    ),
    "empty-file": TableCode(Kind.INPUT, "The file holds nothing but white space and comments."),
    "syntax": TableCode(Kind.INPUT, "The file is not one valid YAML document."),
    "tab": TableCode(Kind.INPUT, "YAML is indented with spaces only."),
    "merge-conflict": TableCode(Kind.INPUT, "The file still has the markers of an unfinished merge."),
    "encoding": TableCode(Kind.INPUT, "The file is not valid UTF-8, UTF-16 or UTF-32. Save it as UTF-8."),
    "limit": TableCode(
        Kind.INPUT,
        f"A file may have {limits.MAX_FILE_BYTES // 2**20} MiB, {limits.MAX_DEPTH} levels of nesting, "
        f"{limits.MAX_ITEMS:,} rows, and {limits.MAX_VALUES:,} keys and values, {limits.MAX_ROW_VALUES:,} "
        "of them in one row, with every alias expanded and each list or mapping counted twice. Aliases may "
        f"add {limits.MAX_ROW_VALUES:,}, and {limits.MAX_ALIAS_GROWTH} for each one written before them. "
        f"The rows may stand for {limits.FREE_KERNELS:,} kernels and {limits.KERNELS_PER_ROW} more each, up "
        f"to {limits.MAX_KERNELS:,}, and a row's field may list {MAX_ALTERNATIVES} alternatives. A row with "
        "`vector_fallback` counts all the widths that it is tried with, and its repeats under another `when` "
        "only those that can win. There may "
        f"be {limits.MAX_SWEEPS:,} sweeps, with {limits.MAX_POINTS:,} points, {limits.MAX_SURVIVORS:,} of "
        f"them legal. Reading stops after {limits.MAX_FAULTS:,} faults. Split a larger table by key.",
    ),
}
