"""On m ≥ 3 points with at most two intervals, the best learner takes ⌈log₃(m − 1)⌉ requests.

From any state, a learner finishes within b requests on at most 3^b of the m − 1 cuts. And each
request to `ternary-intervals` leaves at most a third of its candidates, rounded up.
docs/ternary.md has both arguments in words.

Target c has the points below c in its first interval. It is a cut if 0 < c < m, and c = m is the
single interval. Counts start at 0, so target c has the index i = c − 1.

Learner: algorithms/learners/ternary.py
Claims: verify/claims/statements/optimal_intervals.py
"""

from collections.abc import Sequence
from functools import partial
from itertools import combinations_with_replacement, product

from clusterproof.algorithms import Partition, Proposal
from clusterproof.algorithms.classes.intervals import intervals
from clusterproof.algorithms.learners.ternary import Candidates, TernaryIntervals
from clusterproof.algorithms.model import all_requests, legal_requests
from clusterproof.algorithms.partitions import all_partitions, from_labels, labels_of, members
from clusterproof.verify.core.budget import tick
from clusterproof.verify.proofs.argument import Argument, Fact, Reason
from clusterproof.verify.proofs.lemmas import sum_at_least, sum_at_most
from clusterproof.verify.proofs.lemmas.ranges import count_passes, range_at_most_sum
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
    some,
)
from clusterproof.verify.proofs.symbols import Symbols
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem, Untied
from clusterproof.verify.proofs.tie import MODEL_TRUSTED

Pair = tuple[Value, Value]


class Game:
    """A learner whose clusters cover m points, against the paper's user.

    A state is some integers. In it, point x is in the cluster at position `at(x, *state)`, and in
    each other at a position p with `also(p, x, *state)`. A request names positions p and q: it is a
    split if they are equal, and else a merge, in either order. It takes the learner to the state
    `after(p, q, *state)`.

    The user names only positions that `at` gives. In a partition those are all, and where clusters
    overlap, a user with fewer requests makes the lower bound stronger.
    """

    def __init__(
        self,
        new: Symbols,
        name: str,
        at: Function,
        after: Function,
        start: Sequence[Value],
        also: Function = lambda *_: False,
    ) -> None:
        self.m, self.at, self.after, self.start = new.constant("m"), at, after, start
        self.also = also
        # Whether target i allows the request that names the clusters of points x and y.
        self.allows = new.define(f"{name}.allows", self._allows, arity=3 + len(start))
        # Whether under target i the user can make b requests in a row: `lasts(b, i, *state)`.
        self.lasts = new.recursive(
            f"{name}.lasts",
            lambda *_: True,
            lambda before, _, i, *state: self.has_request(before, i, *state),
            arity=2 + len(start),
            sort="Bool",
        )

    def following(self, x: Value, y: Value, *state: Value) -> Sequence[Value]:
        following: Sequence[Value] = self.after(self.at(x, *state), self.at(y, *state), *state)
        return following

    def has_request(self, then: Function, i: Value, *state: Value) -> Value:
        """Whether target i allows a request after which `then(i, *state)` holds."""

        def serves(x: Value, y: Value) -> Value:
            return both(self.allows(i, x, y, *state), then(i, *self.following(x, y, *state)))

        return some(self.m, self.m, serves)

    def is_with(self, z: Value, x: Value, *state: Value) -> Value:
        """Whether z is in the cluster of x."""
        p = self.at(x, *state)
        return either(self.at(z, *state) == p, self.also(p, z, *state))

    def is_beside(self, z: Value, i: Value, x: Value, y: Value, *state: Value) -> Value:
        """Whether z, if it is in the cluster of x or of y, is in the same interval as x."""
        is_named = either(self.is_with(z, x, *state), self.is_with(z, y, *state))
        return implies(is_named, (z <= i) == (x <= i))

    def _allows(self, i: Value, x: Value, y: Value, *state: Value) -> Value:
        is_merge = self.at(x, *state) != self.at(y, *state)
        return is_merge == every(self.m, lambda z: self.is_beside(z, i, x, y, *state))


