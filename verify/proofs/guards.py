"""Guards against vacuity: at small sizes, a change to the theorem must break it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, repeat, zip_longest
from typing import Any

from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.logic import Term, both, implies, lifted, negation
from clusterproof.verify.proofs.small_cases import SmallCase as SmallCase
from clusterproof.verify.proofs.small_cases import smallest_first
from clusterproof.verify.proofs.theorem import Unproved

_MOST_CASES = 40
"""For one query, if the theorem gives no sizes."""

_LARGE = 2**20
"""Some m above this must meet the premises."""


def guards(
    proof: Argument, small: Sequence[Mapping[str, Any]], has_model: Callable[[str], bool]
) -> Iterator[str]:
    """Each change to the theorem that a small instance refutes, in words."""
    sizes = [SmallCase(proof, given) for given in small]

    def cases(formulas: Sequence[Term]) -> Iterable[SmallCase]:
        return sizes or islice(smallest_first(proof, formulas), _MOST_CASES)

    def possible(formulas: Sequence[Term]) -> bool:
        return any(has_model(case.script(formulas)) for case in cases(formulas))

    def trials(premise: Fact) -> Iterable[tuple[list[Term], SmallCase]]:
        ways = (zip(repeat(rest), cases(rest)) for rest in _without(proof, premise))
        # Sizes that were not given are many, so each way gets its turn at the smallest.
        return filter(None, chain.from_iterable(ways if sizes else zip_longest(*ways)))

    if not proof.foils:
        raise Unproved("the proof has no foil to guard it against vacuity")
    if not possible([premise.formula for premise in proof.premises]):
        raise Unproved("the proof may be vacuous, as no small instance meets its premises")
    yield "the statement that the premises cannot all hold"
    for foil in proof.foils:
        supposed = [*proof.premises, *(proof.draft.facts[name] for name in foil.supposes)]
        if not possible([*(fact.formula for fact in dict.fromkeys(supposed)), _denied(foil)]):
            raise Unproved(
                f"the proof may be vacuous, as no small instance denies that {foil.name}"
            )
        yield f"the statement that {foil.name}"
    for premise in proof.premises:
        name = premise.name
        # The second query shows that it is this premise that makes the difference.
        if not any(
            has_model(case.script(rest)) and not has_model(case.script([*rest, premise.formula]))
            for rest, case in trials(premise)
        ):
            raise Unproved(f"the proof may be vacuous, as no small instance needs that {name}")
        yield f"the proof without the premise that {name}"


def require_large_sizes(proof: Argument, has_model: Callable[[str], bool]) -> None:
    """A machine's bound is reported for all sizes, so its premises must not cap m.

    Only their parts with no quantifier and no definition are asked, which a solver decides at once.
    """
    if not proof.models:
        return
    parts = (part for premise in proof.premises for part in _conjuncts(premise.formula))
    plain = [part for part in parts if _is_plain(part, proof)]
    if not has_model(SmallCase(proof, {}).script([*plain, proof.constant("m") > _LARGE])):
        raise Unproved(
            "the premises allow only small m, so the proof is not of all sizes; "
            "drop that limit, or let a search verify those sizes"
        )


def _conjuncts(formula: Term) -> list[Term]:
    if formula.head != "and":
        return [formula]
    return [each for part in formula.parts for each in _conjuncts(part)]


def _is_plain(term: Term, proof: Argument) -> bool:
    if term.variables or term.head in proof.draft.definitions:
        return False
    return all(_is_plain(part, proof) for part in term.parts)


def _without(proof: Argument, premise: Fact) -> Iterator[list[Term]]:
    """Ways to fail without a premise: a step that cites it, or else the goal."""
    facts = proof.draft.facts
    for step in proof.draft.steps:
        cited = [facts[each.name] for each in step.cites if each.name in facts and not each.values]
        if premise in cited and step.induction is None:
            known = [
                implies(
                    both(*(facts[n].formula for n in fact.supposes if n not in step.supposes)),
                    fact.formula,
                )
                for fact in cited
                if fact is not premise
            ]
            yield [*known, _denied(facts[step.name])]
    if proof.stated is not None:
        others = (fact.formula for fact in proof.premises if fact is not premise)
        yield [*others, _denied(proof.stated)]


def _denied(fact: Fact) -> Term:
    return lifted(negation(fact.formula))
