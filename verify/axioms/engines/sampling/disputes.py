"""Sampling where symbols and numbers have disagreed. The usual causes are ties and scales."""

from collections.abc import Iterable, Iterator
from math import comb
from random import Random

from clusterproof.algorithms import Axiom
from clusterproof.verify.axioms.domains import Array, in_domain
from clusterproof.verify.axioms.draws import symmetric
from clusterproof.verify.axioms.engines.sampling.far_scales import FarSampler
from clusterproof.verify.axioms.engines.sampling.sampler import Sampler
from clusterproof.verify.axioms.forms.guesses import tying
from clusterproof.verify.axioms.judging import judge
from clusterproof.verify.axioms.trials import Response, staying

_TIED, _ROUNDS = 24, 6


def follow_up(
    sampler: Sampler, axiom: Axiom, disputed: Iterable[Array], n: int
) -> Iterator[Response]:
    """Changes to and from the disputed matrices of n points, and then to others with many ties."""
    random, domain = Random(sampler.seed), sampler.subject.domain
    for x in disputed:
        distinct = domain == "nonnegative" or not sampler.subject.form.coincide(x)
        if len(x) == n and distinct and in_domain(x, domain):
            # The odd input may be where a change starts, or where it ends.
            yield from sampler.responses(axiom, [x] * _ROUNDS, ties=True)
            starts = (y for _ in range(_ROUNDS) for y in tying(x, random))
            trials = (staying(y, x, sampler.subject.k) for y in starts)
            yield from filter(None, (judge(sampler.subject, axiom, trial) for trial in trials))
            yield from FarSampler(sampler).responses(axiom, [x])
    tied = (symmetric(n, random.choices((1, 2, 3), k=comb(n, 2))) for _ in range(_TIED))
    inside = (x for x in tied if in_domain(x, domain))
    yield from sampler.responses(axiom, inside, ties=True)
