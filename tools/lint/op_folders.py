"""A contract for import-linter: nothing imports from an op's folder but the op itself.

It keeps the ops independent, and the rest of the package to the registry. The built-in `independence`
contract would need a list of the ops.
"""

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output


class OpFolders(Contract):
    container = fields.StringField()  # each package in it is an op

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        breaches = []
        for op in sorted(filter(graph.find_children, graph.find_children(self.container))):
            own = {op, *graph.find_descendants(op)}
            for module in sorted(own):
                strangers = graph.find_modules_that_directly_import(module) - own
                breaches += [f"{stranger} -> {module}" for stranger in sorted(strangers)]
        return ContractCheck(kept=not breaches, metadata={"breaches": breaches})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for breach in check.metadata["breaches"]:
            output.print_error(breach)
