"""Theorem 6: each request to Generic-Clustering removes an α of the version space.

A cluster is pure for at least α of the space, so its split removes that much. Of two clusters, the
earlier was closed, being pure for less than 1 − α, or refused a point of the later, so that their
union is pure for less than α. Either way their merge removes α.

The model has as many buckets as it likes, and k turn out to be enough. With k open, each is impure
for at most α and each two are together for less than α. Any other target puts the next point with
one of them, so by the inequality on α, some bucket takes it.

Learner: algorithms/learners/generic.py
Claims: verify/claims/statements/generic.py
"""

from fractions import Fraction
from functools import partial
from itertools import combinations

from clusterproof.algorithms.learners import generic
from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.first_fit import (
    Clusters,
    FirstFit,
    is_short,
    prove_clusters,
    prove_request,
    prove_short,
)
from clusterproof.verify.proofs.first_fit_tie import SMALL_CLASSES, every_round, small_classes
from clusterproof.verify.proofs.lemmas.counting import (
    pigeonhole,
    union_of_small_sets,
    union_over_pairs,
)
from clusterproof.verify.proofs.lemmas.products import product_is_monotone
from clusterproof.verify.proofs.lemmas.sums import sum_is_additive
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    choose,
    every,
    implies,
    negation,
    real,
    some,
)
from clusterproof.verify.proofs.symbols import Symbols, table
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem, Untied
from clusterproof.verify.proofs.theorems.alpha import ALPHA_INEQUALITY, enough_remain, repaired
from clusterproof.verify.proofs.tie import MODEL_TRUSTED, require
from clusterproof.verify.proofs.version_spaces import counted

_MOST_CLUSTERS = 64


class Interesting(FirstFit):
    """Generate-Interesting-Clustering. A cluster is open for as long as it is in a bucket."""

    def __init__(self, new: Symbols) -> None:
        super().__init__(new)
        self.k, self.alpha = new.constant("k"), new.constant("alpha", sort="Real")
        self.share = new.define("share", lambda r: self.alpha * real(self.run.size(r)))

    def is_enough(self, r: Value, targets: Value) -> Value:
        return real(targets) >= self.share(r)

    def stays_open(self, r: Value, targets: Value) -> Value:
        return real(targets) >= real(self.run.size(r)) - self.share(r)

    def removes_alpha(self, r: Value) -> Value:
        return real(self.run.size(r + 1)) <= (1 - self.alpha) * real(self.run.size(r))

    def halts(self, r: Value, x: Value, k: Value, bucket: Function) -> Value:
        """Whether k buckets are in use at point x, and none of them takes it."""

        def refuses(p: Value) -> Value:
            in_use = both(p >= 0, self.is_begun(r, x, p), self.is_open(r, x, p))
            return both(in_use, negation(self.takes(r, x, p)))

        in_order = every(k, k, lambda c, d: implies(c < d, bucket(c) < bucket(d)))
        return both(in_order, every(k, lambda c: refuses(bucket(c))))

    def fails(self, r: int) -> bool:
        cases = ((x, buckets) for x in range(self.m) for buckets in combinations(range(x), self.k))
        return any(self.halts(r, x, self.k, table(buckets)) for x, buckets in cases)

    def has_k_labels(self) -> Value:
        return both(
            self.n >= 0, every(self.n, self.m, lambda t, x: below(self.label(t, x), self.k))
        )


def _removes_alpha(proof: Argument) -> None:
    model, r = Interesting(proof), proof.constant("r")
    alpha, size = model.alpha, model.run.size
    placed, named = (proof.premise(*each) for each in model.premises().items())
    small = proof.premise("⟦α ≤ 1/2⟧", 2 * alpha <= 1)
    proof.goal(
        "each request keeps at most ⟦1 − α⟧ of the targets",
        every(model.rounds, model.removes_alpha),
    )
    proof.foil("it keeps less", real(size(1)) < (1 - alpha) * real(size(0)))
    shrinks = _one_request(proof, model, prove_clusters(proof, model, placed), named, small)
    proof.conclude(by=[shrinks.for_all(r)], only=True)


