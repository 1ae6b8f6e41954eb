"""Theorem 9: with targets of at most two clusters, some request keeps a sixth of them.

Of three clusters, a target has one impure or two on one side, so it allows one of six requests. A
proposal of fewer clusters offers at most three, and only the target that it equals allows none.
So n ≥ 2 targets leave n/6 or (n − 1)/3 to the best request, and that is n/6 or more.

Construction: lowerbounds/version_space.py
Claims: verify/claims/statements/version_space.py
"""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import combinations, product, starmap

from clusterproof.algorithms import Partition, Proposal
from clusterproof.algorithms.partitions import all_partitions
from clusterproof.algorithms.version_space import Purity
from clusterproof.lowerbounds.adversary import respond, two_cluster_covers
from clusterproof.lowerbounds.version_space import one_sixth
from clusterproof.verify.core.budget import tick
from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.lemmas.counting import (
    count_at_most_one,
    count_is_positive,
    union_of_small_sets,
)
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    choose,
    either,
    every,
    implies,
    negation,
    real,
    some,
)
from clusterproof.verify.proofs.symbols import Named, Symbols
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem, Untied
from clusterproof.verify.proofs.tie import require
from clusterproof.verify.proofs.version_spaces import (
    ADVERSARY_TRUSTED,
    ANY_LEARNER_TRUSTED,
    VersionSpaces,
    class_of,
    counted,
    is_pure,
)

_SIX = (0, 0), (1, 1), (0, 1), (2, 2), (0, 2), (1, 2)
"""The requests on three clusters. The first three are those on two."""


class OneSixth:
    """Any proposals, without their empty clusters, and the requests of Theorem 9's user."""

    def __init__(self, new: Symbols) -> None:
        self.n, self.m, self.rounds = map(new.constant, ("n", "m", "rounds"))
        self.label, self.clusters = new.function("label", 2), new.function("clusters")
        holds = self.holds = new.function("holds", 3, sort="Bool")
        self.together = new.define("together", lambda t, x, y: self.label(t, x) == self.label(t, y))
        self.differ = new.define("differ", self._differ)
        self.is_a_cover = new.define("is_a_cover", self._is_a_cover)
        self.pure = new.define(
            "pure",
            lambda t, r, p, q: is_pure(
                self.m, partial(self.label, t), lambda x: either(holds(r, p, x), holds(r, q, x))
            ),
        )
        run = VersionSpaces(new, self.n, self.pure, new.function("first"), new.function("second"))
        self.run = run
        self.keeps = new.count(
            "keeps", lambda t, r, p, q: both(run.remains(r, t), run.allows(t, r, p, q))
        )

    def premises(self) -> Named:
        n, m, label = self.n, self.m, self.label

        return {
            "each target has at most two clusters": every(n, m, lambda t, x: below(label(t, x), 2)),
            "the targets differ": every(n, n, lambda t, u: implies(t < u, self.differ(t, u))),
            "each proposal is a cover by non-empty clusters": every(self.rounds, self.is_a_cover),
            "each request keeps the most of those on the first three clusters": every(
                self.rounds, self.keeps_the_most
            ),
        }

    def _differ(self, t: Value, u: Value) -> Value:
        return some(self.m, self.m, lambda x, y: self.together(t, x, y) != self.together(u, x, y))

    def _is_a_cover(self, r: Value) -> Value:
        m, clusters, holds = self.m, self.clusters(r), self.holds
        return both(
            clusters >= 1,
            every(m, lambda x: some(clusters, lambda p: holds(r, p, x))),
            every(clusters, lambda p: some(m, lambda x: holds(r, p, x))),
        )

    def keeps_the_most(self, r: Value) -> Value:
        first, second, clusters = self.run.first(r), self.run.second(r), self.clusters(r)
        most = self.keeps(self.n, r, first, second)
        rivals = (implies(q < clusters, self.keeps(self.n, r, p, q) <= most) for p, q in _SIX)
        return both(below(first, second + 1), second < 3, second < clusters, *rivals)


