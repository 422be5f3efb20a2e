"""Evolectern: watch genetic algorithms work. With no command, it opens the window."""

import gc
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from io import TextIOWrapper
from pathlib import Path
from typing import NamedTuple, TypeVar

from engine import __version__
from engine.errors import InputError
from engine.trust import trust_everything

W = TypeVar("W")

_NEEDING_OUT = ("plots", "individuals", "predict", "report", "gif", "author", "notes")
_SOURCE = "a settings file, a saved .evo file or its HTML report, or a built-in example's name"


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
        for name in _NEEDING_OUT:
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


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="evolectern", description=__doc__)
    parser.add_argument("--version", action="version", version=f"Evolectern {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, command in _COMMANDS.items():
        own = commands.add_parser(name, help=command.help)
        own.set_defaults(act=command.act)
        command.add_options(own)
    return parser


# What several commands share


def _trust_option(parser: ArgumentParser) -> None:
    parser.add_argument("--trust", action="store_true", help="run any Python code that it names")


def _setting_options(parser: ArgumentParser, example: str = "algorithm.population=50") -> None:
    parser.add_argument("--seed", type=int, metavar="N", help="use this seed")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help=f"change a setting, such as {example}; may be repeated",
    )


def _output_options(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--out", type=Path, metavar="DIR", help="save it and its tables here")
    parser.add_argument("--plots", choices=["png", "svg", "pdf"], help="write the plots too")
    parser.add_argument("--force", action="store_true", help="let --out overwrite files")


def _headless_options(parser: ArgumentParser) -> None:
    """What a run and an experiment both take."""
    _trust_option(parser)
    _setting_options(parser)
    _output_options(parser)
    parser.add_argument("source", metavar="SOURCE", help=_SOURCE)
    parser.add_argument("--report", action="store_true", help="write an HTML and a PDF report")
    parser.add_argument("--author", metavar="NAME", help="put this name on the report and the .evo")
    parser.add_argument(
        "--notes", type=Path, metavar="FILE", help="put this file's text on the report and the .evo"
    )
    parser.add_argument("--afresh", action="store_true", help="make a saved one again, from 0")


def _start_qt() -> None:
    """With no window. Qt is not imported unless there is something to draw."""
    from gui.system import qt_libraries

    with qt_libraries():
        from gui.application import application
    application("-platform", "offscreen")


def _inside(folder: Path, writers: Mapping[str, W]) -> dict[Path, W]:
    return {folder / name: writer for name, writer in writers.items()}


# Each command: its own options, and then what it does. It imports only what it needs.


def _open_options(parser: ArgumentParser) -> None:
    _trust_option(parser)
    _setting_options(parser)
    parser.add_argument("source", nargs="?", default="sine-peaks", metavar="SOURCE", help=_SOURCE)


def _open(options: Namespace) -> int:
    gc.disable()  # the window collects at times of its own, and imports are quicker so
    from engine.commands.terminal import values_from
    from engine.files.sources import open_document
    from gui.system import qt_libraries

    document = open_document(options.source, values_from(options.set, options.seed))
    with qt_libraries():
        from gui.application import open_window
    return open_window(document, options.source)


def _run_options(parser: ArgumentParser) -> None:
    _headless_options(parser)
    parser.add_argument("--individuals", action="store_true", help="write every individual too")
    parser.add_argument(
        "--predict", type=Path, metavar="TABLE", help="write predictions for it too"
    )
    parser.add_argument("--gif", metavar="VIEWS", help="animate these, as landscape,convergence")


def _run(options: Namespace) -> int:
    from engine.commands.run import data_writers, run
    from engine.commands.terminal import cover_from, values_from
    from engine.cover import Cover
    from engine.files.sources import open_afresh, open_source
    from engine.settings import Settings

    opener = open_afresh if options.afresh else open_source
    start = opener(options.source, values_from(options.set, options.seed))
    settings, cover = (
        (start, Cover()) if isinstance(start, Settings) else (start.head.settings, start.cover)
    )
    cover = cover_from(cover, options.author, options.notes)
    writers = (
        data_writers(settings.problem, options.individuals, options.predict) if options.out else {}
    )
    if options.plots or options.report or options.gif:
        _start_qt()
        from gui.export.headless import run_writers

        writers |= run_writers(settings, options.plots, options.report, options.gif)
    outputs = _inside(options.out, writers)
    return run(start, outputs, cover, force=options.force, as_json=options.json)


def _experiment_options(parser: ArgumentParser) -> None:
    _headless_options(parser)
    parser.add_argument("--workers", type=_positive, metavar="N", help="use at most N cores")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"must be a whole number from 1, not {text}")
    return int(text)


