"""The first and the last stage, which are tables: evaluating, and choosing the survivors."""

import numpy as np

from engine.analysis.narration import mean, total
from engine.analysis.walkthrough import PAGE
from engine.encodings.binary import BinaryNumbers
from engine.wording import number, percent, shorten
from gui import theme as look
from gui.views.columns import aligned
from gui.views.steps.scene import Scene, Table


def draw_evaluation(scene: Scene) -> None:
    walk, genome = scene.walk, scene.walk.setup.genome
    names = genome.names if isinstance(genome, BinaryNumbers) and len(genome.names) <= 3 else []
    is_known = bool(np.isfinite(walk.shares).all())
    table = Table(
        scene,
        scene.area,
        f"Generation {walk.number:,}",
        walk.old,
        focus=scene.step.at * PAGE,
        before=[shorten(name, 9) for name in names],
        after=["Share", "Exp. copies"] if is_known else [],
        footers=3,
    )

    def chances(share: float) -> list[str]:
        return [percent(share), f"{share * len(walk.parents):.2f}"] if is_known else []

    values = genome.decode(walk.old.genes[table.rows]).T if names else ()
    columns = [aligned(column) for column in values]
    for index, row in enumerate(table.rows):
        table.draw(row, [column[index] for column in columns], chances(walk.shares[row]))
    best, fitness = int(walk.score.argmax()), walk.old.fitness
    if best in table.rows and not np.isnan(fitness[best]):
        scene.sketch.mark(look.BEST, table.badge(best), table.size * 1.1)
    for index, (label, value, share) in enumerate(
        (
            ("Total", total(fitness), 1),
            ("Mean", mean(fitness), 1 / len(fitness)),
            ("Best", fitness[best], walk.shares[best]),
        )
    ):
        table.draw_footer(index, label, [number(value), *chances(share)])


def draw_survival(scene: Scene) -> None:
    walk, size, focus = scene.walk, scene.walk.setup.size, scene.step.at * PAGE
    old = Table(scene, scene.part(0, 0.29), f"Generation {walk.number:,}", walk.old, focus)
    new = Table(scene, scene.part(0.355, 0.645), f"Generation {walk.number + 1:,}", walk.new, focus)
    young = Table(scene, scene.part(0.71, 1), "Children", walk.children, focus)
    stays = np.bincount(walk.survivors, minlength=size + walk.setup.brood) > 0
    for table, offset in ((old, 0), (young, size)):
        for row in table.rows:
            with scene.sketch.faded(1 if stays[offset + row] else 1 - 0.55 * scene.time):
                table.draw(row)
            if not stays[offset + row]:
                scene.sketch.mark(look.GONE, table.badge(row), 0.45 * table.size)
    arrivals = walk.arrivals
    for row in new.rows:
        source = int(walk.survivors[row])
        with scene.sketch.faded(scene.time):
            new.draw(row)
            (old if source < size else young).link(source - size * (source >= size), new, row)
        if arrivals[row] >= 0:
            scene.sketch.mark(look.MIGRANT, new.badge(row), 0.7 * new.size)
        elif row < walk.setup.elites:
            scene.sketch.mark(look.ELITE, new.badge(row), 0.6 * new.size)
    for table in (old, new, young):
        table.draw_total()
