"""Evolectern: watch genetic algorithms work. With no command, it opens the window."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from io import TextIOWrapper
from pathlib import Path
from types import ModuleType

from engine import __version__
from engine.errors import InputError
from engine.trust import trust_everything

_COMMANDS = ("open", "run", "experiment", "compare", "verify", "lesson", "worksheets", "list")
_WRITTEN = ("plots", "individuals", "predict", "report", "gif", "author", "notes")
_SOURCE = "a settings file, a saved run or experiment (.evo), or the name of a built-in example"


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if not {*arguments[:1]} & {*_COMMANDS, "-h", "--help", "--version"}:
        arguments.insert(0, "open")
    if isinstance(sys.stdout, TextIOWrapper) and not sys.stdout.isatty():
        # Windows would give a pipe or a file its code page, which has no minus sign or pi.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = _parser().parse_args(arguments)
    if getattr(options, "trust", False):
        trust_everything()
    try:
        for name in _WRITTEN:
            if getattr(options, name, None) and not options.out:
                raise InputError(f"--{name} needs a folder to write to; add --out DIR.")
        status = int(options.act(options))
        sys.stdout.flush()
        return status
    except InputError as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse("There is not enough memory; use a smaller file, population or problem.")
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `evolectern list | head`
        _discard_output()
        return 141
    except OSError as error:  # such as a name that is too long, or printing to a full disk
        try:
            sys.stdout.flush()
        except OSError:
            _discard_output()
        return _refuse(f"Cannot go on: {error}.")


def _refuse(message: str) -> int:
    print(f"evolectern: {message}", file=sys.stderr)
    return 2


def _discard_output() -> None:
    """Or Python would try again to print it as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="evolectern", description=__doc__)
    parser.add_argument("--version", action="version", version=f"Evolectern {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    trusting = argparse.ArgumentParser(add_help=False)
    trusting.add_argument("--trust", action="store_true", help="run any Python code that it names")
    settings = argparse.ArgumentParser(add_help=False)
    settings.add_argument("--seed", type=int, metavar="N", help="use this seed")
    settings.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a setting, such as algorithm.population=50; may be repeated",
    )

    window = commands.add_parser(
        "open", parents=[trusting, settings], help="open the window (the default)"
    )
    window.add_argument("source", nargs="?", default="sine-peaks", metavar="SOURCE", help=_SOURCE)
    window.set_defaults(act=_open)

    writing = argparse.ArgumentParser(add_help=False, parents=[settings])
    writing.add_argument("--json", action="store_true", help="print the result as JSON")
    writing.add_argument("--out", type=Path, metavar="DIR", help="save it and its tables here")
    writing.add_argument("--plots", choices=["png", "svg", "pdf"], help="write the plots too")
    writing.add_argument("--force", action="store_true", help="let --out overwrite files")
    headless = argparse.ArgumentParser(add_help=False, parents=[trusting, writing])
    headless.add_argument("source", metavar="SOURCE", help=_SOURCE)

    headless.add_argument("--report", action="store_true", help="write an HTML and a PDF report")
    headless.add_argument("--author", metavar="NAME", help="for the report and the .evo file")
    headless.add_argument("--notes", type=Path, metavar="FILE", help="a text file, for the same")
    headless.add_argument("--afresh", action="store_true", help="make a saved one again, from 0")

    run = commands.add_parser("run", parents=[headless], help="make one run, with no window")
    run.add_argument("--individuals", action="store_true", help="write every individual too")
    run.add_argument("--predict", type=Path, metavar="TABLE", help="write predictions for it too")
    run.add_argument("--gif", metavar="VIEWS", help="animate these, as landscape,convergence")
    run.set_defaults(act=_run)

    experiment = commands.add_parser(
        "experiment", parents=[headless], help="repeat, sweep and compare, with no window"
    )
    experiment.add_argument("--workers", type=_positive, metavar="N", help="use at most N cores")
    experiment.set_defaults(act=_experiment)

    compare = commands.add_parser(
        "compare", parents=[writing], help="fit heart rates by GAs and by Levenberg-Marquardt"
    )
    compare.add_argument(
        "sources",
        nargs="*",
        metavar="RUN",
        help="a recording, a folder of them, a saved fit, or a student such as boy-1; "
        "with none, the paper's ten",
    )
    compare.set_defaults(act=_compare)

    verify = commands.add_parser(
        "verify", parents=[trusting], help="check that saved files are what they claim to be"
    )
    verify.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="an .evo file, a report, or a folder or a zip of them",
    )
    verify.add_argument("--csv", type=Path, metavar="FILE", help="write the table there")
    verify.add_argument("--force", action="store_true", help="let --csv overwrite it")
    verify.add_argument("--json", action="store_true", help="print the verdicts as JSON")
    verify.set_defaults(act=_verify)

    lesson = commands.add_parser(
        "lesson", parents=[trusting], help="print a lesson and check it, with no window"
    )
    lesson.add_argument("source", metavar="LESSON", help="a lesson file, or a built-in one's name")
    lesson.set_defaults(act=_lesson)

    sheets = commands.add_parser(
        "worksheets", parents=[settings], help="write exercises for a class, and their key"
    )
    sheets.add_argument("--out", type=Path, metavar="DIR", required=True, help="save them here")
    sheets.add_argument("--force", action="store_true", help="let --out overwrite files")
    sheets.set_defaults(act=_worksheets)

    listing = commands.add_parser("list", help="list examples, problems, methods and operators")
    listing.set_defaults(act=_list)
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text}")
    return int(text)


