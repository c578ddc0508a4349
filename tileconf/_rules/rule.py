"""A rule is a function from a config to a Fault or None, in the Python subset of subset.py."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from importlib import import_module
from typing import Any, Generic, NamedTuple, TypeVar

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import Word

Config = TypeVar("Config")


class Fault(NamedTuple):
    fields: str  # the row fields at fault, separated by spaces; the first one that is written is underlined
    message: str  # the numbers involved, and what would be legal


class Method(Word):
    COMPILED = "Confirmed by the compiler on CK"
    RUN = "Confirmed by a run on the CPU, on CK"
    READ = "Read in the source of CK"
    REPORTED = "Reported in ROCm/rocm-libraries"


class Evidence(NamedTuple):
    """One reason to believe a rule. The first two methods need a label in tests/ops/<op>/labels/."""

    method: Method
    ck: str  # a revision; none for a report
    cites: str  # where in CK the cause lies, or what was seen


def compiled(ck: str, cites: str = "") -> tuple[Evidence, ...]:
    return (Evidence(Method.COMPILED, ck, cites),)


def run(ck: str, cites: str = "") -> tuple[Evidence, ...]:
    return (Evidence(Method.RUN, ck, cites),)


def read(ck: str, cites: str = "") -> tuple[Evidence, ...]:
    return (Evidence(Method.READ, ck, cites),)


def reported(cites: str) -> tuple[Evidence, ...]:
    return (Evidence(Method.REPORTED, "", cites),)


class Rule(NamedTuple):
    code: str
    kind: Kind
    test: Callable[[Any], Fault | None]
    after: tuple[str, ...]
    example: Mapping[str, object]
    repair: Mapping[str, object] | None  # None undoes the example
    evidence: tuple[Evidence, ...]
    warning: bool

    @property
    def reason(self) -> str:
        """The docstring. Its first line is also the message of the C++ error."""
        return "\n".join(line.strip() for line in (self.test.__doc__ or "").strip().splitlines())

    @property
    def is_confirmed(self) -> bool:
        return any(each.method in (Method.COMPILED, Method.RUN) for each in self.evidence)

    @property
    def summary(self) -> str:
        return self.reason.partition("\n")[0].rstrip(".")


Test = Callable[[Config], Fault | None]

_SHARED: dict[Test[Any], Rule] = {}


def _code_of(test: Test[Any]) -> str:
    return test.__name__.replace("_", "-")


def shared_rule(
    kind: Kind, *, code: str = "", evidence: tuple[Evidence, ...]
) -> Callable[[Test[Config]], Test[Config]]:
    """Declare a rule over a Protocol, for several ops to `adopt`."""

    def declare(test: Test[Config]) -> Test[Config]:
        _SHARED[test] = Rule(code or _code_of(test), kind, test, (), {}, None, evidence, warning=False)
        return test

    return declare


class RuleSet(Generic[Config]):
    """Rules in the order in which they run."""

    def __init__(self, *parts: "RuleSet[Config]") -> None:
        self.rules: dict[str, Rule] = {}
        self._tests: list[Test[Config]] = []
        for part in parts:
            for rule in part.rules.values():
                self._register(rule)

    @classmethod
    def gather(cls, package: str, modules: str) -> "RuleSet[Config]":
        """The RULES of each of a package's modules, whose names are separated by spaces, in turn."""
        return cls(*(import_module(f"{package}.{name}").RULES for name in modules.split()))

    def rule(
        self,
        kind: Kind,
        *,
        code: str = "",
        example: Mapping[str, object],
        repair: Mapping[str, object] | None = None,
        evidence: tuple[Evidence, ...],
        after: Collection[str] = (),
        warning: bool = False,
    ) -> Callable[[Test[Config]], Test[Config]]:
        """Register a rule. Its code is the function's name, with hyphens, unless `code` gives another.

        `example` is a row that breaks this rule alone, given as changes to the op's EXAMPLE_ROW (`targets`
        and `ck` included). `repair` is the further changes that make it legal; by default they undo those.
        `evidence` is a sum of `compiled`, `run`, `read` and `reported`. The rule stays silent when one of
        `after` has spoken, so that one mistake gives one diagnostic. As those can be waived, it must not rely
        on them to avoid dividing by zero: only an op's first rule, which holds sizes in range, always holds.
        """

        def register(test: Test[Config]) -> Test[Config]:
            self._register(
                Rule(code or _code_of(test), kind, test, tuple(after), example, repair, evidence, warning)
            )
            return test

        return register

    def adopt(
        self,
        shared: Test[Config],
        *,
        example: Mapping[str, object],
        repair: Mapping[str, object] | None = None,
        after: tuple[str, ...] = (),
        confirmed: tuple[Evidence, ...] = (),
        test: Test[Config] | None = None,
    ) -> None:
        """Register a `shared_rule`. `confirmed` is what was compiled or run for this op.

        A `test` wraps the shared one, to narrow or reword it.
        """
        rule, test = _SHARED[shared], test or shared
        test.__doc__ = shared.__doc__
        evidence = confirmed + rule.evidence
        self._register(
            rule._replace(test=test, after=after, example=example, repair=repair, evidence=evidence)
        )

    def _register(self, rule: Rule) -> None:
        if rule.code in self.rules:
            raise ValueError(f"two rules are called {rule.code}")
        self.rules[rule.code] = rule
        self._tests.append(rule.test)

    @property
    def precondition(self) -> Rule:
        return next(iter(self.rules.values()))

    def waivable(self, codes: Iterable[str]) -> frozenset[str]:
        """All but the precondition's, since the other rules may divide by what it refuses."""
        return frozenset(codes) - {self.precondition.code}

    def faults(self, config: Config, waived: Collection[str] = ()) -> Iterator[tuple[Rule, Fault]]:
        """The broken rules, waived ones included. A waived rule silences no other."""
        for test in self._tests:  # Most configs break nothing, and this loop is the lighter.
            if test(config):
                break
        else:
            return
        silenced: set[str] = set()
        for rule in self.rules.values():
            if silenced and not silenced.isdisjoint(rule.after):
                silenced.add(rule.code)
            elif fault := rule.test(config):
                yield rule, fault
                if rule is self.precondition:
                    return
                if rule.code not in waived and not rule.warning:
                    silenced.add(rule.code)
