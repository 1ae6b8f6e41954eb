"""Theorem 7: with two clusters a proposal, half-circles on m = 2h points take h − 1 requests.

The larger of two clusters that cover the circle has h points or more. Two targets cut the circle
into four arcs of fewer than h points, so that cluster is pure under at most one target. A user who
splits it each time leaves h − r targets after r requests. So one target brings h − 1 requests, and
all of them together bring (h − 1) + ... + 1.

Proposing the first target that remains costs just that. On a proposed target, each other target
allows both splits and none allows the merge. So whatever the user asks, proposal r is target r, and
target t is accepted after exactly t requests.

Learner: algorithms/learners/near_misses.py
Construction: lowerbounds/circle.py
Claims: verify/claims/statements/circle.py
"""

from collections.abc import Sequence
from functools import partial

from clusterproof.algorithms import Proposal, Request, Split
from clusterproof.algorithms.classes.half_circles import half_circles
from clusterproof.algorithms.learners.near_misses import FirstConsistent
from clusterproof.algorithms.model import all_requests, legal_requests
from clusterproof.algorithms.partitions import from_labels
from clusterproof.algorithms.version_space import Purity
from clusterproof.lowerbounds.adversary import respond, two_cluster_covers
from clusterproof.lowerbounds.circle import largest_impure
from clusterproof.verify.core.budget import tick
from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.lemmas.counting import count_at_most_one, count_is_positive
from clusterproof.verify.proofs.lemmas.sums import sums_commute
from clusterproof.verify.proofs.logic import (
    Value,
    below,
    both,
    choose,
    either,
    every,
    implies,
    negation,
)
from clusterproof.verify.proofs.symbols import Named, Sum, Symbols, table
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem, Untied
from clusterproof.verify.proofs.tie import MODEL_TRUSTED, require
from clusterproof.verify.proofs.version_spaces import (
    ADVERSARY_TRUSTED,
    ANY_LEARNER_TRUSTED,
    VersionSpaces,
    counted,
    is_pure,
)

_REQUESTS = (0, 0), (1, 1), (0, 1)
"""The two splits and the merge, on two clusters."""


class Circle:
    """Any proposals of two clusters, one perhaps empty, and the splits of the larger of each."""

    def __init__(self, new: Symbols) -> None:
        h = self.h = new.constant("h")
        holds = self.holds = new.function("holds", 3, sort="Bool")
        points = self.points = new.count("points", lambda x, r, p: holds(r, p, x))
        self.larger = new.define(
            "larger", lambda r: choose(points(2 * h, r, 0) >= points(2 * h, r, 1), 0, 1)
        )
        self.inside = new.define("inside", lambda t, x: both(t < x, x <= t + h))
        self.pure = new.define(
            "pure",
            lambda t, r, p, q: is_pure(
                2 * h, partial(self.inside, t), lambda x: either(holds(r, p, x), holds(r, q, x))
            ),
        )
        self.run = VersionSpaces(new, h, self.pure, self.larger, self.larger)
        # Of those splits, the user with target t makes `made(h - 1, t)` before any other request.
        self.made = new.count("made", lambda r, t: self.run.remains(r + 1, t))
        self.in_all = new.sum("in_all", lambda t: self.made(h - 1, t))

    def premises(self) -> Named:
        h, holds = self.h, self.holds
        covered = every(h - 1, 2 * h, lambda r, x: either(holds(r, 0, x), holds(r, 1, x)))
        return {"there are points": h >= 1, "each proposal covers them": covered}


