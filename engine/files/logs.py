"""A run as CSV: its statistics, or all its individuals."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from engine.analysis.cycles import CYCLE_COLUMNS, cycle_columns, is_tdr
from engine.encodings import bits
from engine.encodings.base import Genome
from engine.encodings.binary import BitString
from engine.files.sheets import write_csv
from engine.population import Array
from engine.progress import Progress, silently
from engine.settings.differences import change_notes
from engine.snapshot import Snapshot

Rows: TypeAlias = Iterator[Iterable[Any]]

_CELLS_AT_ONCE = 20_000


def write_log(snapshot: Snapshot, path: Path, progress: Progress = silently) -> None:
    write_csv(path, log_rows(snapshot, progress))


def write_individuals(snapshot: Snapshot, path: Path, progress: Progress = silently) -> None:
    write_csv(path, _individual_rows(snapshot, progress))


def individuals_bytes(snapshot: Snapshot) -> int:
    """Roughly how large the table of all individuals is."""
    genome = snapshot.setup.genome
    return (
        len(snapshot.log)
        * snapshot.setup.size
        * (25 + genome.length * genome.characters + 19 * len(genome.names))
    )


def log_rows(snapshot: Snapshot, progress: Progress = silently) -> Rows:
    """A header, then a row for each generation."""
    names = snapshot.log.dtype.names or ()
    notes = change_notes(snapshot.settings)
    has_cycles = is_tdr(snapshot.settings)
    yield [*names, *CYCLE_COLUMNS * has_cycles, "change"]
    for part in _parts(len(snapshot.log), len(names)):
        progress(part.start / len(snapshot.log))
        rows = snapshot.log[part]
        # Plain ASCII, because spreadsheets guess the encoding.
        changes = [
            notes.get(number, "").replace("→", "->") for number in rows["generation"].tolist()
        ]
        cycles = cycle_columns(rows) if has_cycles else ()
        yield from zip(*(_cells(rows[name]) for name in names), *cycles, changes, strict=True)


def _individual_rows(snapshot: Snapshot, progress: Progress) -> Rows:
    genome, problem = snapshot.setup.genome, snapshot.setup.problem
    names, is_binary = genome.names, isinstance(genome, BitString)
    whole = ["bits"] if is_binary else [] if names else ["genes"]
    islands = snapshot.islands + 1
    island = ["island"] * (snapshot.setup.islands > 1)
    yield ["generation", "individual", *island, *whole, *names, "fitness"]
    for number, generation in enumerate(snapshot.generations()):
        population = generation.population
        for part in _parts(population.size, 1 + len(names) + genome.length // 100):
            progress(number / len(snapshot.log))
            genes = population.genes[0, part]
            yield from zip(
                repeat(number),
                range(part.start + 1, population.size + 1),
                *(islands[part].tolist() for _ in island),
                *(_texts(genes, genome) for _ in whole),
                *(genome.decode(genes).T.tolist() if names else ()),
                _cells(problem.fitness(population.score[0, part])),
                strict=False,
            )


def _texts(genes: Array, genome: Genome) -> list[str]:
    """Marked, so that a spreadsheet reads neither 0011 as eleven nor a phrase as a formula."""
    if isinstance(genome, BitString):
        return ["0b" + text for text in bits.as_text(genes, genome.length)]
    return [f"[{genome.text(chromosome)}]" for chromosome in genes]


def _parts(rows: int, columns: int) -> Iterator[slice]:
    step = max(1, _CELLS_AT_ONCE // columns)
    return (slice(start, start + step) for start in range(0, rows, step))


def _cells(column: Array) -> list[Any]:
    """Numbers, with an empty cell where there is none."""
    cells: list[Any] = column.tolist()
    for row in np.flatnonzero(np.isnan(column)):
        cells[row] = ""
    return cells
