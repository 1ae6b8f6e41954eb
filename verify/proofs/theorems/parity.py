"""Theorem 8: q proposals of at most t clusters succeed on at most q·t²/4 of the parities.

While the user splits the largest cluster, the learner makes the same proposals whatever the
target is. The largest of t clusters has density α ≥ 1/t, so it is pure for at most t − 1
non-constant parities. That gives q(t − 1) in all, and t − 1 ≤ t²/4.

Construction: lowerbounds/parity.py
Claims: verify/claims/statements/parity.py
"""

from collections.abc import Sequence
from itertools import islice

from clusterproof.algorithms import Proposal, Split
from clusterproof.algorithms.classes.parities import parities
from clusterproof.algorithms.model import paper_user
from clusterproof.algorithms.partitions import all_partitions
from clusterproof.lowerbounds import parity
from clusterproof.lowerbounds.adversary import two_cluster_covers
from clusterproof.verify.core.budget import tick
from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.lemmas import sum_at_most, union_bound
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    both,
    choose,
    every,
    implies,
    negation,
    some,
)
from clusterproof.verify.proofs.symbols import Named, Sum, Symbols
from clusterproof.verify.proofs.theorem import Theorem, Untied
from clusterproof.verify.proofs.theorems.parity_counts import PARITIES_TRUSTED, Counting, Cube
from clusterproof.verify.proofs.tie import require


class Game:
    """Any learner, whose states are numbered, against the user who splits the largest cluster.

    In state s, cluster p has point x if `holds(x, p, s)`; clusters may overlap or be empty. The
    user picks cluster `largest(s)`, and its split takes the learner to `after_split(s)`.
    A proposal succeeds if that cluster is pure, as it is in a correct one.
    """

    def __init__(self, new: Symbols) -> None:
        self.q, self.t, start = new.constant("q"), new.constant("t"), new.constant("start")
        self.holds, self.largest = new.function("holds", 3, sort="Bool"), new.function("largest")
        after_split, otherwise = new.function("after_split"), new.function("otherwise", 2)
        self.cube = cube = Cube(new, lambda x, s: self.holds(x, self.largest(s), s))
        self.size = new.count("cluster_size", self.holds)

        def following(before: Function, i: Value, c: Value) -> Value:
            return choose(cube.is_pure(c, before(c)), otherwise(i, c), after_split(before(c)))

        # The state after i requests under parity c, and after i splits of the largest cluster.
        self.state = new.recursive("state", lambda c: start, following, arity=2)
        self.blind = new.recursive("blind", lambda: start, lambda before, _: after_split(before()))
        self.successes = new.count("successes", lambda c: both(c > 0, self.succeeds(c, self.q)))

    def succeeds(self, c: Value, proposals: Value) -> Value:
        return some(proposals, lambda i: self.cube.is_pure(c, self.state(i, c)))

    def covers(self, s: Value) -> Value:
        return every(self.cube.m, lambda x: some(self.t, lambda p: self.holds(x, p, s)))

    def picks_a_largest(self, s: Value) -> Value:
        m = self.cube.m
        return every(self.t, lambda p: self.size(m, p, s) <= self.size(m, self.largest(s), s))

    def premises(self) -> Named:
        """They are needed only of the proposals that follow splits of the largest cluster."""
        q, blind = self.q, self.blind
        return {
            "each of ⟦q⟧ proposals covers the points with at most ⟦t⟧ clusters": both(
                q >= 0, every(q, lambda i: self.covers(blind(i)))
            ),
            "the user picks a largest cluster": every(q, lambda i: self.picks_a_largest(blind(i))),
        }


def _argument(proof: Argument) -> None:
    game = Game(proof)
    cube, q, t, blind, i = game.cube, game.q, game.t, game.blind, proof.constant("i")
    m, successes = cube.m, game.successes(cube.m)
    counting = Counting(proof, cube)
    each = _one_proposal(proof, game, counting)
    blindly = _same_proposals(proof, game, counting.c, i)

    premises = [proof.premise(name, formula) for name, formula in game.premises().items()]
    proof.goal("at most ⟦q·t²/4⟧ parities succeed", 4 * successes <= q * t * t)
    proof.foil("at most ⟦q·t²/5⟧ do", 5 * successes <= q * t * t)

    exposed = proof.sum("exposed", lambda i: cube.non_constant(m, blind(i)))
    by_proposal = Sum(
        lambda c, i: cube.non_constant.term(c, blind(i)),
        lambda c, i: cube.non_constant(c, blind(i)),
    )
    union = proof.use(union_bound, n=m, k=q, union=game.successes, part=by_proposal, total=exposed)
    summed = proof.use(sum_at_most["Int"], n=q, total=exposed, most=t - 1)
    few = proof.step(
        "each proposal exposes at most ⟦t − 1⟧ parities",
        both(q >= 0, every(q, lambda i: exposed.term(i) <= t - 1)),
        by=[*premises, each.for_all(counting.s)],
        only=True,
    )
    is_cube = proof.instance("the cube has a point", counting.doubles, {"j": cube.n})
    covered = proof.step(
        "a parity that succeeds is exposed by one of them",
        successes <= exposed(q),
        by=[few, is_cube, union, blindly.for_all(counting.c)],
        only=True,
    )
    sharp = proof.step(
        "at most ⟦q(t − 1)⟧ parities succeed",
        both(q >= 0, successes <= q * (t - 1)),
        by=[few, summed, covered],
        only=True,
    )
    x = counting.x
    squares = proof.step("no square is negative", implies(q >= 0, q * x * x >= 0), only=True)
    square = proof.instance("⟦t − 1 ≤ t²/4⟧", squares, {"x": t - 2})
    proof.conclude(by=[sharp, square], only=True)