class InTurn:
    """A run of `rounds` requests by any user, in which proposal r is the target `guess(r)`."""

    def __init__(self, new: Symbols, circle: Circle) -> None:
        self.h, self.inside = circle.h, circle.inside
        self.rounds, self.guess = new.constant("rounds"), new.function("guess")
        self.pure = new.define(
            "turn.pure",
            lambda t, r, p, q: is_pure(
                2 * self.h,
                partial(self.inside, t),
                lambda x: either(self.holds(r, p, x), self.holds(r, q, x)),
            ),
        )
        first, second = new.function("first"), new.function("second")
        self.run = VersionSpaces(new, self.h, self.pure, first, second, prefix="turn.")

    def holds(self, r: Value, p: Value, x: Value) -> Value:
        return self.inside(self.guess(r), x) == (p == 1)

    def premises(self) -> Named:
        run, guess = self.run, self.guess

        def is_no_later(r: Value, t: Value) -> Value:
            return implies(
                run.remains(r, t), both(below(guess(r), t + 1), run.remains(r, guess(r)))
            )

        return {
            "the learner that guesses proposes the first target that remains": every(
                self.rounds + 1, self.h, is_no_later
            ),
            "each request to it names its clusters": every(
                self.rounds,
                lambda r: both(below(run.first(r), run.second(r) + 1), run.second(r) < 2),
            ),
        }

    def reaches(self, t: Value, r: Value) -> Value:
        """Whether t is a target that allows the first r requests of the run."""
        return both(below(t, self.h), below(r, self.rounds + 1), self.run.remains(r, t))

    def ends_at(self, t: Value, r: Value) -> Value:
        """Round r is no later than round t, and is the last just if it is round t."""
        goes_on = either(*(self.run.allows(t, r, p, q) for p, q in _REQUESTS))
        return both(r <= t, goes_on == (r < t))


def _argument(proof: Argument) -> None:
    circle = Circle(proof)
    turns, numbers = InTurn(proof, circle), proof.sum("numbers", lambda t: t)
    h, run, r, t = circle.h, circle.run, proof.constant("r"), proof.constant("t")
    step = partial(proof.step, only=True)
    points, covers, guessed, named = (
        proof.premise(*each) for each in {**circle.premises(), **turns.premises()}.items()
    )
    reached = turns.reaches(t, turns.rounds)
    proof.goal(
        "some target brings ⟦h − 1⟧ requests, and all bring ⟦h(h − 1)/2⟧; to the learner that "
        "guesses, target ⟦t < h⟧ brings exactly ⟦t⟧, and these sum to ⟦h(h − 1)/2⟧",
        both(
            run.is_legal_up_to(h - 1),
            2 * circle.in_all(h) >= h * (h - 1),
            implies(reached, turns.ends_at(t, turns.rounds)),
            2 * numbers(h) == h * (h - 1),
        ),
    )
    proof.foil("two targets allow all ⟦h − 1⟧ requests", run.size(h - 1) >= 2)
    proof.foil("the targets bring more in all", 2 * circle.in_all(h) > h * (h - 1))
    proof.foil(
        "the learner that guesses never takes ⟦h − 1⟧", implies(reached, turns.rounds < h - 1)
    )

    with proof.suppose("r is a round", below(r, h - 1)) as in_range:
        large = _larger_has_half(proof, circle, r, [points, covers, in_range])
        spared = proof.count("spared", lambda t, r: circle.pure(t, r, *[circle.larger(r)] * 2))
        few = _pure_for_one(proof, circle, r, spared.at(r), large)
        parted = counted(
            proof,
            "a target allows the split or has the cluster pure",
            h,
            run.space.at(r),
            run.space.at(r + 1),
            spared.at(r),
            by=[run.remains, in_range],
        )
        slow = step(
            "a split rules out at most one", run.size(r + 1) >= run.size(r) - 1, by=[parted, few]
        )
    last = proof.instance("so did the last", slow, {"r": r - 1})
    left = step(
        "r splits leave h − r targets",
        implies(below(r, h), run.size(r) >= h - r),
        by=[run.starts_full(proof), last],
        induction=r,
    )
    worst = [
        proof.instance("h − 1 splits leave one", left, {"r": h - 1}),
        run.is_legal_if_not_empty(proof, h - 1),
    ]
    average = _total(proof, circle, left, points)
    summed = step(
        "the numbers below t add up",
        implies(t >= 0, 2 * numbers(t) == t * (t - 1)),
        by=[numbers],
        induction=t,
    )
    attained = [
        _in_turn(proof, turns, guessed, named),
        proof.instance("so do those below h", summed, {"t": h}),
    ]
    proof.conclude(by=[points, *worst, average, *attained], only=True)