def _experiment(options: Namespace) -> int:
    from engine.commands.experiment import experiment
    from engine.commands.terminal import cover_from, values_from
    from engine.experiments.exports import EXPORTS
    from engine.files.sources import open_as_experiment

    start = open_as_experiment(options.source, values_from(options.set, options.seed))
    cover = cover_from(start.cover, options.author, options.notes)
    start = replace(start.of(start.plan) if options.afresh else start, cover=cover)
    writers = dict(EXPORTS) if options.out else {}
    if options.plots or options.report:
        _start_qt()
        from gui.export.headless import experiment_writers

        writers |= experiment_writers(start.plan, options.plots, options.report)
    outputs = _inside(options.out, writers)
    return experiment(
        start, outputs, workers=options.workers, force=options.force, as_json=options.json
    )


def _compare_options(parser: ArgumentParser) -> None:
    _setting_options(parser)
    _output_options(parser)
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="RUN",
        help="a recording, a folder of them, a saved fit, or a student such as boy-1; "
        "with none, the paper's ten",
    )


def _compare(options: Namespace) -> int:
    from engine.commands.compare import compare
    from engine.commands.terminal import values_from
    from engine.running.standings import EXPORTS

    writers = dict(EXPORTS) if options.out else {}
    if options.plots:
        _start_qt()
        from gui.export.headless import contest_writers

        writers |= contest_writers(options.plots)
    values, outputs = values_from(options.set, options.seed), _inside(options.out, writers)
    return compare(options.sources, values, outputs, force=options.force, as_json=options.json)


def _verify_options(parser: ArgumentParser) -> None:
    _trust_option(parser)
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="an .evo file, a report, or a folder or a zip of them",
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the table there")
    parser.add_argument("--force", action="store_true", help="let --csv overwrite it")
    parser.add_argument("--json", action="store_true", help="print the verdicts as JSON")


def _verify(options: Namespace) -> int:
    from engine.commands.verify import check

    return check(options.paths, as_json=options.json, csv=options.csv, force=options.force)


def _lesson_options(parser: ArgumentParser) -> None:
    _trust_option(parser)
    parser.add_argument("source", metavar="LESSON", help="a lesson file, or a built-in one's name")


def _lesson(options: Namespace) -> int:
    from engine.commands.lesson import play

    return play(options.source)


def _worksheets_options(parser: ArgumentParser) -> None:
    _setting_options(parser, "students=30")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="save them here")
    parser.add_argument("--force", action="store_true", help="let --out overwrite files")


def _worksheets(options: Namespace) -> int:
    from engine.commands.terminal import prepare, values_from
    from engine.worksheets.exercise import Sheets

    sheets = Sheets.model_validate(values_from(options.set, options.seed))
    _start_qt()
    from gui.worksheets.printing import writers

    outputs = _inside(options.out, writers(sheets))
    prepare(list(outputs), options.force)
    for path, write in outputs.items():
        write(path)
        print(path)
    return 0


def _list(options: Namespace) -> int:
    from engine.commands.listing import catalogue

    print(catalogue())
    return 0


class _Command(NamedTuple):
    help: str
    act: Callable[[Namespace], int]  # returns the exit status
    add_options: Callable[[ArgumentParser], None] = lambda parser: None


_COMMANDS = {
    "open": _Command("open the window (the default)", _open, _open_options),
    "run": _Command("make one run, with no window", _run, _run_options),
    "experiment": _Command(
        "repeat, sweep and compare, with no window", _experiment, _experiment_options
    ),
    "compare": _Command(
        "fit heart rates by GAs and by Levenberg-Marquardt", _compare, _compare_options
    ),
    "verify": _Command(
        "check that saved files are what they claim to be", _verify, _verify_options
    ),
    "lesson": _Command("print a lesson and check it, with no window", _lesson, _lesson_options),
    "worksheets": _Command(
        "write exercises for a class, and their key", _worksheets, _worksheets_options
    ),
    "list": _Command("list examples, problems, methods and operators", _list),
}

if __name__ == "__main__":
    sys.exit(main())
