"""The translator, on functions that use each corner of its subset."""

from itertools import product
from typing import NamedTuple

import pytest

from tileconf._base.vocabulary import Word
from tileconf._rules.rule import Fault
from tileconf._rules.translate import TranslationError, Translator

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


def test_results_equal_pythons(cxx, tmp_path):
    functions = [floors, wide, chained, loops, outlives_its_block, records, faults]
    calls = list(product(functions, (-7, -3, 2, 5, 12), (-3, -1, 2, 5, 9)))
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


@pytest.mark.parametrize(
    ("function", "named"),
    [
        (true_division, "a / 2"),
        (comprehension, "sum"),
        (unpacking, "b, c"),
        (fraction, "0.5"),
        (unannotated, "annotations"),
    ],
)
def test_anything_else_is_a_located_error(function, named):
    with pytest.raises(TranslationError, match=rf"test_translate.py:\d+: .*{function.__name__}.*{named}"):
        Translator([]).function(function)
