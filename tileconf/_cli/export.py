import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tileconf._base.diagnostics import UsageError, counted
from tileconf._cli import common, formats, saving
from tileconf._cli.gemm_flags import add_gemm_flags, gemm_flags
from tileconf._exchange.exporting import tile_engine
from tileconf._exchange.exporting.selection import Key, select
from tileconf._exchange.exporting.tile_engine import Part

_SUFFIXES = {"json": ".json", "list": ".txt"}

_FILTER_NOTE = (
    "tileconf: note: Tile Engine filters a JSON sweep by its own lists, which refuse many legal kernels; "
    "its --gen_single builds every line of --format list"
)

_Files = dict[Path, tuple[Part, list[Key]]]


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    add_gemm_flags(parser, "only these {}s")
    parser.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="a folder, or one .json or .txt file"
    )
    parser.add_argument(
        "--format",
        choices=_SUFFIXES,
        help="JSON sweeps, or kernel lists (default: list for a .txt file, else json)",
    )
    parser.add_argument(
        "--superset",
        action="store_true",
        help="one JSON product that holds the kernels, and other points too",
    )
    parser.add_argument("--force", action="store_true", help="replace an earlier export")


def run(arguments: Namespace) -> int:
    out = Path(arguments.output)
    form = arguments.format or ("list" if out.suffix.lower() == ".txt" else "json")
    is_file = out.suffix.lower() in _SUFFIXES.values() and not out.is_dir()
    if is_file and out.suffix.lower() != _SUFFIXES[form]:
        raise UsageError(f"-o {out}: --format {form} writes a {_SUFFIXES[form]} file, or a folder")
    if arguments.superset and form == "list":
        raise UsageError("--superset is for JSON; a kernel list is always exact")
    dtypes, layouts = gemm_flags(arguments)
    report = common.check_tables(arguments)
    formats.print_diagnostics(report, sys.stderr)
    configs, warnings = select(report.kernels, dtypes, layouts, as_list=form == "list")
    for warning in warnings:
        print(warning, file=sys.stderr)
    if not configs:
        print("tileconf: no legal GEMM kernel to export; nothing was written", file=sys.stderr)
        return common.EXIT_FAULT
    parts = {
        key: tile_engine.list_parts(key, each)
        if form == "list"
        else tile_engine.json_parts(each, superset=arguments.superset)
        for key, each in configs.items()
    }
    files = _one_file(out, parts) if is_file else _folder(out, parts, _SUFFIXES[form])
    stale = [] if is_file or form == "list" else [path for path in _earlier_export(out) if path not in files]
    saving.refuse_existing([*files, *stale], force=arguments.force)
    saving.save(
        {
            path: part.body if form == "list" else tile_engine.json_text(part, keys)
            for path, (part, keys) in files.items()
        }
    )
    for path in stale:
        path.unlink()
    for path, (part, _) in files.items():
        extra = f", and {counted(part.extra_points, 'other point')}" * bool(part.extra_points)
        print(
            f"{path}: {counted(part.kernels, 'kernel')}{extra}"
            + "; for the dispatcher" * part.is_for_dispatcher
        )
    if form == "json":
        print(_FILTER_NOTE, file=sys.stderr)
    return 0 if report.ok else common.EXIT_FAULT


def _one_file(out: Path, parts: dict[Key, list[Part]]) -> _Files:
    """A file names no target, and a JSON one no dtype or layout, so it serves all that have its kernels."""
    first, *others = parts.values()
    if any(each != first for each in others):
        axes = zip(("--targets", "--dtype", "--layout"), zip(*parts, strict=True), strict=True)
        flags = " ".join(f"{flag} {values[0]}" for flag, values in axes if len(set(values)) > 1)
        raise UsageError(
            "one file serves one target, dtype and layout, and these differ in their kernels; "
            f"choose, as with {flags}, or give -o a folder"
        )
    if len(first) > 1:
        raise UsageError(
            f"a JSON file is one cross product, and these kernels take {len(first)}; give -o a folder. "
            "--superset joins those that are alike in blocks_per_cu and in having Stream-K or vector widths, "
            "at the price of other points"
        )
    return {out: (first[0], list(parts))}


def _folder(out: Path, parts: dict[Key, list[Part]], suffix: str) -> _Files:
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is not a folder; the name of a single file ends in .json or .txt")
    files: _Files = {}
    for key, some in parts.items():
        for number, part in enumerate(some, 1):
            serial = f"_{number:0{len(str(len(some)))}}" if len(some) > 1 else ""
            files[out / f"{'_'.join(key)}{serial}{suffix}"] = part, [key]
    return files


def _earlier_export(out: Path) -> list[Path]:
    """Left in place, these would be benchmarked along with the new files."""
    candidates = (path for path in sorted(out.glob("gfx*_*_*.json")) if path.is_file())
    return [path for path in candidates if tile_engine.SIGNATURE.encode() in path.read_bytes()[:100]]
