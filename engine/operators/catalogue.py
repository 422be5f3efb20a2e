"""Every crossover and mutation, by the name that settings use."""

from engine.operators import blends, crossover, grafts, mutation, nudges, renewal, shuffles
from engine.parameters import by_kind

CROSSOVERS = by_kind(
    *(crossover.OnePoint, crossover.NPoint, crossover.Uniform),
    *(blends.Arithmetic, blends.Blend, blends.Line, blends.SimulatedBinary),
    *(shuffles.Order, shuffles.PartiallyMapped, shuffles.Cycle, shuffles.Edge),
    grafts.SubtreeCrossover,
    crossover.NoCrossover,
)
MUTATIONS = by_kind(
    *(mutation.BitFlip, mutation.KBits, mutation.CountedFlips),
    *(nudges.Redraw, nudges.Gaussian, nudges.Shrinking, nudges.Multiscale, nudges.Polynomial),
    *(nudges.SelfAdaptive, nudges.OneGene, nudges.OneStep),
    *(nudges.Reset, nudges.Creep, nudges.OneReset),
    *(shuffles.Swap, shuffles.Insert, shuffles.Inversion, shuffles.Scramble),
    *(grafts.MixedMutation, grafts.SubtreeMutation, grafts.PointMutation, grafts.HoistMutation),
    *(renewal.Renew, renewal.ReplaceWorst, renewal.TowardGoal),
)
