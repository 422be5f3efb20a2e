"""What happened at each step of a generation, in words and with its own numbers."""

from math import isfinite

import numpy as np

from engine.analysis.walkthrough import Group, Phase, Step, Walkthrough
from engine.encodings import bits
from engine.operators.blends import Blends
from engine.operators.crossover import Exchanges
from engine.operators.grafts import Spots
from engine.operators.mutation import CountedFlips, Flipping
from engine.operators.selection import (
    Contests,
    Courtships,
    Everyone,
    Picks,
    StochasticUniversal,
    Truncation,
)
from engine.operators.shuffles import Order, Segments, Shuffle
from engine.operators.survivors import (
    Best,
    BestChildren,
    Distinct,
    Duel,
    KeepHalf,
    MostWins,
    RouletteSurvivors,
    SteadyState,
)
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
        case Phase.MUTATE | Phase.IMPROVE:
            return _changing(walk, step.phase) if is_last else _changed(walk, step)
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
    best = int(walk.score.argmax())
    text = (
        f"Generation {walk.number:,} has a total {measure} of {number(total(fitness))}, and a mean "
        f"of {number(mean(fitness), 4)}. The best is individual {best + 1:,}, with "
        f"{number(fitness[best])}"
    )
    if not isfinite(share := walk.shares[best]):
        return text + "."
    if walk.algorithm.sharing:
        text += ", which it shares with its neighbours"
    return (
        f"{text}: it has {percent(share)} of the chances to breed, and so can expect "
        f"{share * len(walk.parents):.2f} of the {len(walk.parents):,} places in the mating pool."
    )