def _larger_has_half(proof: Argument, circle: Circle, r: Value, known: Sequence[Fact]) -> Fact:
    h, points = circle.h, circle.points
    everything = Sum(lambda x: 1, lambda n: choose(n <= 0, 0, n))
    clusters = points.at(r, 0), points.at(r, 1)
    covered = counted(proof, "a point is in a cluster", 2 * h, everything, *clusters, by=known)
    return proof.step(
        "the larger cluster has h points",
        points(2 * h, r, circle.larger(r)) >= h,
        by=[covered, circle.larger],
        only=True,
    )


def _pure_for_one(proof: Argument, circle: Circle, r: Value, spared: Sum, large: Fact) -> Fact:
    h, p, inside = circle.h, circle.larger(r), circle.inside
    t, u, x, w = map(proof.constant, "tuxw")
    step, points = partial(proof.step, only=True), circle.points.at(r, p)

    def before(x: Value, start: Value, end: Value) -> Value:
        """How many points of the arc (start, end] come before x."""
        return choose(x <= start, 0, choose(x <= end, x - 1, end) - start)

    def alike(x: Value) -> Value:
        """How many points before x lie on the same of the four arcs as w."""
        return choose(
            inside(t, w),
            choose(inside(u, w), before(x, u, t + h), before(x, t, u)),
            choose(inside(u, w), before(x, t + h, u + h), x - before(x, t, u + h)),
        )

    twice = both(below(t, u), u < h, circle.pure(t, r, p, p), circle.pure(u, r, p, p))
    with proof.suppose("it is pure under targets t and u", twice) as pure:
        with proof.suppose("it holds w", both(below(w, 2 * h), circle.holds(r, p, w))) as member:
            same = both(inside(t, x - 1) == inside(t, w), inside(u, x - 1) == inside(u, w))
            on_arc = step(
                "it lies on the arc of w",
                implies(both(below(x - 1, 2 * h), circle.holds(r, p, x - 1)), same),
                by=[pure, member, circle.pure],
            )
            within = step(
                "it has no more points than that arc",
                implies(below(x, 2 * h + 1), points(x) <= alike(x)),
                by=[pure, member, on_arc, circle.points, inside],
                induction=x,
            )
            whole = proof.instance("so it is on the whole circle", within, {"x": 2 * h})
            short = step("the arc is too short", points(2 * h) < h, by=[pure, whole, inside])
        occupied = proof.use(count_is_positive, n=2 * h, total=points)
        never = step("that cannot be", False, by=[pure, large, occupied, short.for_all(w)])
    once = proof.use(count_at_most_one, n=h, total=spared)
    return step("it is pure under at most one", spared(h) <= 1, by=[never.for_all(t, u), once])


def _total(proof: Argument, circle: Circle, left: Fact, points: Fact) -> Fact:
    """Count the pairs of a target and a split that it allows, round by round."""
    h, run, r = circle.h, circle.run, proof.constant("r")
    by_round = proof.sum("by_round", lambda r: run.size(r + 1))
    summed = proof.step(
        "the targets left add up",
        implies(below(r, h), 2 * by_round(r) >= r * (2 * h - 1 - r)),
        by=[left, by_round],
        only=True,
        induction=r,
    )
    after = Sum(lambda t, r: run.space.term(t, r + 1), lambda n, r: run.space(n, r + 1))
    swapped = proof.use(
        sums_commute["Int"],
        n=h,
        k=h - 1,
        row=circle.made,
        rows=circle.in_all,
        column=after,
        columns=by_round,
    )
    return proof.step(
        "the targets bring h(h − 1)/2 requests",
        2 * circle.in_all(h) >= h * (h - 1),
        by=[points, swapped, proof.instance("so they do to the end", summed, {"r": h - 1})],
        only=True,
    )