def _one_request(
    proof: Argument, model: Interesting, clusters: Clusters, named: Fact, small: Fact
) -> Fact:
    r, run, step = proof.constant("r"), model.run, partial(proof.step, only=True)
    made, size, share = below(r, model.rounds), real(run.size(r)), model.share(r)
    half = step(
        "α of the space is at most half",
        2 * share <= size,
        by=[small, model.share, run.is_legal_if_not_empty(proof, r)],
    )
    removed = step(
        "each request removes that many",
        implies(made, real(run.size(r + 1)) <= size - share),
        by=[half, *prove_request(proof, model, clusters, named)],
    )
    return step("it keeps 1 − α", implies(made, model.removes_alpha(r)), by=[removed, model.share])


def _theorem_6(proof: Argument) -> None:
    model, bucket = Interesting(proof), proof.function("bucket")
    k, r, x = map(proof.constant, "krx")
    n, m, alpha, step = model.n, model.m, model.alpha, partial(proof.step, only=True)
    placed, named = (proof.premise(*each) for each in model.premises().items())
    labelled = proof.premise("each of ⟦n⟧ targets has at most ⟦k⟧ clusters", model.has_k_labels())
    printed = 1 / (real(k) * real(k))
    default = proof.premise("⟦α = min(1/k², 1/5)⟧", both(k >= 1, alpha == repaired(printed)))
    halts = both(below(r, model.rounds + 1), below(x, m), model.halts(r, x, k, bucket))
    proof.goal(
        "it never halts with failure, and a run of legal requests has ⟦n(1 − α)^(rounds) ≥ 1⟧",
        both(negation(halts), is_short(proof, model, 1 - alpha)),
    )
    proof.foil("one bucket fewer is enough", negation(model.halts(r, x, k - 1, bucket)))
    proof.foil("no request is ever legal", negation(model.run.is_legal_up_to(1)))

    small = step("α is at most 1/2", 2 * alpha <= 1, by=[default])
    clusters = prove_clusters(proof, model, placed)
    shrinks = _one_request(proof, model, clusters, named, small)
    short = prove_short(proof, model, 1 - alpha, shrinks, small)

    inequality = proof.use(ALPHA_INEQUALITY, k=real(k), alpha=printed)
    enough = step("the inequality on α", enough_remain(real(k), alpha), by=[default, inequality])
    with proof.suppose("it halts at point x of round r", both(k >= 1, n >= 0, halts)) as case:
        buckets = _Buckets(proof, model, case)
        known = [buckets.few_object(clusters), buckets.few_fit(), buckets.all_do_one(labelled)]
        size, shares = real(model.run.size(r)), real(k) * (real(k) + 3) / 2
        too_few = size < shares * model.share(r)
        total = step("the targets are fewer than k(k + 3)/2 shares", too_few, by=known)
        sizes = model.run.is_legal_if_not_empty(proof, r)
        scaled = proof.use(product_is_monotone, factor=size, small=shares * alpha, large=1)
        written = step(
            "a share is α of them", size < shares * alpha * size, by=[total, model.share]
        )
        never = step("that cannot be", False, by=[written, enough, sizes, scaled])
    proof.conclude(by=[default, labelled, never, short], only=True)


