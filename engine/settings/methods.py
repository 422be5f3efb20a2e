"""The named methods. Each is only a way to fill the slots of the one loop."""

from dataclasses import dataclass, field
from typing import Any

_ANY = ("binary", "real", "integer", "permutation", "tree")

# The plain GA's operators for each encoding.
_USUAL = {
    "binary": {"crossover": "one-point", "mutation": "bit-flip"},
    "real": {"crossover": "sbx", "mutation": "polynomial"},
    "integer": {"crossover": "one-point", "mutation": "reset"},
    "permutation": {"crossover": "order", "mutation": "inversion"},
    "tree": {"crossover": "subtree", "mutation": "mixed"},
}
# A single change, for a child that is picked to mutate.
_ONE_CHANGE = {
    "binary": {"mutation": {"kind": "k-bits", "probability": 1}},
    "real": {"mutation": {"kind": "one-gene", "probability": 1}},
    "integer": {"mutation": {"kind": "one-reset", "probability": 1}},
    "permutation": {"mutation": {"kind": "inversion", "probability": 1}},
    "tree": {"mutation": {"kind": "mixed", "probability": 1}},
}
_TDR = {
    "population": 50,
    "selection": "everyone",
    "crossover": {"kind": "one-point", "probability": 1},
    "mutation": "replace-worst",
    "survivors": "best",
}
_ES = {
    "population": 15,
    "selection": "random",
    "crossover": {"kind": "uniform", "probability": 1},
    "mutation": "self-adaptive",
}


@dataclass(frozen=True)
class Method:
    label: str
    about: str
    slots: dict[str, Any] = field(default_factory=dict)
    encodings: tuple[str, ...] = _ANY
    by_encoding: dict[str, Any] = field(default_factory=dict)  # slots that differ
    generations: int = 100

    def help(self) -> str:
        return self.about

    def algorithm(self, encoding: str) -> dict[str, Any]:
        return _USUAL[encoding] | self.slots | self.by_encoding.get(encoding, {})


METHODS = {
    "ga": Method(
        "Plain GA", "Tournaments of 3, the encoding's usual crossover and mutation, and one elite."
    ),
    "haupt": Method(
        "Haupt's GA",
        "The better half stays and breeds by rank; all but the best then share a count of flips.",
        {
            "population": 8,
            "selection": "better-half",
            "crossover": {"kind": "one-point", "probability": 1},
            "mutation": "counted",
            "survivors": "keep-half",
        },
        ("binary",),
    ),
    "adaptive": Method(
        "Adaptive GA",
        "Similar parents mate, and for the fit, crossover falls and mutation rises with time. "
        "The limits and the way of mating are reconstructed.",
        {"selection": "similar", "rates": "linear"},
        by_encoding=_ONE_CHANGE,
    ),
    "srinivas-patnaik": Method(
        "Srinivas-Patnaik",
        "The fitter an individual is than the mean, the less it is crossed and mutated.",
        {"selection": "similar", "rates": "srinivas-patnaik"},
        by_encoding=_ONE_CHANGE,
    ),
    "running-paper": Method(
        "The running paper's GA",
        "A roulette by one over the squared error, an elite, one cut, one gene redrawn, and the "
        "adaptive GA's rates. Its sizes and weights are reconstructed.",
        {
            "population": 50,
            "selection": {"kind": "roulette", "scaling": "inverse-square"},
            "crossover": "one-point",
            "rates": "linear",
        },
        ("real",),
        _ONE_CHANGE,
        generations=200,
    ),
    "scaga": Method(
        "SCAGA",
        "An even start, rates that fade by a sine, and no crossing of pairs that are too alike. "
        "Largely reconstructed: its paper gives only an outline.",
        {
            "start": "even",
            "selection": {"kind": "roulette", "scaling": "lifted"},
            "crossover": "one-point",
            "rates": "sine",
        },
        ("binary", "real", "integer"),
    ),
    "sgpga": Method(
        "Islands (SGPGA)",
        "The population is split into small ones that run side by side. Their number and the "
        "migration between them are reconstructed.",
        {"population": 60, "islands": "ring"},
    ),
    "sharing": Method(
        "Fitness sharing",
        "Neighbours share their fitness, so that the population holds several peaks at once.",
        {"selection": "stochastic-universal", "sharing": 0.1},
        by_encoding={
            "binary": {"crossover": {"kind": "one-point", "probability": 0.3}},
            "real": {"mutation": {"kind": "polynomial", "rate": 0.1}},
        },
    ),
    "es": Method(
        "(μ, λ) ES",
        "An evolution strategy: step sizes evolve too, and only the best children survive.",
        _ES | {"survivors": "best-children"},
        ("real",),
    ),
    "es-plus": Method(
        "(μ + λ) ES",
        "An evolution strategy in which the parents compete with their children.",
        _ES | {"survivors": {"kind": "best", "children": 105}},
        ("real",),
    ),
    "ep": Method(
        "EP",
        "Evolutionary programming: no crossover, one self-adapting child each, and a tournament "
        "of all for survival.",
        {
            "selection": "everyone",
            "crossover": "none",
            "mutation": "self-adaptive",
            "survivors": "most-wins",
        },
        ("real",),
    ),
    "tdr": Method(
        "TDR",
        "Random pairs, a newcomer for the worst child, and the best of all survive. As its slides "
        "state it, with the gaps reconstructed; it stalls.",
        _TDR,
        ("binary", "real", "integer"),
        generations=940,
    ),
    "tdr-variant": Method(
        "TDR, knowing the goal",
        "Our variant, which gives a log like the slides' by moving the best toward the known goal.",
        _TDR | {"mutation": "toward-goal"},
        ("real",),
        generations=940,
    ),
    "gp": Method(
        "GP",
        "Genetic programming: many trees swap and regrow subtrees, and the best ever seen is the "
        "result.",
        {
            "population": 500,
            "selection": {"kind": "tournament", "size": 5},
            "mutation": {"kind": "mixed", "probability": 0.3},
        },
        ("tree",),
    ),
    "hill-climbing": Method(
        "Hill climbing",
        "A baseline: make one small change, and keep it unless it is worse. Each individual "
        "climbs alone.",
        {"population": 1, "selection": "everyone", "crossover": "none", "survivors": "duel"},
        by_encoding=_ONE_CHANGE
        | {"real": {"mutation": {"kind": "one-step", "step": 0.02, "probability": 1}}},
        generations=10_000,
    ),
    "random-search": Method(
        "Random search",
        "A baseline: every child is random, and the best so far is kept.",
        {"selection": "everyone", "crossover": "none", "mutation": "renew"},
    ),
}