def _parent(walk: Walkthrough, index: int) -> str:
    draw, selection = walk.selection_draw, walk.algorithm.selection
    winner = int(walk.parents[index])
    who, joins = f"individual {winner + 1:,}", f"becomes parent {index + 1:,}"
    if isinstance(draw, Spins):
        spin, end = draw.spins[index], walk.shares[: winner + 1].sum()
        start, spin, end = apart(max(0, end - walk.shares[winner]), spin, end)
        how = f"Spin {index + 1:,} stops at {spin}"
        if walk.by_hand.draws:
            how = f"Draw {index + 1:,}, given by hand, is {spin}"
        elif isinstance(selection, StochasticUniversal):
            how = f"After the one spin, one of the {len(walk.parents):,} pointers is at {spin}"
        return f"{how}. That is in the slice of {who}, from {start} to {end}, so it {joins}."
    if isinstance(draw, Contests):
        rivals, score = draw.contestants[index], walk.merit
        tied = len(set(rivals[score[rivals] == score[winner]].tolist())) > 1
        why = "is the first drawn of the equal best" if tied else "is the best of them"
        why += " after sharing" if walk.algorithm.sharing else ""
        drawn = listed([f"{rival + 1:,}" for rival in rivals], "individuals")
        return (
            f"Drawn at random for tournament {index + 1:,}: {drawn}. {who.capitalize()} {why}, "
            f"with {number(walk.old.fitness[winner])}, and {joins}."
        )
    if isinstance(draw, Courtships):
        if not index % 2:
            rivals = listed([f"{rival + 1:,}" for rival in draw.contestants[2 * index]])
            return f"A duel between {rivals} is won by {who}, which {joins}."
        return (
            f"Three more duels give three suitors. The most like parent {index:,} is {who}, "
            f"which {joins}."
        )
    if isinstance(selection, Everyone):
        return f"Everyone breeds, in random order. It is the turn of {who}, which {joins}."
    if isinstance(selection, Truncation):
        return (
            f"Only the best {selection.breeders(walk.setup):,} may breed, with equal chances. "
            f"The draw falls on rank {draw.picks[index] + 1:,}, which is {who}, and it {joins}."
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
    parents, toss = f"parents {2 * pair + 1:,} and {2 * pair + 2:,}", walk.toss(pair)
    lead = f"As given by hand, {parents}"
    if isfinite(toss.coin):
        coin, chance = apart(toss.coin, toss.chance)
        whose = "this pair's chance of " if walk.algorithm.adapts else ""
        lead = (
            f"The coin is {coin}, {'' if toss.coin < toss.chance else 'not '}under {whose}{chance}"
        )
        if toss.coin < toss.chance and isfinite(toss.similarity):
            word = ("and", "under") if walk.are_crossed[pair] else ("but", "not under")
            similarity, threshold = apart(toss.similarity, toss.threshold, digits=2)
            lead += f", {word[0]} their similarity of {similarity} is {word[1]} {threshold}"
        lead += f", so {parents}"
    outcome = "are not crossed, and their children are copies."
    if walk.are_crossed[pair]:
        outcome = _crossed(walk, pair)
        own, mate = walk.pool.genes[2 * pair : 2 * pair + 2]
        if any(np.array_equal(walk.crossed.genes[2 * pair], each) for each in (own, mate)):
            outcome += " That makes nothing new."
    if 2 * pair + 1 == walk.setup.bred:
        outcome += " Only the first child is needed."
    return f"{lead} {outcome}"


def _crossed(walk: Walkthrough, pair: int) -> str:
    draw, cuts = walk.crossover_draw, walk.cuts(pair)
    if isinstance(draw, Spots):
        start, end, first, last = walk.graft(2 * pair)
        if start == end:
            return "are to be crossed, but the second has no subtree of that type that would fit."
        return f"swap subtrees, of {counted(int(end - start), 'node')} and of {last - first}."
    if isinstance(draw, Segments):
        by_order = isinstance(walk.algorithm.crossover, Order)
        rest = (
            "the rest in the mate's order"
            if by_order
            else "the rest in the mate's places, where it can"
        )
        kept = f"loci {cuts[0] + 1} to {cuts[1]}" if cuts[1] > cuts[0] + 1 else f"locus {cuts[1]}"
        return f"are crossed: each child keeps its parent's {kept}, and has {rest}."
    if isinstance(draw, Blends) and len(weights := draw.weights[pair]) == 1:
        return f"are blended: each child goes {weights[0]:.0%} of the way to the mate."
    if not isinstance(draw, Exchanges):
        return f"are crossed. {walk.algorithm.crossover.help()}"
    if cuts:
        pieces = "their tails" if len(cuts) == 1 else "every other piece"
        return f"are cut after {name_loci(cuts)}, and swap {pieces}."
    swapped = counted(int(np.bitwise_count(walk.swaps[2 * pair]).sum()), walk.setup.genome.noun)
    return f"are crossed: a further coin for each locus has them swap {swapped}."


def _crossing(walk: Walkthrough) -> str:
    if not walk.crossover_draw:
        return "There is no crossover, so each child starts as a copy of its parent."
    text = f"Crossed: {walk.are_crossed.sum():,} of {counted(walk.setup.pairs, 'pair')}."
    if walk.setup.problem.deviation:
        return f"{text} The children are shown without noise, since they are not yet measured."
    if (bred := walk.setup.bred) % 2:
        text += f" Child {bred + 1:,} is not needed, so its row is left out of both sides."
    return f"{text} {_trend(walk, walk.pool.first(bred), walk.crossed.first(bred))}"


def _changed(walk: Walkthrough, step: Step) -> str:
    changes, genome = walk.changes[step.phase], walk.setup.genome
    child = int(changes.who[step.at])
    changed = (np.flatnonzero(bits.unpack(changes.masks[child], genome.length)) + 1).tolist()
    loci = name_loci(changed)
    who = (
        f"Child {child + 1:,}"
        if child < walk.setup.bred
        else f"The kept parent in row {child + 1:,}"
    )
    what = (
        f"is {'flipped' if isinstance(walk.algorithm.mutation, Flipping) else 'changed'} at {loci}"
    )
    if step.phase == Phase.IMPROVE:
        what = f"is improved by {walk.algorithm.improvement.label.lower()}, at {loci}"
    elif walk.by_hand.flips:
        who = f"As given by hand, {who.lower()}"
    elif isinstance(walk.algorithm.mutation, Shuffle):
        label = walk.algorithm.mutation.label.lower()
        what = f"gets one {label}, from locus {changed[0]} to locus {changed[-1]}"
    elif walk.algorithm.mutation.measures:
        what = "is the worst, and is replaced"
    elif genome.encoding == "tree":
        what = _regrown(walk, child)
    moves = []
    if genome.names:
        before, after = (genome.decode(each.genes[child]) for each in changes[:2])
        farthest = np.argsort(-np.abs(after - before) / genome.extent, kind="stable")[:2]
        moves = [
            "{} jumps from {} to {}".format(genome.names[i], *apart(before[i], after[i], digits=4))
            for i in sorted(farthest)
            if before[i] != after[i]
        ]
    old, new = apart(changes.before.fitness[child], changes.after.fitness[child], digits=4)
    noise = ", noise included" if walk.setup.problem.deviation else ""
    verb = f"stays at {old}" if old == new else f"goes from {old} to {new}"
    moves.append(f"its {walk.setup.problem.measure} {verb}{noise}")
    return f"{who} {what}: {listed(moves)}."


def _regrown(walk: Walkthrough, child: int) -> str:
    (start, end, first, last), is_new = walk.regrowth(child)
    old, new = (counted(int(size), "node") for size in (end - start, last - first))
    if not is_new:
        return f"has a subtree of {new} hoisted into the place of the {old} around it"
    if end - start > 1 or last - first > 1:
        return f"loses a subtree of {old}, and grows one of {new}"
    words = walk.setup.genome.words
    before, after = (
        words(each.genes[child, start:end])[0] for each in (walk.crossed, walk.mutated)
    )
    return f'has "{before}" changed to "{after}"'


def _changing(walk: Walkthrough, phase: Phase) -> str:
    changes, setup, mutation = walk.changes[phase], walk.setup, walk.algorithm.mutation
    verb = "Mutated" if phase == Phase.MUTATE else "Improved"
    text = f"{verb}: {len(changes.who):,} of {setup.brood:,}."
    if phase == Phase.MUTATE and isinstance(mutation, Flipping) and not walk.algorithm.adapts:
        flips, length = int(np.bitwise_count(changes.masks).sum()), setup.genome.length
        expected = number(setup.brood * mutation.changes_per_child(length), 3)
        every = counted(setup.brood * length, "bit")
        text = f"Flipped: {flips:,} of {every}, against {expected} expected."
        if isinstance(mutation, CountedFlips):
            text = f"The count of {mutation.count(setup):,} flips changes {flips:,} of {every}."
    if setup.kept and phase == Phase.MUTATE:
        text += f" The last {counted(setup.kept, 'row')} came from the better half."
    if setup.problem.deviation:
        return f"{text} The children are then measured, with noise."
    return f"{text} {_trend(walk, changes.before, changes.after)}"


def _survival(walk: Walkthrough) -> str:
    before, after = (
        float(walk.setup.problem.fitness(each.score[walk.island].max()))
        for each in (walk.generation.previous, walk.generation.population)
    )
    text = f"{_rule(walk)} {_trend(walk, walk.old, walk.new)} The best {_change(before, after)}."
    if senders := [str(island + 1) for island in np.unique(walk.arrivals[walk.arrivals >= 0])]:
        where = f"island {senders[0]}" if len(senders) == 1 else "the other islands"
        text += f" Then migrants from {where} replace the worst."
    return text


def _rule(walk: Walkthrough) -> str:
    setup, old = walk.setup, int((walk.survivors < walk.setup.size).sum())
    young, elites = setup.size - old, counted(setup.elites, "elite")
    places = f"{counted(old, 'place')} to the old and {young:,} to the children."
    match walk.algorithm.survivors:
        case Distinct():
            return f"The best {setup.size:,} of all stay, with duplicates last: {places}"
        case Best():
            return f"Parents and children compete, and the best {setup.size:,} stay: {places}"
        case BestChildren():
            return f"The best {setup.size:,} of the {setup.brood:,} children replace all the old."
        case MostWins(opponents=opponents):
            return f"All meet {counted(opponents, 'opponent')}, and most wins give {places}"
        case Duel():
            return f"A child replaces its parent unless it is worse, which gives {places}"
        case RouletteSurvivors():
            spared = f"all but {elites}" if setup.elites else "the survivors"
            return f"A wheel shared by parents and children chooses {spared}. In all: {places}"
        case KeepHalf():
            return (
                f"The better half stays, {old:,} of them unchanged, and children replace the rest."
            )
        case SteadyState():
            return f"The worst {young:,} of the old generation must make way for the children."
    if old:
        return f"The children replace the old generation, except for its {elites}."
    return "The children replace the whole of the old generation."


def _trend(walk: Walkthrough, before: Group, after: Group) -> str:
    """Totals, as the textbooks have them, where the two groups can be compared so."""
    alike = len({np.count_nonzero(~np.isnan(group.fitness)) for group in (before, after)}) == 1
    name, measure = ("total", total) if alike else ("mean", mean)
    change = _change(measure(before.fitness), measure(after.fitness))
    return f"The {name} {walk.setup.problem.measure} {change}."


def _change(before: float, after: float) -> str:
    old, new = number(before), number(after)
    return f"stays at {old}" if old == new else f"goes from {old} to {new}"