class _Buckets:
    """The k buckets that refuse point x. A target objects if it has one impure or two together.

    A share is α of the version space.
    """

    def __init__(self, proof: Argument, model: Interesting, halts: Fact) -> None:
        self.proof, self.model, self.halts = proof, model, halts
        self.step, self.bucket = partial(proof.step, only=True), proof.function("bucket")
        k, r, x = self.k, self.r, self.x = tuple(map(proof.constant, "krx"))
        bucket, remains = self.bucket, model.run.remains
        self.objects_to = proof.define(
            "objects_to",
            lambda t, c, d: both(
                remains(r, t), model.union(t, r, x, bucket(c), bucket(d)) == (c != d)
            ),
        )
        self.objects_at = proof.define(
            "objects_at", lambda t, d: some(d + 1, lambda c: self.objects_to(t, c, d))
        )
        self.objects = proof.define("objects", lambda t: some(k, lambda d: self.objects_at(t, d)))
        self.fits_in = proof.define(
            "fits_in", lambda t, c: both(remains(r, t), model.grown(t, r, x, bucket(c)))
        )
        self.fits = proof.define("fits", lambda t: some(k, lambda c: self.fits_in(t, c)))
        self.objecting = proof.count("objecting", self.objects)
        self.fitting = proof.count("fitting", self.fits)

    def few_object(self, clusters: Clusters) -> Fact:
        proof, model, step, halts = self.proof, self.model, self.step, self.halts
        n, k, r, x, share = model.n, self.k, self.r, self.x, model.share(self.r)
        c, d, t = map(proof.constant, "cdt")
        p, q = self.bucket(c), self.bucket(d)
        to_pair = proof.count("to_pair", self.objects_to)
        pure, these = model.pure.at(r, x, p, q), to_pair.at(c, d)
        with proof.suppose("c is d", both(below(d, k), c == d)) as case:
            space = model.run.space.at(r)
            parted = space.term(t) == these.term(t) + pure.term(t)
            each = step("it is pure or not", parted, by=[case, self.objects_to])
            added = proof.use(sum_is_additive["Int"], whole=space, left=these, right=pure)
            by = [case, halts, each.for_all(t), added]
            impure = step("an open bucket is impure for a share", real(these(n)) <= share, by=by)
        with proof.suppose("c is before d", both(below(c, d), d < k)) as case:
            by = [
                counted(proof, "the union is pure", n, these, pure, by=[case, self.objects_to]),
                proof.instance("so it is for these", clusters.are_apart, {"p": p, "q": q}),
            ]
            together = step(
                "two are together for a share", real(these(n)) <= share, by=[case, halts, *by]
            )
        union = proof.use(union_over_pairs, union=self.objecting, part=to_pair, most=share)
        cases = impure.for_all(c, d), together.for_all(c, d)
        return step(
            "at most k(k + 1)/2 shares object",
            real(self.objecting(n)) <= real(k) * (real(k) + 1) / 2 * share,
            by=[halts, *cases, union, self.objects, self.objects_at],
        )

    def few_fit(self) -> Fact:
        proof, model, c = self.proof, self.model, self.proof.constant("c")
        n, k, share = model.n, self.k, model.share(self.r)
        in_bucket = proof.count("in_bucket", self.fits_in)
        fit = model.fit.at(self.r, self.x, self.bucket(c))
        same = counted(proof, "x fits bucket c", n, in_bucket.at(c), fit, by=[self.fits_in])
        few = self.step(
            "less than a share put x with bucket c",
            implies(below(c, k), real(in_bucket(n, c)) < share),
            by=[same, self.halts],
        )
        union = proof.use(union_of_small_sets, union=self.fitting, part=in_bucket, most=share)
        return self.step(
            "less than k shares put x with a bucket",
            real(self.fitting(n)) < real(k) * share,
            by=[self.halts, few.for_all(c), union, self.fits],
        )

    def all_do_one(self, labelled: Fact) -> Fact:
        """Otherwise x and a point of each bucket would be in k + 1 clusters of the target."""
        proof, model, step, halts = self.proof, self.model, self.step, self.halts
        n, m, k, r, x = model.n, model.m, self.k, self.r, self.x
        c, d, t = map(proof.constant, "cdt")

        def holds(y: Value, c: Value) -> Value:
            return both(y < x, model.home(r, y) == self.bucket(c))

        member, chosen = proof.witness("member", m, holds)
        members = step(
            "each bucket has a point",
            implies(below(c, k), both(below(member(c), m), holds(member(c), c))),
            by=[halts, chosen, model.is_begun],
        )
        neither = both(negation(self.objects(t)), negation(self.fits(t)))
        remains = both(below(t, n), model.run.remains(r, t))
        with proof.suppose("t does neither", both(remains, neither)) as case:
            side = proof.define("side", lambda c: model.label(t, choose(c < k, member(c), x)))

            def union(c: Value, d: Value) -> Value:
                return model.union(t, r, x, self.bucket(c), self.bucket(d))

            pair = both(below(c, d + 1), d < k)
            no_bucket = step(
                "it objects at no bucket",
                implies(pair, negation(self.objects_at(t, d))),
                by=[case, self.objects],
            )
            no_pair = step(
                "it objects to no pair",
                implies(pair, negation(self.objects_to(t, c, d))),
                by=[no_bucket, self.objects_at],
            )
            silent = step(
                "it has the buckets pure and apart",
                implies(pair, union(c, d) == (c == d)),
                by=[case, no_pair, self.objects_to],
            )
            pure = proof.instance("so it has c", silent, {"d": c})
            known = [
                members,
                pure,
                proof.instance("so has d", members, {"c": d}),
                proof.instance("so it has d", silent, {"c": d}),
            ]
            apart = step(
                "the buckets have different labels",
                implies(both(below(c, d), d < k), side(c) != side(d)),
                by=[*known, silent, side, model.union],
            )
            refused = step(
                "it puts x with none",
                implies(below(c, k), negation(model.grown(t, r, x, self.bucket(c)))),
                by=[case, self.fits, self.fits_in],
            )
            alone = step(
                "x has yet another",
                implies(below(c, k), side(c) != side(k)),
                by=[members, pure, refused, side, model.union, model.grown],
            )
            placed = step("x is a point", both(k >= 1, below(x, m)), by=[halts])
            in_range = every(m, lambda y: below(model.label(t, y), k))
            labels = step("t has k labels", implies(below(t, n), in_range), by=[labelled])
            few = step(
                "so these are among them",
                implies(below(c, k + 1), below(side(c), k)),
                by=[case, labels, placed, members, side],
            )
            crowded = proof.use(
                pigeonhole, n=k + 1, holes=k, hole=side, excuse=lambda c: 0, total=lambda c: 0
            )
            by = [placed, apart.for_all(c, d), alone.for_all(c), few.for_all(c), crowded]
            never = step("that is one too many", False, by=by)
        space = model.run.space.at(r)
        return counted(
            proof, "each target does one", n, space, self.objecting, self.fitting, by=[never]
        )