def any_learner(new: Symbols) -> Game:
    """Its states are numbered. Nothing is asked of its updates, and its clusters may overlap."""
    at, also = new.function("at", 2), new.function("also", 3, sort="Bool")
    update, start = new.function("update", 3), new.constant("start")
    return Game(new, "any", at, lambda p, q, s: [update(p, q, s)], [start], also)


class Ternary(Game):
    """`ternary-intervals`. Its state is two numbers: the candidates are the cuts low ≤ c < high."""

    def __init__(self, new: Symbols) -> None:
        m = new.constant("m")

        def third(low: Value, high: Value) -> Value:
            return (high - low + 2) // 3

        def left(low: Value, high: Value) -> Value:
            few = choose(high > low, (low + high) // 2, m)
            return choose(high - low <= 3, few, low + third(low, high) - 1)

        def right(low: Value, high: Value) -> Value:
            return choose(high - low <= 3, m, high - third(low, high))

        def at(x: Value, low: Value, high: Value) -> Value:
            return choose(x < self.left(low, high), 0, choose(x < self.right(low, high), 1, 2))

        # Where the second and the third cluster begin, or m if there is none.
        self.left, self.right = new.define("left", left), new.define("right", right)
        self.next_ends = [
            new.define(name, partial(self._next_end, end), arity=4)
            for end, name in enumerate(("next_low", "next_high"))
        ]

        def after(*move: Value) -> list[Value]:
            return [end(*move) for end in self.next_ends]

        super().__init__(new, "ternary", new.define("ternary.at", at), after, [1, m])

    def _next_end(self, end: int, p: Value, q: Value, low: Value, high: Value) -> Value:
        left, right, has_three = self.left(low, high), self.right(low, high), high - low > 3
        moves = [
            (both(p == 0, q == 0), low, choose(high > low, left, high)),
            (both(p == 1, q == 1), left + 1, choose(has_three, right, high)),
            (both(p == 2, q == 2), right + 1, high),
            (both(has_three, p + q == 1), right, high),
            (both(has_three, p + q == 3), low, left + 1),
        ]
        value = low  # any other merge leaves no candidate
        for is_made, *ends in reversed(moves):
            value = choose(is_made, ends[end], value)
        return value


def _argument(proof: Argument) -> None:
    rival, ternary = any_learner(proof), Ternary(proof)
    m, L, b = rival.m, proof.constant("L"), proof.constant("b")
    power = proof.recursive("power", lambda: 1, lambda before, _: 3 * before())
    triples = proof.step(
        "each request more triples the power",
        both(
            power(b - 1) >= 1,
            power(b - 2) >= 1,
            *(power(n) == choose(n > 0, 3 * power(n - 1), 1) for n in (b, b - 1)),
        ),
        by=[power],
        induction=b,
        only=True,
    )
    lower = _LowerBound(proof, rival).some_cut_lasts(power, triples)
    upper = _upper_bound(proof, ternary, power, triples)

    def forces(game: Game, requests: Value) -> Value:
        return some(m, lambda i: game.lasts(requests, i, *game.start))

    sizes = proof.premise(
        "⟦m ≥ 3⟧ and ⟦3^(L − 1) < m − 1 ≤ 3^L⟧",
        both(m >= 3, power(L - 1) < m - 1, m - 1 <= power(L)),
    )
    proof.goal(
        "any learner can be made to take ⟦L⟧ requests, and ternary-intervals no more",
        both(forces(rival, L), negation(forces(ternary, L + 1))),
    )
    proof.foil("any learner can be made to take ⟦L + 1⟧", forces(rival, L + 1))
    proof.foil("ternary-intervals takes fewer than ⟦L⟧", negation(forces(ternary, L)))
    positive = proof.step("⟦L ≥ 1⟧", L >= 1, by=[sizes, power], only=True)
    first = {"b": L, "low": 1, "high": m}
    at_the_start = [
        proof.instance("so one does from the start", lower, {"b": L, "s": rival.start[0]}),
        proof.instance("so it does from the start", upper, first).for_all(proof.constant("i")),
    ]
    proof.conclude(by=[sizes, positive, *at_the_start], only=True)


class _LowerBound:
    """A cut is quick, for b and a state, if the user cannot make b requests from there."""

    def __init__(self, proof: Argument, game: Game) -> None:
        self.proof, self.game, self.cuts = proof, game, game.m - 1
        self.b, self.s, self.q = map(proof.constant, "bsq")
        self.x, self.y = map(proof.constant, "xy")
        self.quick = proof.count("quick", lambda i, b, s: negation(game.lasts(b, i, s)))
        # The quick cuts after the request that points x and y name.
        self.quick_after = proof.define(
            "quick_after",
            lambda x, y, b, s: self.quick(self.cuts, b - 1, *game.following(x, y, s)),
        )

    def some_cut_lasts(self, power: Function, triples: Fact) -> Fact:
        proof, game, quick, cuts = self.proof, self.game, self.quick, self.cuts
        m, b, s = game.m, self.b, self.s
        most = proof.define("most", lambda b: choose(b > 0, power(b - 1), 0))

        worst, each = self._worst_request(most)
        step = proof.instance(
            "take q as the most that a request can leave", self._one_request(), {"q": most(b - 1)}
        )
        none = proof.use(sum_at_most["Int"], n=cuts, total=quick.at(b, s), most=0)
        base = proof.step(
            "no cut takes fewer than 0 requests",
            implies(both(m >= 1, b <= 0), quick(cuts, b, s) <= 0),
            by=[none, game.lasts],
            only=True,
        )
        grows = proof.step(
            "the most that are quick is 0, 1, 3, 9, …",
            implies(b > 0, both(most(b - 1) >= 0, _from_thirds(most(b - 1)) == most(b))),
            by=[most, triples],
            only=True,
        )
        few = proof.step(
            "at most ⟦3^(b − 1)⟧ cuts take fewer than ⟦b⟧ requests",
            implies(m >= 1, quick(cuts, b, s) <= most(b)),
            by=[base, each, step, grows, most],
            induction=b,
            smaller=[{"b": b - 1, "s": worst}],
            only=True,
        )
        all_quick = proof.use(sum_at_least["Int"], n=cuts, total=quick.at(b, s), least=1)
        return proof.step(
            "among more cuts than that, one takes ⟦b⟧ requests",
            implies(
                both(b > 0, m >= 1, power(b - 1) < cuts),
                some(cuts, lambda i: game.lasts(b, i, s)),
            ),
            by=[few, all_quick, most],
            only=True,
        )

    def _worst_request(self, most: Function) -> tuple[Value, Fact]:
        """The state after a request that leaves too many quick cuts, if any does. The induction is
        needed only there."""
        proof, game, m, b, s = self.proof, self.game, self.game.m, self.b, self.s

        def too_many(y: Value, x: Value, b: Value, s: Value) -> Value:
            return self.quick_after(x, y, b, s) > most(b - 1)

        second, has_second = proof.witness("second", m, too_many)
        first, has_first = proof.witness(
            "first", m, lambda x, b, s: too_many(second(x, b, s), x, b, s)
        )
        x, y = first(b, s), second(first(b, s), b, s)
        found = proof.step(
            "if any request leaves too many quick cuts, the chosen one does",
            implies(
                both(below(self.x, m), below(self.y, m), too_many(self.y, self.x, b, s)),
                too_many(y, x, b, s),
            ),
            by=[has_first, has_second],
            only=True,
        )
        (worst,) = game.following(x, y, s)
        return worst, proof.step(
            "so if it leaves few, each does",
            implies(
                self.quick(self.cuts, b - 1, worst) <= most(b - 1), self._each_leaves(most(b - 1))
            ),
            by=[found.for_all(self.x, self.y), self.quick_after],
            only=True,
        )

    def _each_leaves(self, q: Value) -> Value:
        m = self.game.m
        return every(m, m, lambda x, y: self.quick_after(x, y, self.b, self.s) <= q)

    def _one_request(self) -> Fact:
        """If each request leaves at most q quick cuts, there were at most max(3q, 2q + 1)."""
        proof, q, cuts = self.proof, self.q, self.cuts
        quick, (u, v) = self.quick.at(self.b, self.s), map(proof.constant, "uv")
        total, few = quick(cuts), both(self.b > 0, q >= 0, self._each_leaves(q))

        def has_before_it(i: Value, count: Value) -> Value:
            return both(quick(i) == count, quick(i + 1) == count + 1)

        is_u = both(below(u, v), has_before_it(u, q))
        is_v = both(below(v, cuts), has_before_it(v, total - q - 1), total > _from_thirds(q))
        with proof.suppose("each request leaves at most ⟦q⟧ quick cuts", few) as case:
            kept = self._kept(case)
            words = "too many are quick, and u and v are the ⟦(q + 1)⟧-th from each end"
            with proof.suppose(words, both(is_u, is_v)) as marks:
                absurd = self._contradiction(u, v, kept, [case, marks])
            left = proof.use(count_passes, n=v, total=quick, value=q)
            right = proof.use(count_passes, n=cuts, total=quick, value=total - q - 1)
            known = [case, left, absurd.for_all(u)]
            no_v = proof.step("so there is no such v", negation(is_v), by=known, only=True)
            return proof.step(
                "at most ⟦max(3q, 2q + 1)⟧ cuts are quick",
                total <= _from_thirds(q),
                by=[case, right, no_v.for_all(v)],
                only=True,
            )

    def _contradiction(self, u: Value, v: Value, kept: Fact, supposed: list[Fact]) -> Fact:
        """Point v lies between cuts u and v. Whatever its cluster is, a request keeps too many."""
        proof, game, m, s, x = self.proof, self.game, self.game.m, self.s, self.x
        left, middle, right = (0, u + 1), (u, v + 1), (v, self.cuts)
        empty = self.quick(0, self.b, s) == 0
        starts = proof.step("a count starts at 0", empty, by=[self.quick], only=True)

        def together(x: Value, y: Value) -> Value:
            return both(below(x, m), below(y, m), game.is_with(y, x, s))

        def or_else(cuts: Pair, request: Pair, name: str, fact: Value, *by: Fact) -> Fact:
            """The fact holds, or else all these cuts, which are too many, allow the request."""
            values = dict(zip(("low", "high", "x", "y"), (*cuts, *request), strict=True))
            limit = proof.instance("so it is for this request", kept, values)
            known: list[Reason] = [*supposed, starts, limit, game.allows, *by]
            return proof.step(name, fact, by=known, only=True)

        is_left = implies(together(0, x), x <= u)
        first = or_else(left, (0, 0), "the first point's cluster lies left of u", is_left)
        is_right = implies(together(m - 1, x), x > v)
        last = or_else(right, (m - 1, m - 1), "the last point's cluster lies right of v", is_right)
        passes_v = some(m, lambda z: both(together(v, z), z > v))
        over_v = or_else(right, (v, 0), "one between reaches over v", passes_v, first.for_all(x))
        passes_u = some(m, lambda z: both(together(v, z), z <= u))
        over_u = or_else(left, (v, m - 1), "it reaches over u", passes_u, last.for_all(x))
        is_narrow = negation(both(passes_u, passes_v))
        narrow = or_else(middle, (v, v), "it does not reach over both", is_narrow)
        known = [over_u, over_v, narrow]
        return proof.step("that cannot be", False, by=known, only=True)

    def _kept(self, case: Fact) -> Fact:
        """A quick cut that allows a request is quick after it, with one request fewer."""
        proof, game, m, b, s = self.proof, self.game, self.game.m, self.b, self.s
        x, y, (i, low, high) = self.x, self.y, map(proof.constant, ("i", "low", "high"))
        before, after = self.quick.at(b, s), self.quick.at(b - 1, *game.following(x, y, s))
        named = both(below(x, m), below(y, m))
        stays = proof.step(
            "a quick cut stays quick after a request that it allows",
            implies(both(named, game.allows(i, x, y, s)), before.term(i) <= after.term(i)),
            by=[case, game.lasts],
            only=True,
        )
        counted = proof.use(range_at_most_sum, n=self.cuts, small=before, large=after)
        allowed = every(high, lambda i: implies(i >= low, game.allows(i, x, y, s)))
        return proof.step(
            "a range of cuts that all allow one request has at most ⟦q⟧ quick ones",
            implies(
                both(named, low >= 0, low <= high, high <= self.cuts, allowed),
                before(high) - before(low) <= self.q,
            ),
            by=[case, stays.for_all(i), counted, self.quick_after],
            only=True,
        )


def _from_thirds(q: Value) -> Value:
    """max(3q, 2q + 1), for q ≥ 0."""
    return choose(q > 0, 3 * q, 1)


def _upper_bound(proof: Argument, game: Ternary, power: Function, triples: Fact) -> Fact:
    m = game.m
    b, i, x, y, low, high = map(proof.constant, ("b", "i", "x", "y", "low", "high"))

    def is_within(b: Value, low: Value, high: Value) -> Value:
        """The target is the single interval or one of at most 3^b candidates. With no request to
        go, it is not in doubt which."""
        is_candidate = both(low <= i + 1, i + 1 < high)
        return both(
            low >= 1,
            high <= m,
            below(high - low, power(b) + 1),
            either(is_candidate, i + 1 == m),
            either(b > 0, both(b == 0, either(is_candidate, low == high))),
        )

    state, named = (low, high), both(below(x, m), below(y, m))
    left, right, candidates = game.left(*state), game.right(*state), high - low
    third = left - low + 1
    placed = proof.step(
        "the proposal cuts at the middle of three candidates, or at the thirds of more",
        both(
            implies(candidates <= 0, left == m),
            implies(candidates <= 3, right == m),
            implies(
                below(candidates - 1, 3), both(below(left - low, 2), below(high - left - 1, 2))
            ),
            implies(candidates > 3, both(below(3 * third - candidates, 3), right == high - third)),
        ),
    )
    with proof.suppose(
        "the user makes a request", both(named, game.allows(i, x, y, *state))
    ) as made:
        p, q = game.at(x, *state), game.at(y, *state)
        ends = 0, left - 1, left, right - 1, right, m - 1
        on_one_side = (implies(below(z, m), game.is_beside(z, i, x, y, *state)) for z in ends)
        is_across = both(i + 1 < m, game.at(i, *state) == p, game.at(i + 1, *state) == p)
        legal = proof.step(
            "a split is across the cut, and the ends of a merge are on one side",
            choose(p == q, is_across, both(*on_one_side)),
            by=[made, game.allows, game.at],
            only=True,
        )
        after = is_within(b - 1, *game.following(x, y, *state))
        shrinks = implies(is_within(b, *state), both(b > 0, after))
        kinds = [
            proof.step(
                f"a {kind} leaves at most a third of the candidates, rounded up",
                implies(is_made, shrinks),
                by=[made, placed, legal, triples, game.at, *game.next_ends],
                only=True,
            )
            for kind, is_made in (("split", p == q), ("merge", p != q))
        ]
    unfolded = proof.step(
        "a run begins with a request",
        implies(
            both(b >= 0, game.lasts(b + 1, i, *state)),
            game.has_request(partial(game.lasts, b), i, *state),
        ),
        by=[game.lasts],
        only=True,
    )
    moves = (game.after(p, q, *state) for p, q in product(range(3), repeat=2))
    return proof.step(
        "ternary-intervals takes at most ⟦b⟧ requests on ⟦3^b⟧ candidates",
        implies(is_within(b, *state), negation(game.lasts(b + 1, i, *state))),
        by=[unfolded, *(each.for_all(x, y) for each in kinds), game.at],
        induction=b,
        smaller=[{"b": b - 1, "low": low, "high": high} for low, high in moves],
        only=True,
    )


def _tie(deep: bool) -> str:
    user, covered, learner, runs = (6, 4, 100, 13) if deep else (5, 3, 32, 7)
    for m in range(3, user + 1):
        _compare_the_user(m, list(all_partitions(m)))
    threes = combinations_with_replacement(map(members, range(2**covered)), 3)
    _compare_the_user(covered, [each for each in threes if len(set().union(*each)) == covered])
    _compare_the_learner(learner)
    for m in range(3, runs + 1):
        _compare_the_runs(m)
    return (
        f"The model allows the paper's requests on every partition for ⟦m ≤ {user}⟧, and on every "
        f"cover of {covered} points by three clusters or fewer. It makes the learner's own "
        f"proposal and moves in every state at ⟦m = {learner}⟧, and has the same longest run on "
        f"every target for ⟦m ≤ {runs}⟧."
    )


def _targets(m: int) -> list[Partition]:
    """The model's targets, by index."""
    targets = [from_labels(x <= i for x in range(m)) for i in range(m)]
    if sorted(targets) != sorted(intervals(m, kmax=2).targets):
        raise Untied(f"the class has other targets on {m} points")
    return targets


def _compare_the_user(m: int, proposals: Sequence[Proposal]) -> None:
    learner = {
        "at": lambda x, s: next(p for p, cluster in enumerate(proposals[s]) if x in cluster),
        "also": lambda p, x, s: x in proposals[s][p],
        "update": lambda p, q, s: s,
        "start": 0,
    }
    game = any_learner(Symbols({"m": m, **learner}))
    for (s, proposal), (i, target) in product(enumerate(proposals), enumerate(_targets(m))):
        tick()
        named = {game.at(x, s) for x in range(m)}
        legal = {frozenset(each.positions) for each in legal_requests(proposal, target)}
        pairs = (pair for pair in product(range(m), repeat=2) if game.allows(i, *pair, s))
        allowed = {frozenset(game.at(x, s) for x in pair) for pair in pairs}
        if allowed != {positions for positions in legal if positions <= named}:
            raise Untied(f"the user has other requests on {proposal}, for the target {target}")


def _compare_the_learner(m: int) -> None:
    game, learner = Ternary(Symbols({"m": m})), TernaryIntervals()
    if learner.start(intervals(m, kmax=2)) != (m, *game.start):
        raise Untied(f"the learner starts elsewhere on {m} points")
    for ends in combinations_with_replacement(range(1, m + 1), 2):
        tick()
        state = Candidates(m, *ends)
        proposal = learner.propose(state)
        if labels_of(proposal) != [game.at(x, *ends) for x in range(m)]:
            raise Untied(f"in the state {state} the learner has {proposal}")
        for request in all_requests(proposal):
            p, q, after = (
                request.positions[0],
                request.positions[-1],
                learner.update(state, request),
            )
            if any(after != (m, *game.after(*pair, *ends)) for pair in ((p, q), (q, p))):
                raise Untied(f"{request} takes the learner from {state} to {after}")


def _compare_the_runs(m: int) -> None:
    game, learner = Ternary(Symbols({"m": m})), TernaryIntervals()

    def longest(state: Candidates, target: Partition) -> int:
        requests = legal_requests(learner.propose(state), target)
        return max((1 + longest(learner.update(state, r), target) for r in requests), default=0)

    for i, target in enumerate(_targets(m)):
        tick()
        most = longest(learner.start(intervals(m, kmax=2)), target)
        if not game.lasts(most, i, *game.start) or game.lasts(most + 1, i, *game.start):
            raise Untied(f"the longest run on the target {target} has {most} requests")


OPTIMAL_IS_TERNARY = Theorem(
    "intervals/optimal-is-ternary",
    _argument,
    statement="For all ⟦m ≥ 3⟧ and ⟦L = ⌈log₃(m − 1)⌉⟧, with at most two intervals, every "
    "deterministic learner can be made to take ⟦L⟧ requests, even if its clusters overlap, and "
    "ternary-intervals never takes more.",
    small=[{"m": 3, "L": 1}, {"m": 3, "L": 0}],
    tie=_tie,
    trusted=(
        "That the premise ⟦3^(L − 1) < m − 1 ≤ 3^L⟧ says ⟦L = ⌈log₃(m − 1)⌉⟧, and that a learner "
        "is deterministic.",
        MODEL_TRUSTED,
        SOLVERS_TRUSTED,
    ),
)
