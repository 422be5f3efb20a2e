"""One individual, from its genes to its fitness, and where it came from."""

from html import escape

import numpy as np

from engine.analysis.origins import cuts, origins
from engine.encodings import bits
from engine.encodings.binary import BinaryNumbers, BitString
from engine.population import Array
from engine.snapshot import Snapshot
from engine.wording import counted, name_loci, number, shorten
from gui.views.base import TextView

_MOST_VARIABLES = 40
_MOST_BITS = 1000
_NEW = "new node"


class Inspector(TextView):
    name = "inspector"
    title = "Inspector"

    def refresh(self) -> None:
        snapshot, selected = self.frame.snapshot, self.frame.selected
        place = int(snapshot.score.argmax()) if selected is None else selected
        heading = f"Individual {place + 1:,}" + (", the best" if place == snapshot.best else "")
        if snapshot.setup.islands > 1:
            heading += f", on island {snapshot.islands[place] + 1}"
        rows = "".join(
            f'<tr><td style="color: {self.theme.muted}; padding-right: 10px; white-space: pre">'
            f"{escape(label)}</td><td>{escape(text)}</td></tr>"
            for label, text in _steps(snapshot, place)
        )
        size = round(14 * self.theme.zoom)
        self.show_html(
            f'<div style="font-weight: 600">{heading}</div>'
            f'<table cellspacing="2" style="font-size: {size}px">{rows}</table>'
            f'<div style="color: {self.theme.muted}">{_origin(snapshot, place)}</div>'
        )


def _steps(snapshot: Snapshot, place: int) -> list[tuple[str, str]]:
    genome, genes = snapshot.setup.genome, snapshot.genes[place]
    if isinstance(genome, BitString):
        text, ends = genome.text(genes), np.cumsum(genome.sizes).tolist()
        pieces = [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]
        steps = [("Bits", shorten(" ".join(pieces), _MOST_BITS)), ("→ ones", str(text.count("1")))]
        steps = _decoding(genome, genes, pieces) if isinstance(genome, BinaryNumbers) else steps
    elif genome.names:
        steps = _values(snapshot, place)
    else:
        steps = [
            (
                "Tree" if genome.encoding == "tree" else "Genes",
                shorten(genome.text(genes), _MOST_BITS),
            )
        ]
    metrics = snapshot.setup.problem.metrics(genome.decode(genes))
    steps += [(f"→ {name.replace('_', ' ')}", number(value, 10)) for name, value in metrics.items()]
    problem = snapshot.setup.problem
    noise = ", with noise" if problem.deviation else ""
    return [*steps, (f"→ {problem.measure}", number(snapshot.fitness[place], 10) + noise)]


def _values(snapshot: Snapshot, place: int) -> list[tuple[str, str]]:
    names, deviations = snapshot.setup.genome.names[:_MOST_VARIABLES], snapshot.deviations
    texts = [number(value, 10) for value in snapshot.genes[place, : len(names)].tolist()]
    if deviations is not None:
        texts = [
            f"{t}, step {number(s, 3)}" for t, s in zip(texts, deviations[place], strict=False)
        ]
    return [(shorten(name, 12), text) for name, text in zip(names, texts, strict=True)]


def _decoding(genome: BinaryNumbers, genes: Array, pieces: list[str]) -> list[tuple[str, str]]:
    steps = []
    wholes, values = genome.fields.read(genes).tolist(), genome.decode(genes)
    for i, name in enumerate(genome.names[:_MOST_VARIABLES]):
        size, low, high = genome.sizes[i], genome.low[i], genome.high[i]
        steps.append(("Gray bits" if genome.gray else "Bits", pieces[i]))
        if genome.gray:
            steps.append(("→ binary", f"{wholes[i]:0{size}b}"))
        steps.append(("→ integer", str(wholes[i])))
        working = f"{low:.10g} + {high - low:.10g} × {wholes[i]} / {2**size - 1}"
        steps.append((f"→ {shorten(name, 12)}", f"{working} = {number(values[i], 7)}"))
    if len(genome.names) > _MOST_VARIABLES:
        steps.append(("…", f"and {len(genome.names) - _MOST_VARIABLES:,} more variables"))
    return steps


def _origin(snapshot: Snapshot, place: int) -> str:
    found = origins(snapshot.latest, np.array([place]))
    if found is None:
        return "A founder."
    own, mate = found.parents[0] + 1
    before = f"of generation {snapshot.number - 1:,}"
    moved = f" It has migrated from island {snapshot.islands[own - 1] + 1}." * int(
        found.migrated[0]
    )
    if found.kept[0]:
        return f"Number {own} {before}, kept unchanged.{moved}"
    length = snapshot.setup.genome.length
    swaps, flips = bits.unpack(found.swaps[0], length), bits.unpack(found.flips[0], length)
    story = f"A child of {own} and {mate} {before}" if swaps.any() else f"A copy of {own} {before}"
    if (places := cuts(snapshot.latest, found.swaps[0])).any():
        story += f", cut after {_loci(places, 0)}"
    if snapshot.setup.genome.encoding == "tree":
        return f"{story}{f', with {counted(int(flips.sum()), _NEW)}' * bool(flips.any())}.{moved}"
    verb = "flipped" if isinstance(snapshot.setup.genome, BitString) else "changed"
    return story + (f", {verb} at {_loci(flips, 1)}." if flips.any() else ".") + moved


def _loci(marked: Array, first: int) -> str:
    return name_loci((np.flatnonzero(marked) + first).tolist())