def _compared(deep: bool, alpha: Fraction | None, *, backward: bool = False) -> list[Interesting]:
    models: list[Interesting] = []
    for instance in small_classes(deep):
        k, order = instance.k, range(instance.m)[:: -1 if backward else 1]
        given = {"k": k, "alpha": alpha or generic.default_alpha(k)}
        learner = generic.Generic(alpha, order)
        models += every_round(Interesting, learner, instance, order, given)
        require({"each target has at most k clusters": models[-1].has_k_labels()}, instance)
    return models


def _tie_clusters(deep: bool) -> str:
    """The default α of a small class is mostly under one target, which hides how it is rounded."""
    models = _compared(deep, None, backward=True) + _compared(deep, Fraction(1, 2), backward=True)
    return (
        f"With the points in reverse order, and with the default ⟦α⟧ and 1/2, the model makes the "
        f"learner's own clusters on all {len(models):,} version spaces of {SMALL_CLASSES[deep]}."
    )


def _tie_failures(deep: bool) -> str:
    """Also with an α that is too large, so that the model must fail just where the code does."""
    for k in range(1, _MOST_CLUSTERS + 1):
        if generic.default_alpha(k) != repaired(Fraction(1, k * k)):
            raise Untied(f"the learner's default α at k = {k} is {generic.default_alpha(k)}")
    models = _compared(deep, None) + _compared(deep, Fraction(1, 2))
    if not (failures := sum(model.fails(model.rounds) for model in models)):
        raise Untied("no failure was compared")
    return (
        f"With the default ⟦α⟧ and with 1/2, the model makes the learner's own clusters on all "
        f"{len(models):,} version spaces of {SMALL_CLASSES[deep]}. Both halt with failure on the "
        f"same {failures:,}. The default is ⟦min(1/k², 1/5)⟧ for ⟦k ≤ {_MOST_CLUSTERS}⟧."
    )


REMOVES_ALPHA = Theorem(
    "generic/removes-alpha",
    _removes_alpha,
    statement="For any ⟦α ≤ 1/2⟧, version space and order of the points, each request on the "
    "output of Generate-Interesting-Clustering removes at least an ⟦α⟧ fraction of the targets.",
    small=[
        {"n": 2, "m": 2, "rounds": 1, "r": 0, "x": 2, "alpha": alpha}
        for alpha in (Fraction(1, 2), 1)
    ],
    tie=_tie_clusters,
    trusted=(MODEL_TRUSTED, SOLVERS_TRUSTED),
)

THEOREM_6 = Theorem(
    "generic/theorem-6",
    _theorem_6,
    statement="On any class of ⟦n⟧ targets of at most ⟦k⟧ clusters, with ⟦α = min(1/k², 1/5)⟧, "
    "Generic-Clustering never halts with failure, and takes at most ⟦ln(n) / −ln(1 − α)⟧ requests.",
    small=[{"n": 2, "m": 2, "k": 2, "rounds": 1, "r": 0, "x": 1}],
    tie=_tie_failures,
    trusted=(
        "That the goal, ⟦n(1 − α)^(rounds) ≥ 1⟧ on ⟦n⟧ targets, is the bound once logarithms are "
        "taken. It is ⟦O(k³ log |C|)⟧ as ⟦n ≤ |C|^k⟧ and ⟦−ln(1 − α) ≥ α⟧, which no solver checks.",
        MODEL_TRUSTED,
        SOLVERS_TRUSTED,
    ),
)
