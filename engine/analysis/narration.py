"""What happened at each step of a generation, in words and with its own numbers."""

from math import isfinite

import numpy as np

from engine.analysis.walkthrough import Group, Phase, Step, Walkthrough
from engine.encodings.binary import BinaryNumbers
from engine.operators.selection import Contests, Picks, StochasticUniversal, Truncation
from engine.operators.survivors import Best, RouletteSurvivors, SteadyState
from engine.operators.wheel import Spins
from engine.population import Array
from engine.wording import apart, counted, listed, name_loci, number, percent


def narrate(walk: Walkthrough, step: Step) -> str:
    is_last = step == walk.last(step.phase)
    match step.phase:
        case Phase.EVALUATE:
            return _evaluation(walk)
        case Phase.SELECT:
            return _pool(walk) if is_last else _parent(walk, step.at)
        case Phase.CROSS:
            return _crossing(walk) if is_last else _pair(walk, step.at)
        case Phase.MUTATE:
            return _mutation(walk) if is_last else _mutant(walk, int(walk.mutants[step.at]))
        case Phase.SURVIVE:
            return _survival(walk)


@np.errstate(all="ignore")
def total(fitness: Array) -> float:
    """Of the valid values; NaN if there are none."""
    return np.nan if np.isnan(fitness).all() else float(np.nansum(fitness))


def mean(fitness: Array) -> float:
    return total(fitness / max(1, np.count_nonzero(~np.isnan(fitness))))


def _evaluation(walk: Walkthrough) -> str:
    fitness, measure = walk.old.fitness, walk.setup.problem.measure
    if np.isnan(fitness).all():
        return f"No individual of generation {walk.number:,} has a valid {measure}."
    best = int(walk.generation.previous.score.argmax())
    text = (
        f"Generation {walk.number:,} has a total {measure} of {number(total(fitness))}, and a mean "
        f"of {number(mean(fitness), 4)}. The best is individual {best + 1:,}, with "
        f"{number(fitness[best])}"
    )
    if not isfinite(share := walk.shares[best]):
        return text + "."
    return (
        f"{text}: it has {percent(share)} of the chances to breed, and so can expect "
        f"{share * len(walk.parents):.2f} of the {len(walk.parents):,} places in the mating pool."
    )


def _parent(walk: Walkthrough, index: int) -> str:
    draw, selection = walk.selection_draw, walk.algorithm.selection
    winner = int(walk.parents[index])
    who, joins = f"individual {winner + 1:,}", f"becomes parent {index + 1:,}"
    if isinstance(draw, Spins):
        spin, end = draw.spins[0, index], walk.shares[: winner + 1].sum()
        start, spin, end = apart(max(0, end - walk.shares[winner]), spin, end)
        how = f"Spin {index + 1:,} stops at {spin}"
        if walk.by_hand.draws:
            how = f"Draw {index + 1:,}, given by hand, is {spin}"
        elif isinstance(selection, StochasticUniversal):
            how = f"After the one spin, one of the {len(walk.parents):,} pointers is at {spin}"
        return f"{how}. That is in the slice of {who}, from {start} to {end}, so it {joins}."
    if isinstance(draw, Contests):
        rivals = draw.contestants[0, index]
        score = walk.generation.previous.score[0]
        tied = len(set(rivals[score[rivals] == score[winner]].tolist())) > 1
        why = "is the first drawn of the equal best" if tied else "is the best of them"
        drawn = listed([f"{rival + 1:,}" for rival in rivals], "individuals")
        return (
            f"Drawn at random for tournament {index + 1:,}: {drawn}. {who.capitalize()} {why}, "
            f"with {number(walk.old.fitness[winner])}, and {joins}."
        )
    if isinstance(selection, Truncation):
        return (
            f"Only the best {selection.breeders(walk.setup):,} may breed, with equal chances. "
            f"The draw falls on rank {draw.picks[0, index] + 1:,}, which is {who}, and it {joins}."
        )
    blind = " at random, whatever its fitness," if isinstance(draw, Picks) else ""
    return f"{who.capitalize()} is chosen{blind} and {joins}."


def _pool(walk: Walkthrough) -> str:
    copies = np.bincount(walk.parents, minlength=walk.setup.size)
    most, unlucky = int(copies.argmax()), int((copies == 0).sum())
    missing = f"{counted(unlucky, 'individual')} got none" if unlucky else "everyone got one"
    return (
        f"The mating pool is full. Individual {most + 1:,} got {counted(copies[most], 'place')}, "
        f"and {missing}. {_trend(walk, walk.old, walk.pool)}"
    )