def _answers_to_a_guess(proof: Argument, turns: InTurn, r: Value, u: Value) -> list[Fact]:
    """Which of the two splits and the merge target u allows on proposal r."""
    h, guess, step = turns.h, turns.guess(r), partial(proof.step, only=True)
    with proof.suppose("u and the guess are targets", both(below(u, h), below(guess, h))) as case:

        def parted(name: str, x: Value, y: Value, p: int, q: int, when: Value) -> Fact:
            """Clusters p and q hold points x and y, which u has apart."""
            held = (both(below(z, 2 * h), turns.holds(r, c, z)) for z, c in ((x, p), (y, q)))
            apart = implies(when, turns.inside(u, x) != turns.inside(u, y))
            return step(name, both(*held, apart), by=[case, turns.inside])

        def split(p: int, x: Value, y: Value) -> Fact:
            ends = parted("any other target parts the ends of an arc", x, y, p, p, u != guess)
            allowed = turns.run.allows(u, r, p, p) == (u != guess)
            return step("so just those allow its split", allowed, by=[ends, turns.pure])

        splits = [
            split(0, choose(guess + 1 < h, guess + h + 1, 0), guess),
            split(1, guess + 1, guess + h),
        ]
        poles = parted("each target parts points 0 and h", 0, h, 0, 1, True)
        refused = negation(turns.run.allows(u, r, 0, 1))
        return [*splits, step("so none allows the merge", refused, by=[poles, turns.pure])]


def _in_turn(proof: Argument, turns: InTurn, guessed: Fact, named: Fact) -> Fact:
    h, run, step = turns.h, turns.run, partial(proof.step, only=True)
    r, t, u = map(proof.constant, "rtu")
    guess, answers = turns.guess(r), _answers_to_a_guess(proof, turns, r, u)

    def are_left(r: Value) -> Value:
        return every(h, lambda u: run.remains(r, u) == (u >= r))

    now = both(turns.reaches(t, r), are_left(r))
    with proof.suppose("the targets from r on remain, t among them", now) as case:
        in_turn = step("the guess is target r", both(guess == r, r <= t), by=[case, guessed])
        own = [proof.instance("so it is for t", each, {"u": t}) for each in answers]
        ends = step("t accepts it just if t is r", turns.ends_at(t, r), by=[case, in_turn, *own])
        with proof.suppose("t allows the next request", turns.reaches(t, r + 1)) as made:
            known = [case, made, in_turn]
            is_split = both(run.first(r) == run.second(r), below(run.first(r), 2))
            split = step("it is a split", is_split, by=[*known, named, own[-1], run.remains])
            one = step(
                "it rules out target r and no other",
                implies(below(u, h), run.remains(r + 1, u) == (u >= r + 1)),
                by=[*known, split, *answers[:2], run.remains],
            )
            onward = step("so the later ones remain", are_left(r + 1), by=[one.for_all(u)])
    earlier = step(
        "a target that remains did so before",
        both(
            implies(both(r > 0, run.remains(r, t)), run.remains(r - 1, t)),
            implies(r == 0, are_left(r)),
        ),
        by=[run.remains],
    )
    left = step(
        "in round r, the targets from r on remain",
        implies(turns.reaches(t, r), are_left(r)),
        by=[earlier, proof.instance("so they did after the last", onward, {"r": r - 1})],
        induction=r,
    )
    exact = step(
        "target t brings t requests",
        implies(turns.reaches(t, r), turns.ends_at(t, r)),
        by=[left, ends],
    )
    return proof.instance("so it does in this run", exact, {"r": turns.rounds})


