"""The Python subset and its two back ends, on functions that use each corner of it."""

from itertools import product
from typing import NamedTuple, Protocol

import pytest

from tileconf._base.vocabulary import Word
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._rules.diagram import Budget, Diagrams, OverBudgetError
from tileconf._rules.evaluate import Evaluator
from tileconf._rules.rule import Fault
from tileconf._rules.subset import SubsetError, parse
from tileconf._rules.translate import Translator

from support.helpers import ROOT, run_cxx


class Colour(Word):
    red = "red"
    blue = "blue"


class Pair(NamedTuple):
    first: int
    colour: Colour


WEIGHTS = {Colour.red: 3, Colour.blue: 5}
PRIMES = (2, 3, 5)


def floors(a: int, b: int) -> int:
    return a // b * 1000 + a % b


def wide(a: int, b: int) -> int:
    return 65536 * 65536 * a - -b


def chained(a: int, b: int) -> int:
    return 1 if -7 <= a < b != 2 or not (a in PRIMES and b not in (2, -3)) else max(a, b, 0) - min(a, abs(b))


def loops(a: int, b: int) -> int:
    total = 0
    for step in range(a, b, 2):
        if step == 1:
            continue
        total += step
    for step in range(b, a, -3):
        total -= step
    for prime in PRIMES:
        while a % prime == 0:
            a //= prime
            total *= prime
            if total > 50:
                break
    return total


def outlives_its_block(a: int, b: int) -> int:
    if a > b:  # noqa: SIM108
        register = a - b
    else:
        register = 2 * b
    return register + 1


def pair_of(a: int) -> Pair:
    return Pair(a + 1, Colour.red if a > 0 else Colour.blue)


def records(a: int, b: int) -> int:
    return WEIGHTS[pair_of(a).colour] * pair_of(b).first + (1 if pair_of(a) == pair_of(b) else 0)


def complaint(value: int, name: str) -> Fault | None:
    hints = [str(prime) for prime in PRIMES]
    return Fault(name, f"{value}: try {hints}") if value < 0 else None


def faults(a: int, b: int) -> int:
    return 0 if (complaint(a, "a") or complaint(b, "b")) is None else 1


class Shape(NamedTuple):
    m: int
    n: int
    k: int


SIZES = {Colour.red: Shape(1, 2, 3), Colour.blue: Shape(4, 5, 6)}


def euclid(a: int, b: int) -> int:
    while b != 0:
        rest = a % b
        a = b
        b = rest
    return a


def early_exits(a: int, b: int) -> int:
    total = 0
    for step in range(a, b, 2):
        if step == 3:
            continue
        if step > 6:
            break
        total += step
    for step in (1, -b, abs(a)):
        if total == step:
            return -1
    for step in range(b, a, -1):
        total += step
    return total


def endless_for_zero(a: int) -> int:
    while a % 2 == 0:
        a //= 2
    return a