def _one_proposal(proof: Argument, game: Game, counting: Counting) -> Fact:
    cube, t, s, x = game.cube, game.t, counting.s, counting.x
    m, largest = cube.m, cube.size(cube.m, s)
    counted = counting.non_constant_count()
    same = proof.step(
        "the set is the cluster that the user picks",
        cube.size(x, s) == game.size(x, game.largest(s), s),
        by=[cube.size, game.size],
        induction=x,
        only=True,
    )
    sizes = proof.sum("sizes", lambda p, s: game.size(m, p, s)).at(s)
    clusters = Sum(lambda x, p: game.size.term(x, p, s), lambda x, p: game.size(x, p, s))
    points = Sum(lambda x: 1, lambda x: choose(x > 0, x, 0))
    is_proposal = both(game.covers(s), game.picks_a_largest(s))
    with proof.suppose("the user picks a largest of clusters that cover", is_proposal) as case:
        union = proof.use(union_bound, n=m, k=t, union=points, part=clusters, total=sizes)
        summed = proof.use(sum_at_most["Int"], n=t, total=sizes, most=largest)
        first = proof.step(
            "point 0 is in a cluster",
            implies(m >= 1, some(t, lambda p: game.holds(0, p, s))),
            by=[case],
            only=True,
        )
        large = proof.step(
            "that cluster has density at least ⟦1/t⟧",
            implies(m >= 1, m <= t * largest),
            by=[case, first, union, summed, same.for_all(x)],
            only=True,
        )
        return proof.step(
            "so it is pure for at most ⟦t − 1⟧ non-constant parities",
            cube.non_constant(m, s) <= t - 1,
            by=[counted, large],
            only=True,
        )


def _same_proposals(proof: Argument, game: Game, c: Value, i: Value) -> Fact:
    """A parity that succeeds does so on a proposal that does not depend on it."""

    def is_exposed(proposals: Value) -> Value:
        return some(proposals, lambda k: game.cube.is_pure(c, game.blind(k)))

    same = proof.step(
        "until a success, the learner cannot tell the parities apart",
        implies(negation(is_exposed(i)), game.state(i, c) == game.blind(i)),
        by=[game.state, game.blind],
        induction=i,
        only=True,
    )
    return proof.step(
        "so its first success is on a proposal that it would make under any",
        implies(game.succeeds(c, game.q), is_exposed(game.q)),
        by=[same.for_all(i)],
        only=True,
    )


def _tie(deep: bool) -> str:
    """Each learner here makes a fixed list of proposals."""
    step = 7 if deep else 67
    proposals = {
        2: [*two_cluster_covers(4), *all_partitions(4)],
        3: list(islice(all_partitions(8), 0, None, step)),
    }
    for n, listed in proposals.items():
        for first in range(len(listed)):
            tick()
            _compare(n, listed[first : first + 2])
    return (
        "The user's choice meets the premises, and the model has the same successes as the "
        f"paper's user, in {sum(map(len, proposals.values())):,} runs for ⟦n = 2⟧ and 3."
    )


def _compare(n: int, proposals: Sequence[Proposal]) -> None:
    requests = [parity.largest_cluster(proposal, lambda _: 1) for proposal in proposals]
    if not all(isinstance(request, Split) for request in requests):
        raise Untied(f"on {proposals} the user asks for {requests}")
    given = {"n": n, "q": len(proposals), "t": max(map(len, proposals)), "start": 0}
    learner = {
        "holds": lambda x, p, s: p < len(proposals[s]) and x in proposals[s][p],
        "largest": lambda s: requests[s].positions[0],
        "after_split": lambda s: s + 1,
        "otherwise": lambda i, c: i + 1,
    }
    game = Game(Symbols(given | learner))
    require(game.premises(), proposals)
    successes = sum(
        not all(paper_user(*turn, target) for turn in zip(requests, proposals, strict=True))
        for target in parities(n).targets
    )
    if game.successes(2**n) != successes:
        raise Untied(f"the proposals {proposals} succeed on {successes} parities")


THEOREM_8 = Theorem(
    "parity/theorem-8",
    _argument,
    statement="For all ⟦n⟧ and any learner, against the user who splits the largest cluster, ⟦q⟧ "
    "proposals of at most ⟦t⟧ clusters have a pure largest cluster under at most ⟦q·t²/4⟧ of the "
    "non-constant parities on ⟦{0,1}^n⟧.",
    small=[{"n": 2, "q": 1, "t": 2}],
    tie=_tie,
    trusted=(
        "That success is read broadly, as a pure largest cluster, which a correct proposal has.",
        *PARITIES_TRUSTED,
    ),
)