def _argument(proof: Argument) -> None:
    game = OneSixth(proof)
    n, rounds, run, r = game.n, game.rounds, game.run, proof.constant("r")
    step = partial(proof.step, only=True)
    power = proof.recursive("power", lambda: 1, lambda before, j: 6 * before())
    premises = [proof.premise(*each) for each in game.premises().items()]

    def keeps_a_sixth(r: Value) -> Value:
        return implies(run.size(r) >= 2, 6 * run.size(r + 1) >= run.size(r))

    many = both(rounds >= 1, n > power(rounds - 1))
    proof.goal(
        "each request keeps a sixth of two or more targets, so if ⟦n > 6^(rounds − 1)⟧, then "
        "some target allows them all",
        both(every(rounds, keeps_a_sixth), implies(many, run.is_legal_up_to(rounds))),
    )
    proof.foil("a request keeps a sixth of one target", 6 * run.size(1) >= run.size(0))
    proof.foil("it keeps half", implies(run.size(0) >= 2, 2 * run.size(1) >= run.size(0)))

    with proof.suppose("r is a round", below(r, rounds)) as in_range:
        known = _one_round(proof, game, r, premises, in_range)
        sixth = step("the request keeps a sixth", keeps_a_sixth(r), by=known)
    positive = step("powers are positive", power(r) >= 1, by=[power], induction=r)
    ahead = step(
        "enough targets are left for the rounds to come",
        implies(both(many, below(r, rounds)), run.size(r) > power(rounds - 1 - r)),
        by=[
            run.starts_full(proof),
            proof.instance("so did the one before", sixth, {"r": r - 1}),
            proof.instance("so is this one", positive, {"r": rounds - 1 - r}),
            step(
                "the next power",
                implies(r < rounds, power(rounds - r) == 6 * power(rounds - 1 - r)),
                by=[power],
            ),
        ],
        induction=r,
    )
    lasts = step(
        "a target is left at the end",
        implies(many, run.is_legal_up_to(rounds)),
        by=[
            proof.instance("so they are for the last", ahead, {"r": rounds - 1}),
            proof.instance("so does the last request", sixth, {"r": rounds - 1}),
            proof.instance("so is the first", positive, {"r": 0}),
            run.is_legal_if_not_empty(proof, rounds),
        ],
    )
    proof.conclude(by=[sixth.for_all(r), lasts], only=True)


def _one_round(
    proof: Argument, game: OneSixth, r: Value, premises: Sequence[Fact], in_range: Fact
) -> list[Fact]:
    two_sided, distinct, covers, best = premises
    n, m, run, clusters, holds = game.n, game.m, game.run, game.clusters(r), game.holds
    t, u, x, y, j = map(proof.constant, "tuxyj")
    step = partial(proof.step, only=True)

    first, second = (proof.define(f"request.{end}", _listed(end)) for end in range(2))
    offered = proof.define("offered", lambda: choose(clusters >= 3, 6, choose(clusters == 2, 3, 1)))

    def asks(t: Value) -> Value:
        return either(
            *(both(i < offered(), run.allows(t, r, first(i), second(i))) for i in range(6))
        )

    cover = step("the proposal is a cover", game.is_a_cover(r), by=[covers, in_range])
    definitions = offered, first, second, game.pure
    with proof.suppose("target t allows none", both(below(t, n), negation(asks(t)))) as silent:
        few = step(
            "there are at most two clusters",
            clusters <= 2,
            by=[silent, two_sided, _has_points(proof, game, r, cover), *definitions],
        )
        with proof.suppose("x and y are points", both(below(x, m), below(y, m))) as points:
            held = (either(holds(r, 0, z), both(clusters == 2, holds(r, 1, z))) for z in (x, y))
            covered = step(
                "they are in those",
                both(clusters >= 1, *held),
                by=[few, cover, game.is_a_cover, points],
            )
            equal = step(
                "the target is the proposal",
                game.together(t, x, y) == (holds(r, 0, x) == holds(r, 0, y)),
                by=[silent, few, covered, points, *definitions, game.together],
            )
    accepting = proof.count("accepting", lambda t: negation(asks(t)))
    twice = both(below(t, u), u < n, negation(asks(t)), negation(asks(u)))
    with proof.suppose("nor does another, u", twice) as case:
        differ = step("they differ", game.differ(t, u), by=[distinct, case])
        other = proof.instance("so is u", equal, {"t": u})
        unique = step(
            "that cannot be",
            False,
            by=[case, differ, game.differ, equal.for_all(x, y), other.for_all(x, y)],
        )
    rare = step(
        "so there is at most one, and none if there are three clusters",
        accepting(n) <= choose(clusters >= 3, 0, 1),
        by=[unique.for_all(t, u), few.for_all(t), proof.use(count_at_most_one, total=accepting)],
    )

    asking = proof.count("asking", lambda t: both(run.remains(r, t), asks(t)))
    kept, after = game.keeps.at(r, run.first(r), run.second(r)), run.space.at(r + 1)
    by_request = proof.count(
        "by_request", lambda t, j: both(run.remains(r, t), run.allows(t, r, first(j), second(j)))
    )
    rival = game.keeps.at(r, first(j), second(j))
    listed = counted(proof, "request j keeps its targets", n, by_request.at(j), rival)
    small = step(
        "it keeps no more than the request made",
        implies(below(j, offered()), by_request(n, j) <= kept(n)),
        by=[listed, best, in_range, offered, first, second],
    )
    union = proof.use(
        union_of_small_sets, k=offered(), union=asking, part=by_request, most=real(kept(n))
    )
    shared = step(
        "they share the other targets",
        implies(n >= 0, asking(n) <= choose(clusters >= 3, 6, 3) * kept(n)),
        by=[small.for_all(j), union, offered, proof.use(count_is_positive, total=kept)],
    )
    return [
        rare,
        shared,
        counted(proof, "a target allows one or none", n, run.space.at(r), asking, accepting),
        counted(proof, "those kept remain", n, kept, after, by=[run.remains, in_range]),
        run.is_legal_if_not_empty(proof, r),
    ]