def guarded(a: int, b: int) -> int:
    if a == 0 or b == 0:
        return 0
    shape = SIZES[Colour.red if a < b else Colour.blue]
    if shape in (Shape(1, 2, b), Shape(a, 5, 6)):
        shape = Shape(b, a, 0)
    return min(shape.m, 12 // a, endless_for_zero(b)) + (1 if 0 < a <= b else 0)


def worded(a: int, b: int) -> bool:
    return complaint(a, f"{b}") is not None and complaint(b, "b") is None


class HasFirst(Protocol):
    first: int


def first_of(record: HasFirst) -> int:
    return record.first


def through_a_protocol(a: int, b: int) -> int:
    return first_of(pair_of(a)) - b


def read_above_its_assignment(a: int, b: int) -> int:
    previous = 0
    total = 0
    for step in range(3):
        total += previous
        carried = a * step
        previous = carried + b
    return total


def many_paths(a: int, b: int) -> int:
    """Each turn doubles the paths through it, so they could not be run one by one."""
    total = 0
    for step in range(1, 41):
        if (a + step) % 3 == 0:
            if b == step:
                return -step
            continue
        for inner in (1, 2, 3):
            if (b + inner) % 4 == 0:
                break
            if a == 8 and total > 200:
                return total
            total += inner
        if a > b:
            total += 1
        elif total > 150:
            break
        else:
            continue
        total += step % 2
    return total


def endless_but_for_returns(a: int, b: int) -> int:
    while True:
        if a > b:
            return a
        a += 3


FUNCTIONS = [
    many_paths,
    endless_but_for_returns,
    floors,
    wide,
    chained,
    loops,
    outlives_its_block,
    records,
    faults,
]
FUNCTIONS += [euclid, early_exits, guarded, worded, through_a_protocol, read_above_its_assignment]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_sweep_evaluator_gives_pythons_results(function):
    numbers = (-2, -1, 1, 2, 3, 4, 5, 8, *([0] if function in (euclid, guarded) else []))
    diagrams = Diagrams([len(numbers)] * 2, Budget(10**8))
    axes = [diagrams.fork(level, numbers) for level in (0, 1)]
    results = diagrams.table(Evaluator(diagrams).call(function, *axes), 0)
    assert results == [function(a, b) for a in numbers for b in numbers]


def long_loop(a: int) -> int:
    for _ in range(1_000_000_000):
        a = max(a, 0)
    return a


def test_the_budget_ends_a_loop_whose_turns_repeat_known_operations():
    diagrams = Diagrams([2], Budget(10**5))
    with pytest.raises(OverBudgetError):
        Evaluator(diagrams).call(long_loop, diagrams.fork(0, (1, 2)))


def test_the_cpp_translation_gives_pythons_results(cxx, tmp_path):
    calls = list(product(FUNCTIONS, (-7, -3, 2, 5, 12), (-3, -1, 2, 5, 9)))
    translator = Translator([])
    prints = [f'std::printf("%ld\\n", long{{{translator.function(f)}({a}, {b})}});' for f, a, b in calls]
    source = "\n".join(
        [
            "#include <cstdio>\n#include <tileconf/detail/arithmetic.hpp>\nusing namespace tileconf::detail;",
            *translator.definitions,
            "int main() {",
            *prints,
            "}",
        ]
    )
    printed = run_cxx(cxx, source, tmp_path, "-I", ROOT / "cpp_include")
    assert list(map(int, printed.split())) == [f(a, b) for f, a, b in calls]


def true_division(a: int) -> int:
    return a / 2


def comprehension(a: int) -> int:
    return sum(step for step in range(a))


def unpacking(a: int) -> int:
    b, c = a, a
    return b + c


def fraction(a: int) -> int:
    return a * 0.5


def unannotated(a):
    return a


def text_in_the_verdict(a: int, name: str) -> bool:
    return a > 0 and name != name


def identity(a: Colour) -> bool:
    return a is Colour.red


def returns_text(a: int) -> str:
    return "a"


@pytest.mark.parametrize(
    ("function", "line", "named"),
    [
        (true_division, 1, "a / 2"),
        (comprehension, 1, "sum"),
        (unpacking, 1, "b, c"),
        (fraction, 1, "0.5"),
        (unannotated, 0, "annotations"),
        (text_in_the_verdict, 1, "`name`"),
        (identity, 1, "`is`"),
        (returns_text, 0, "str"),
    ],
)
def test_anything_else_is_an_error_at_its_own_line(function, line, named):
    with pytest.raises(SubsetError, match=f"{function.__name__}.*{named}") as caught:
        parse(function)
    assert (caught.value.filename, caught.value.lineno) == (__file__, function.__code__.co_firstlineno + line)


@pytest.mark.parametrize("op_name", OP_NAMES)
def test_every_rule_and_helper_keeps_to_the_subset(op_name):
    op = find_op(op_name)
    pending = [op.revision_has, op.lds_bytes, op.obstacle, *op.cpp.helpers]
    pending += [rule.test for rule in op.rules.rules.values()]
    parsed = set()
    while pending:
        parsed.add(function := pending.pop())
        pending += set(parse(function).callees) - parsed
    assert len(parsed) > len(op.rules.rules) + 10, "the helpers were not reached"