def _open(options: argparse.Namespace) -> int:
    gc.disable()  # the window collects at times of its own, and imports are quicker so
    from engine.commands.terminal import values_from
    from engine.files.sources import open_document
    from gui.system import qt_libraries

    document = open_document(options.source, values_from(options.set, options.seed))
    with qt_libraries():
        from gui.application import open_window
    return open_window(document, options.source)


def _run(options: argparse.Namespace) -> int:
    from engine.commands.run import data_writers, run
    from engine.commands.terminal import cover_from, values_from
    from engine.cover import Cover
    from engine.files.sources import open_afresh, open_source
    from engine.settings import Settings

    opener = open_afresh if options.afresh else open_source
    start = opener(options.source, values_from(options.set, options.seed))
    cover = cover_from(getattr(start, "cover", Cover()), options.author, options.notes)
    settings = start if isinstance(start, Settings) else start.head.settings
    writers = (
        data_writers(settings.problem, options.individuals, options.predict) if options.out else {}
    )
    if options.plots:
        writers |= _plotting().run_plots(options.plots, settings)
    if options.report:
        writers |= _plotting().run_reports()
    if options.gif:
        writers |= _plotting().animation(options.gif, settings)
    outputs = {options.out / name: writer for name, writer in writers.items()}
    return run(start, outputs, cover, force=options.force, as_json=options.json)


def _experiment(options: argparse.Namespace) -> int:
    from engine.commands.experiment import experiment
    from engine.commands.terminal import cover_from, values_from
    from engine.experiments.exports import EXPORTS
    from engine.files.sources import open_as_experiment

    start = open_as_experiment(options.source, values_from(options.set, options.seed))
    cover = cover_from(start.cover, options.author, options.notes)
    start = replace(start.of(start.plan) if options.afresh else start, cover=cover)
    writers = dict(EXPORTS) if options.out else {}
    if options.plots:
        writers |= _plotting().experiment_plots(options.plots, start.plan)
    if options.report:
        writers |= _plotting().experiment_reports()
    outputs = {options.out / name: writer for name, writer in writers.items()}
    return experiment(
        start, outputs, workers=options.workers, force=options.force, as_json=options.json
    )


def _compare(options: argparse.Namespace) -> int:
    from engine.commands.compare import compare
    from engine.commands.terminal import values_from
    from engine.running.standings import EXPORTS

    writers = dict(EXPORTS) if options.out else {}
    if options.plots:
        writers |= _plotting().contest_plots(options.plots)
    outputs = {options.out / name: writer for name, writer in writers.items()}
    values = values_from(options.set, options.seed)
    return compare(options.sources, values, outputs, force=options.force, as_json=options.json)


def _plotting() -> ModuleType:
    """Qt is not imported unless there is something to draw."""
    from gui.system import qt_libraries

    with qt_libraries():
        from gui.export import headless
    return headless


def _verify(options: argparse.Namespace) -> int:
    from engine.commands.verify import check

    return check(options.paths, as_json=options.json, csv=options.csv, force=options.force)


def _lesson(options: argparse.Namespace) -> int:
    from engine.commands.lesson import play

    return play(options.source)


def _worksheets(options: argparse.Namespace) -> int:
    from engine.commands.terminal import prepare, values_from
    from engine.worksheets.exercise import Sheets

    sheets = Sheets.model_validate(values_from(options.set, options.seed))
    outputs = {options.out / name: write for name, write in _plotting().worksheets(sheets).items()}
    prepare(list(outputs), options.force)
    for path, write in outputs.items():
        write(path)
        print(path)
    return 0


def _list(options: argparse.Namespace) -> int:
    from engine.commands.listing import catalogue

    print(catalogue())
    return 0


if __name__ == "__main__":
    sys.exit(main())
