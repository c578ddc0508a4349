"""`tileconf calibrate`: runs sentinel kernels against a CK tree, and writes that tree's facts to a file."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tileconf._base.diagnostics import UsageError, counted
from tileconf._ck.revisions import known_facts, revision_with, unknown_facts
from tileconf._ck.tree import digest_of_tree, include_folder, inspect_tree
from tileconf._cli import runner_options, saving
from tileconf._compiler.emit.kernel_files import BuildOptions
from tileconf._compiler.load.ck_choice import facts_file_lines
from tileconf._compiler.load.discover import is_facts_file
from tileconf._verify.calibration import all_sentinels, conclude, observe
from tileconf._verify.emulator.running import require_host
from tileconf._verify.progress import Progress
from tileconf._views.explain.facts import ANSWERS


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--ck", required=True, metavar="DIR", help="the Composable Kernel to calibrate")
    add("-o", "--output", required=True, type=Path, metavar="FILE", help="the file for --ck-facts")
    add("--force", action="store_true", help="replace FILE even if it is no facts file")
    runner_options.add_arguments(parser)
    add("--format", choices=("text", "json"), default="text")


def run(arguments: Namespace) -> int:
    runner_options.require_posix("calibrate")
    output: Path = arguments.output
    saving.refuse_existing([output], force=arguments.force or _holds_facts(output))
    if include_folder(arguments.ck) is None:
        raise UsageError(f"--ck {arguments.ck}: calibrate needs a folder with include/ck_tile/core.hpp")
    tree = inspect_tree(arguments.ck)
    digest = digest_of_tree(tree.include)
    if arguments.scheduler is None:
        require_host()
    with runner_options.runner(arguments, tree.include, Progress(sys.stderr), BuildOptions()) as runner:
        shared_folder = arguments.cache if arguments.scheduler is None else None
        seen = observe(tree.revision, [*all_sentinels()], runner, shared_folder)
    found = list(conclude(seen))
    answers = known_facts(tree.revision) | {fact: holds for fact, holds, _ in found}
    ck = revision_with({fact: holds for fact, holds in answers.items() if holds is not None}, str(output))
    saving.save({output: "".join(f"{line}\n" for line in facts_file_lines(ck, digest))})
    if arguments.format == "json":
        facts = dict.fromkeys(unknown_facts(ck)) | known_facts(ck)
        print(
            json.dumps({"facts": facts, "sentinels": {name: each._asdict() for name, each in seen.items()}})
        )
        return 0
    width = max((len(fact) for fact, *_ in found), default=0) + 2
    for fact, holds, why in found:
        print(f"{fact:<{width}}{ANSWERS[holds]:<9}{why}")
    left = f"; {counted(len(unknown_facts(ck)), 'fact')} left unknown" if unknown_facts(ck) else ""
    print(f"{output}: wrote {counted(len(known_facts(ck)), 'fact')}{left}")
    return 0


def _holds_facts(path: Path) -> bool:
    try:
        return path.is_file() and is_facts_file(path.read_bytes())
    except OSError:
        return False