def _tie(deep: bool) -> str:
    most, in_turn = (6, 16) if deep else (4, 8)
    runs = 0
    for m in range(2, most + 1, 2):
        covers = list(two_cluster_covers(m))
        # A split does not depend on the proposals before it, so each is simply repeated.
        for proposal in covers:
            _compare_splits(m, [proposal] * (m // 2 - 1))
        runs += len(covers)
    for m in range(2, in_turn + 1, 2):
        _compare_splits(m, list(half_circles(m).targets)[:-1])
        _compare_turns(m)
    return (
        f"The model has the class's targets, and the adversary's splits and version spaces, on all "
        f"{runs:,} proposals for ⟦m ≤ {most}⟧. For ⟦m ≤ {in_turn}⟧, it has the proposals, the "
        "legal requests and the version spaces of first-consistent, on every run."
    )


def _model(m: int, proposals: Sequence[Proposal]) -> Circle:
    def holds(r: int, p: int, x: int) -> bool:
        return p < len(proposals[r]) and x in proposals[r][p]

    return Circle(Symbols({"h": m // 2, "holds": holds}))


def _compare_splits(m: int, proposals: Sequence[Proposal]) -> None:
    tick()
    circle, purity = _model(m, proposals), Purity(half_circles(m).targets)
    require(circle.premises(), proposals)
    space = purity.everything
    for r, proposal in enumerate(proposals):
        move = respond(largest_impure, proposal, purity, space)
        if move is None or move[0] != Split(circle.larger(r)):
            raise Untied(f"on {proposal} the adversary does not split the larger cluster")
        space = move[1]
        circle.run.compare(r + 1, space, proposals[: r + 1])


def _compare_turns(m: int) -> None:
    circle, instance, learner = _model(m, []), half_circles(m), FirstConsistent()
    targets = list(instance.targets)
    if targets != [from_labels(circle.inside(t, x) for x in range(m)) for t in range(m // 2)]:
        raise Untied(f"the half-circles on {m} points are not those of the model")
    stack: list[tuple[int, list[int], list[Request]]] = [(learner.start(instance), [], [])]
    while stack:
        tick()
        space, guesses, made = stack.pop()
        proposal, r = learner.propose(space), len(made)
        if proposal not in targets:
            raise Untied(f"after {made} the learner has {proposal}, which is no target")
        guesses = [*guesses, targets.index(proposal)]
        first, second = (table([each.positions[end] for each in made]) for end in (0, -1))
        given = {"rounds": r, "guess": table(guesses), "first": first, "second": second}
        turns = InTurn(Symbols(given), circle)
        require(turns.premises(), made)
        turns.run.compare(r, space, made)
        for t, target in enumerate(targets):
            legal = {(e.positions[0], e.positions[-1]) for e in legal_requests(proposal, target)}
            if legal != {pair for pair in _REQUESTS if turns.run.allows(t, r, *pair)}:
                raise Untied(f"the user has other requests on {proposal}, for the target {target}")
        for request in all_requests(proposal):
            if after := learner.update(space, request):
                stack.append((after, guesses, [*made, request]))


THEOREM_7 = Theorem(
    "circle/theorem-7",
    _argument,
    statement="For all ⟦m = 2h⟧ and any proposals of at most two clusters, overlapping or not, the "
    "user who splits the largest impure cluster makes ⟦h − 1⟧ requests or more on some "
    "half-circle, and ⟦(h − 1)/2⟧ on average. Against any user, proposing the first target that "
    "remains takes exactly ⟦t⟧ requests on target ⟦t < h⟧, so it attains both.",
    small=[{"h": h, "rounds": h // 2, "r": 0, "x": 0} for h in (2, 0)],
    tie=_tie,
    trusted=(
        "That the goal's totals over the ⟦h = m/2⟧ targets, divided by ⟦h⟧, are the averages.",
        ANY_LEARNER_TRUSTED,
        ADVERSARY_TRUSTED,
        MODEL_TRUSTED,
        SOLVERS_TRUSTED,
    ),
)
