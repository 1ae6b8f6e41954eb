"""Terms: the multisets of r variables out of n. Each holds of the points that lack all of its own.

There are at most n^r. A point outside r conjunctions lacks a variable of each, and these make a
term that holds of it, and of no point that satisfies any of the conjunctions.
"""

from clusterproof.verify.proofs.argument import Argument, Fact, lemma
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


class Terms:
    """The terms of size r over the last a variables, in the order of a dictionary.

    Those with the first of these variables come before those without. Either way a + r is one
    less for what remains, so the recursions run on a + r.
    """

    def __init__(self, new: Symbols) -> None:
        self.n, self.has = new.constant("n"), new.function("has", 2, sort="Bool")

        def counts(before: Function, j: Value, r: Value) -> Value:
            return choose(either(r < 0, r > j), 0, before(r - 1) + before(r))

        def meets(before: Function, j: Value, r: Value, t: Value, x: Value) -> Value:
            first, with_first = self.n - (j + 1 - r), self.counts(j, r - 1)
            lacks_all = both(negation(self.has(first, x)), before(r - 1, t, x))
            return choose(t < with_first, lacks_all, before(r, t - with_first, x))

        self.counts = new.recursive("counts", lambda r: choose(r == 0, 1, 0), counts, arity=2)
        self.meets = new.recursive("meets", lambda *_: True, meets, arity=4, sort="Bool")
        self.power = new.recursive("power", lambda: 1, lambda before, _: self.n * before())

    def count(self, a: Value, r: Value) -> Value:
        return self.counts(a + r, r)

    def holds(self, a: Value, r: Value, t: Value, x: Value) -> Value:
        """Whether term number t holds of point x."""
        return self.meets(a + r, r, t, x)

    def satisfies(self, needs: Function, x: Value) -> Value:
        """Whether point x has each variable that a conjunction needs."""
        return every(self.n, lambda v: implies(needs(v), self.has(v, x)))


@lemma
def pascals_rule(proof: Argument) -> None:
    terms, a, r = Terms(proof), proof.constant("a"), proof.constant("r")
    count, by = terms.count, [terms.counts]
    rule = both(
        implies(both(a >= 1, r >= 0), count(a, r) == count(a, r - 1) + count(a - 1, r)),
        implies(either(r < 0, both(a == 0, r > 0)), count(a, r) == 0),
    )
    proof.goal(
        "the terms are counted by Pascal's rule",
        both(rule, count(a, r) >= 0, implies(r == 0, count(a, r) == 1)),
    )
    ruled = proof.step("a term has the first variable or not", rule, by=by)
    one = proof.step("one term is empty", terms.counts(a, 0) == 1, by=by, induction=a)
    natural = proof.step(
        "no count is negative",
        count(a, r) >= 0,
        by=by,
        induction=a + r,
        smaller=[{"a": a - 1}, {"r": r - 1}],
    )
    proof.conclude(by=[ruled, one, natural])


@lemma
def terms_are_few(proof: Argument) -> None:
    terms, a, r = Terms(proof), proof.constant("a"), proof.constant("r")
    n, count, power = terms.n, terms.count, terms.power
    proof.premise("the sizes are natural", both(n >= 0, r >= 0))
    proof.goal("at most ⟦n^r⟧ terms have size ⟦r⟧", both(count(n, r) >= 0, count(n, r) <= power(r)))

    rules = [proof.use(pascals_rule, a=a, r=size) for size in (r, r - 1, r - 2)]
    fewer = proof.step(
        "fewer variables make no more terms",
        implies(both(a >= 1, r >= 1), count(a - 1, r - 1) <= count(a, r - 1)),
        by=rules,
    )
    factor = proof.step(
        "one more place multiplies the terms by at most the number of variables",
        implies(both(a >= 0, r >= 1), count(a, r) <= a * count(a, r - 1)),
        by=[rules[0], fewer],
        induction=a,
    )
    at_n = [proof.instance("so it is over all ⟦n⟧", each, {"a": n}) for each in (factor, rules[0])]
    unfolded = proof.step(
        "the power grows by ⟦n⟧", power(r) == choose(r <= 0, 1, n * power(r - 1)), by=[power]
    )
    proof.conclude(by=[*at_n, unfolded], induction=r)