def _pair(walk: Walkthrough, pair: int) -> str:
    assert walk.exchanges
    parents, cuts = f"parents {2 * pair + 1:,} and {2 * pair + 2:,}", walk.cuts(pair)
    crossed, coin = walk.are_crossed[pair], walk.exchanges.coins[0, pair]
    lead = f"As given by hand, {parents}"
    if isfinite(coin):
        coin, probability = apart(coin, getattr(walk.algorithm.crossover, "probability", 0))
        lead = f"The coin is {coin}, {'' if crossed else 'not '}under {probability}, so {parents}"
    if not crossed:
        outcome = "are not crossed, and their children are copies."
    elif cuts:
        pieces = "their tails" if len(cuts) == 1 else "every other piece"
        outcome = f"are cut after {name_loci(cuts)}, and swap {pieces}."
    else:
        swapped = int(np.bitwise_count(walk.swaps[2 * pair]).sum())
        outcome = (
            f"are crossed: a further coin for each locus has them swap {counted(swapped, 'bit')}."
        )
    own, mate = walk.pool.genes[2 * pair : 2 * pair + 2]
    child = walk.crossed.genes[2 * pair]
    if crossed and (np.array_equal(child, own) or np.array_equal(child, mate)):
        outcome += " That only gives the same two chromosomes again."
    if 2 * pair + 1 == walk.setup.brood:
        outcome += " Only the first child is needed."
    return f"{lead} {outcome}"


def _crossing(walk: Walkthrough) -> str:
    if not walk.exchanges:
        return "There is no crossover, so each child starts as a copy of its parent."
    text = f"Crossed: {walk.are_crossed.sum():,} of {counted(walk.setup.pairs, 'pair')}."
    if walk.setup.problem.deviation:
        return f"{text} The children are shown without noise, since they are not yet measured."
    if (brood := walk.setup.brood) % 2:
        text += f" Child {brood + 1:,} is not needed, so its row is left out of both sides."
    needed = Group(*(array[:brood] for array in walk.pool))
    return f"{text} {_trend(walk, needed, walk.crossed)}"


def _mutant(walk: Walkthrough, child: int) -> str:
    loci, genome = walk.flipped(child), walk.setup.genome
    lead = "As given by hand, child" if walk.by_hand.flips else "Child"
    moves = []
    if isinstance(genome, BinaryNumbers):
        before, after = (genome.decode(each.genes[child]) for each in (walk.crossed, walk.children))
        moves = [
            "{} jumps from {} to {}".format(genome.names[i], *apart(before[i], after[i], digits=4))
            for i in np.flatnonzero(before != after)[:2]
        ]
    old, new = apart(walk.crossed.fitness[child], walk.children.fitness[child], digits=4)
    noise = ", noise included" if walk.setup.problem.deviation else ""
    verb = f"stays at {old}" if old == new else f"goes from {old} to {new}"
    moves.append(f"its {walk.setup.problem.measure} {verb}{noise}")
    return f"{lead} {child + 1:,} is flipped at {name_loci(loci)}: {listed(moves)}."


def _mutation(walk: Walkthrough) -> str:
    length, brood = walk.setup.genome.length, walk.setup.brood
    flips = int(np.bitwise_count(walk.flips).sum())
    expected = number(brood * walk.algorithm.mutation.flips_per_child(length), 3)
    text = f"Flipped: {flips:,} of {counted(brood * length, 'bit')}, against {expected} expected."
    if walk.setup.problem.deviation:
        return f"{text} The children are then measured, with noise."
    return f"{text} {_trend(walk, walk.crossed, walk.children)}"


def _survival(walk: Walkthrough) -> str:
    setup, rule = walk.setup, walk.algorithm.survivors
    old = int((walk.survivors < setup.size).sum())
    young, elites = setup.size - old, counted(setup.elites, "elite")
    places = f"{counted(old, 'place')} to the old and {young:,} to the children."
    if isinstance(rule, Best):
        text = f"Parents and children compete, and the best {setup.size:,} stay: {places}"
    elif isinstance(rule, RouletteSurvivors):
        spared = f" all but {elites}" if setup.elites else " the survivors"
        text = f"A wheel shared by parents and children chooses{spared}. In all: {places}"
    elif isinstance(rule, SteadyState):
        text = f"The worst {young:,} of the old generation must make way for the children."
    elif old:
        text = f"The children replace the old generation, except for its {elites}."
    else:
        text = "The children replace the whole of the old generation."
    previous, population = walk.generation.previous, walk.generation.population
    before, after = (
        float(setup.problem.fitness(each.score.max())) for each in (previous, population)
    )
    best = f"The best {_change(before, after)}."
    return f"{text} {_trend(walk, walk.old, walk.new)} {best}"


def _trend(walk: Walkthrough, before: Group, after: Group) -> str:
    """Totals, as the textbooks have them, where the two groups can be compared so."""
    alike = len({np.count_nonzero(~np.isnan(group.fitness)) for group in (before, after)}) == 1
    name, measure = ("total", total) if alike else ("mean", mean)
    change = _change(measure(before.fitness), measure(after.fitness))
    return f"The {name} {walk.setup.problem.measure} {change}."


def _change(before: float, after: float) -> str:
    old, new = number(before), number(after)
    return f"stays at {old}" if old == new else f"goes from {old} to {new}"