def _has_points(proof: Argument, game: OneSixth, r: Value, cover: Fact) -> Fact:
    held = (some(game.m, partial(game.holds, r, p)) for p in range(3))
    three = implies(game.clusters(r) >= 3, both(*held))
    return proof.step(
        "each of three clusters has a point", three, by=[cover, game.is_a_cover], only=True
    )


def _listed(end: int) -> Function:
    """One of the two clusters that request j of the six names."""

    def cluster(j: Value) -> Value:
        return reduce(lambda rest, i: choose(j == i, _SIX[i][end], rest), range(6), 0)

    return cluster


def _tie(deep: bool) -> str:
    three, four = (list(all_partitions(m, range(1, 3))) for m in (3, 4))
    classes = (targets for n in (2, 3) for targets in combinations(three, n))
    cases: list[tuple[Sequence[Partition], Proposal]] = [
        *product(classes, all_partitions(3)),
        *product([three], two_cluster_covers(3)),
        *product([four], [*all_partitions(4), *(two_cluster_covers(4) if deep else ())]),
        (four, ((0,), (), (1, 2), (0, 1), (3,))),
        # Here the split of the third cluster keeps more than any other request.
        ([((0, 2), (1, 3)), ((0, 3), (1, 2)), ((0, 1), (2, 3))], ((0,), (1,), (2, 3))),
    ]
    rounds = sum(starmap(_compare, cases))
    return (
        f"The adversary meets the premises, and keeps the model's targets, in {rounds:,} rounds on "
        "3 and 4 points, with partitions and overlapping clusters as proposals."
    )


def _compare(targets: Sequence[Partition], proposal: Proposal) -> int:
    """Put the proposal to the adversary, and again if that leaves two targets."""
    tick()
    purity, occupied = Purity(targets), [p for p, cluster in enumerate(proposal) if cluster]
    spaces, requests = [purity.everything], list[list[int]]()
    while len(requests) < 2 and spaces[-1].bit_count() >= 2:
        if (move := respond(one_sixth, proposal, purity, spaces[-1])) is None:
            raise Untied(f"the adversary makes no request on {proposal}")
        requests.append([occupied.index(p) for p in move[0].positions])
        spaces.append(move[1])
    given = {
        "rounds": len(requests),
        "clusters": lambda r: len(occupied),
        "holds": lambda r, p, x: p < len(occupied) and x in proposal[occupied[p]],
        "first": lambda r: requests[r][0],
        "second": lambda r: requests[r][-1],
    }
    game = OneSixth(Symbols(class_of(targets) | given))
    require(game.premises(), proposal)
    for r, space in enumerate(spaces):
        game.run.compare(r, space, [proposal] * r)
    return len(requests)


THEOREM_9 = Theorem(
    "version-space/theorem-9",
    _argument,
    statement="For any ⟦n⟧ targets of at most two clusters and any proposals, overlapping or not, "
    "the best request on the first three clusters keeps a sixth of two or more targets. So some "
    "target brings ⟦log₆(n)⟧ requests or more.",
    small=[
        {"n": n, "m": m, "rounds": 1, "r": 0, "clusters": partial(lambda size, r: size, size)}
        for n, m, size in [(1, 1, 1), (3, 3, 3), (2, 2, 1)]
    ],
    tie=_tie,
    trusted=(
        "That the goal's ⟦n > 6^(rounds − 1)⟧, on ⟦n⟧ targets, holds at ⟦rounds = ⌈log₆(n)⌉⟧.",
        ANY_LEARNER_TRUSTED,
        ADVERSARY_TRUSTED,
        SOLVERS_TRUSTED,
    ),
)