@lemma
def a_term_avoids(proof: Argument) -> None:
    """`inside(j, y)` says that point y satisfies conjunction j, which has the variables `needs`."""
    terms = Terms(proof)
    n, m, size, x, y, j = terms.n, *map(proof.constant, ("m", "size", "x", "y", "j"))
    needs, inside = (proof.function(name, 2, sort="Bool") for name in ("needs", "inside"))

    def is_conjunction(j: Value, y: Value) -> Value:
        return inside(j, y) == terms.satisfies(lambda v: needs(j, v), y)

    def avoids(r: Value, t: Value, y: Value) -> Value:
        return implies(terms.holds(n, r, t, y), every(r, lambda i: negation(inside(i, y))))

    def will_do(t: Value) -> Value:
        return both(terms.holds(n, size, t, x), every(m, lambda y: avoids(size, t, y)))

    proof.premise("⟦x⟧ is a point", both(n >= 0, size >= 0, below(x, m)))
    proof.premise("there are some conjunctions", every(size, m, is_conjunction))
    proof.premise("⟦x⟧ satisfies none", every(size, lambda j: negation(inside(j, x))))
    proof.goal("a term holds of ⟦x⟧ and avoids them all", some(terms.count(n, size), will_do))

    longer, lengthened = _lengthening(proof, terms)
    lacked, found = proof.witness(
        "lacked", n, lambda v, j: both(needs(j, v), negation(terms.has(v, x)))
    )
    built = proof.recursive(
        "built", lambda: 0, lambda before, j: longer(n + j, j, before(), lacked(j))
    )
    a, v = proof.constant("a"), lacked(j - 1)
    empty = proof.step(
        "the empty term always holds",
        both(terms.counts(a, 0) == 1, terms.meets(a, 0, 0, y)),
        by=[terms.counts, terms.meets],
        only=True,
        induction=a,
    )
    starts = [proof.instance("the term starts empty", empty, {"a": n, "y": z}) for z in (x, y)]
    last = {"a": n, "r": j - 1, "t": built(j - 1), "v": v}
    grows = [proof.instance("it gains a variable", lengthened, last | {"y": z}) for z in (x, y)]
    unfolded = proof.step(
        "that is how it is built",
        built(j) == choose(j <= 0, 0, longer(n + (j - 1), j - 1, built(j - 1), v)),
        by=[built],
        only=True,
    )
    with proof.suppose("⟦y⟧ is a point", below(y, m)):
        with proof.suppose("conjunction ⟦j − 1⟧ is one of them", below(j - 1, size)):
            fails = proof.step("⟦x⟧ fails it", negation(inside(j - 1, x)))
            lacks = proof.step(
                "so ⟦x⟧ lacks a variable that it needs",
                both(below(v, n), needs(j - 1, v), negation(terms.has(v, x))),
                by=[fails, found],
            )
            has = proof.step(
                "a point inside it has that variable",
                implies(inside(j - 1, y), terms.has(v, y)),
                by=[lacks],
            )
        t = built(j)
        good = both(below(t, terms.count(n, j)), terms.holds(n, j, t, x), avoids(j, t, y))
        so_far = proof.step(
            "the term holds of ⟦x⟧, and avoids the first ⟦j⟧ conjunctions",
            implies(below(j, size + 1), good),
            by=[*starts, *grows, unfolded, lacks, has],
            only=True,
            induction=j,
        )
        whole = proof.instance("in the end it avoids them all", so_far, {"j": size})
    at_x = proof.instance("⟦x⟧ is such a point", whole, {"y": x})
    done = both(below(built(size), terms.count(n, size)), will_do(built(size)))
    reasons = [*proof.premises, at_x, whole.for_all(y)]
    proof.conclude(by=[proof.step("that term will do", done, by=reasons, only=True)], only=True)


def _lengthening(proof: Argument, terms: Terms) -> tuple[Function, Fact]:
    """The number of the term that is t with v added, and the fact that it is."""
    a, r, t, v, y = map(proof.constant, "artvy")
    n, counts, count, holds = terms.n, terms.counts, terms.count, terms.holds

    def number(before: Function, j: Value, r: Value, t: Value, v: Value) -> Value:
        first, with_first = n - (j + 1 - r), counts(j, r - 1)
        without = counts(j + 1, r) + before(r, t - with_first, v)
        return choose(v == first, t, choose(t < with_first, before(r - 1, t, v), without))

    longer = proof.recursive("longer", lambda *_: 0, number, arity=4)
    u, with_first = longer(a + r, r, t, v), count(a, r - 1)
    rest = t - with_first

    def unfolding(r: Value, t: Value) -> Value:
        lacks_all = both(negation(terms.has(n - a, y)), holds(a, r - 1, t, y))
        without = holds(a - 1, r, t - count(a, r - 1), y)
        return holds(a, r, t, y) == choose(t < count(a, r - 1), lacks_all, without)

    without = count(a, r) + longer(a - 1 + r, r, rest, v)
    cases = choose(v == n - a, t, choose(t < with_first, longer(a + r - 1, r - 1, t, v), without))
    unfolded = [
        proof.step(name, implies(a + r >= 1, formula), by=[definition], only=True)
        for name, formula, definition in (
            ("the term has the first variable or not", unfolding(r, t), terms.meets),
            ("so has the longer one", unfolding(r + 1, u), terms.meets),
            ("the new variable is the first, or goes into the rest", u == cases, longer),
        )
    ]
    rules = [proof.use(pascals_rule, a=a, r=size) for size in (r - 1, r, r + 1)]
    rules.append(proof.use(pascals_rule, a=a - 1, r=r + 1))
    lacks_all = both(holds(a, r, t, y), negation(terms.has(v, y)))
    return longer, proof.step(
        "a term with one more variable is a term",
        implies(
            both(r >= 0, below(v - (n - a), a), below(t, count(a, r))),
            both(below(u, count(a, r + 1)), holds(a, r + 1, u, y) == lacks_all),
        ),
        by=[*unfolded, *rules],
        only=True,
        induction=a + r,
        smaller=[{"r": r - 1}, {"a": a - 1, "t": rest}],
    )


@lemma
def power_of_sum(proof: Argument) -> None:
    terms, a, b = Terms(proof), proof.constant("a"), proof.constant("b")
    power = terms.power
    proof.premise("the exponents are natural", both(a >= 0, b >= 0))
    proof.goal("⟦n^(a+b) = n^a · n^b⟧", power(a + b) == power(a) * power(b))
    unfolded = [
        proof.step(
            "the power grows by ⟦n⟧",
            power(r) == choose(r <= 0, 1, terms.n * power(r - 1)),
            by=[power],
        )
        for r in (b, a + b)
    ]
    proof.conclude(by=unfolded, induction=b)
