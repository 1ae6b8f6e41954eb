"""Loading a function's paths for the kernel, which derives each from its input and decides."""

import re
import warnings
from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any

import numpy as np

from clusterproof.algorithms import Axiom, Impossible, Partition
from clusterproof.algorithms.axioms.shape import Richness
from clusterproof.algorithms.partitions import canonical
from clusterproof.reports import wording
from clusterproof.reports.records import Result
from clusterproof.reports.records.paths import AxiomPaths, Call
from clusterproof.reports.records.question import AxiomQuestion
from clusterproof.reports.records.violation import Reach
from clusterproof.verify.axioms.coverage import all_inputs, narrowed, out_of_reach, sizes_in_words
from clusterproof.verify.axioms.failures import Misbehaved, Refused
from clusterproof.verify.axioms.probing import MOST_POINTS
from clusterproof.verify.axioms.subject import Subject
from clusterproof.verify.core.budget import tick
from clusterproof.verify.inputs.code import FAULTS, describe
from clusterproof.verify.recheck.findings import Code, Finding, NotRun
from clusterproof.verify.recheck.kernel import TooLarge, Wrong, axioms, paths
from clusterproof.verify.recheck.kernel.inputs import in_domain
from clusterproof.verify.recheck.kernel.reals import Path
from clusterproof.verify.recheck.matrices import Matrix, solver, stored_matrix, with_ties
from clusterproof.verify.recheck.violation import function_of, rule_of, stored_axiom, stored_subject

TRUSTED = "cvc5, and that the code keeps no state and treats the kernel's numbers as real numbers"


class Calls(dict[tuple[int, int | None], list[Path] | None]):
    """A call must have paths or be left out, for the kernel to ask about it."""

    def __missing__(self, key: tuple[int, int | None]) -> None:
        raise Wrong(f"there are no paths for the call on {_told(*key)}")


def recheck(result: Result, certificate: AxiomPaths, code: Code) -> Iterator[Finding]:
    reach = result.witness if isinstance(result.witness, Reach) else None
    if result.verdict != ("refuted" if reach else "verified"):
        raise Wrong(f"such paths do not make the verdict {result.verdict}")
    axiom = stored_axiom(result, certificate.axiom, (Richness if reach else Axiom).evidence, code)
    subject = stored_subject(result, certificate.function, code)
    _match_question(result, certificate, subject, axiom.name)
    _match_scope(result, certificate, subject, reach is None and axiom.moves.copies > 0)
    calls = _followed(certificate, subject)
    if reach is None:
        rule = axioms.RULES.get(certificate.axiom) or rule_of(axiom)
        for n in certificate.sizes:
            paths.require_rule(rule, function_of(subject), n, calls, solver)
        sizes = sizes_in_words(certificate.sizes)
        yield Finding(
            "confirmed", f"{subject.name} has {axiom.name} on all inputs of {sizes} points"
        )
    else:
        yield _out_of_reach(result, reach, certificate, axiom, subject, calls)
    yield Finding("trusted", TRUSTED)
    if reach is None and certificate.axiom not in axioms.RULES:
        yield Finding("trusted", f"the code of {axiom.name}, and that it lists all its moves")


def _out_of_reach(
    result: Result,
    reach: Reach,
    certificate: AxiomPaths,
    axiom: Richness,
    subject: Subject,
    calls: Calls,
) -> Finding:
    asked = certificate.axiom, certificate.function, certificate.sizes
    if asked != (reach.axiom, reach.function, [reach.n]):
        raise Wrong("the paths are for another question than the partitions that are reached")
    found = calls[reach.n, subject.k] or []
    paths.require_cover(found, reach.n, subject.domain, solver)
    required = set(axioms.RICHNESS.get(reach.axiom, axiom.required)(reach.n, subject.k))
    missing = required - {path.output for path in found}
    if not reach.missing or not set(map(canonical, reach.missing)) <= missing:
        raise Wrong("the paths do not leave out the partitions that are stored as missing")
    said = out_of_reach(len(missing), len(required))
    if result.claim is None and result.reason != said:
        raise Wrong(f"the paths show that {said}, which is not the stored reason")
    return Finding("confirmed", f"{said} of {reach.n} points")


def _match_question(result: Result, certificate: AxiomPaths, subject: Subject, axiom: str) -> None:
    asked, function = result.question, certificate.function
    if not isinstance(asked, AxiomQuestion) or asked.axiom != axiom:
        raise Wrong(f"the paths are for {axiom}, which the question does not name")
    # A live object is stored by the name of its class, in <>.
    if function.name not in (asked.function, f"<{re.split('[:.]', asked.function)[-1]}>"):
        raise Wrong(f"the paths are for {function.name}, which the question does not name")
    # A seed that was left open has been set.
    seeds = {name: v for name, v in function.parameters.items() if name == "random_state"}
    if function.parameters not in (asked.parameters, asked.parameters | seeds):
        raise Wrong("the paths are for other parameters than the question")
    if subject.is_estimator or not subject.form.is_matrix:
        raise Wrong(f"paths say nothing of {subject.name}, which is no plain function of a matrix")


def _match_scope(result: Result, certificate: AxiomPaths, subject: Subject, copies: bool) -> None:
    """The scope must be the one that these paths would be given."""
    plain = {
        len(call.points): len(call.paths)
        for call in certificate.calls
        if call.k == subject.k and call.points == list(range(len(call.points)))
    }
    named = set(certificate.sizes) - set(certificate.trivial)
    if not named or min(certificate.sizes) < 2 or not set(certificate.sizes) <= plain.keys():
        raise Wrong("the certificate lacks the paths for a size")
    counts = {n: plain[n] for n in named}
    covered = all_inputs(subject, counts, "distinct points" if copies else "points")
    covered = narrowed(covered, any(rows > 1 for rows, _ in certificate.left_out))
    worded = result.covering(covered).scope
    # Only a claim may put the scope in other words, and those are listed as trusted.
    if result.scope.startswith(str(result.question)) and result.scope != worded:
        raise Wrong(f"the scope is not what the paths cover, which is {covered}")


def _followed(certificate: AxiomPaths, subject: Subject) -> Calls:
    calls = Calls()
    for rows, k in certificate.left_out:
        _require_refused(subject, rows, k)
        calls[rows, k] = None
    for call in certificate.calls:
        key = len(call.points), call.k
        calls[key] = [*(calls.get(key) or ()), *followed_paths(call, subject)]
    if subject.noise_is_doubtful:
        raise Wrong("the label -1 could be noise or a cluster")
    return calls


def followed_paths(call: Call, subject: Subject) -> Iterator[Path]:
    inputs = [stored_matrix(stored.input, len(call.points)) for stored in call.paths]
    for x, stored in zip(inputs, call.paths, strict=True):
        if (path := _replayed(subject, x, call.k)).output != canonical(stored.clusters):
            clusters = wording.clustering(stored.clusters)
            raise Wrong(f"the input of a path does not give the stored clusters {clusters}")
        yield path
    for x in with_ties(inputs):
        if in_domain(x, subject.domain):
            _replayed(subject, x, call.k)


def _replayed(subject: Subject, x: Matrix, k: int | None) -> Path:
    """The path of an input, if the function gives the same on floats. Built-ins never round."""
    path, floats = paths.follow(partial(_on_reals, subject, k), x), np.array(x, float)
    try:
        if subject(floats, k) == path.output:
            return path
        # Rounding may turn a tie. It then does so without NumPy's compiled loops too.
        can_round = path.tied and not (subject.built_in and floats.tolist() == x)
        rounded = can_round and subject(floats.astype(object), k) != path.output
        if rounded and subject(np.array(x, object), k) == path.output:
            return path
    except Misbehaved as error:
        raise Wrong(str(error)) from None
    raise Wrong(f"{subject.name} answers differently on numbers and on symbols: {floats.tolist()}")


def _on_reals(subject: Subject, k: int | None, rows: Matrix) -> Partition:
    def identity(i: int) -> Hashable:
        """Its first copy, which a point of noise stays with."""
        return next(j for j in range(i + 1) if rows[i][j] == 0 and rows[i] == rows[j])

    tick()
    d: Any = np.array(rows, object)
    for i in range(len(d)) if not subject.built_in else ():
        d[i, i] = np.float64(0)  # as a user's code would find it
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            clusters: Partition = subject.kind.read(subject.raw(d, k), len(d), identity, set())
    except MemoryError:
        raise
    except TooLarge as error:
        raise NotRun(str(error)) from None
    except Impossible as error:
        raise Wrong(str(error)) from None
    except FAULTS as error:
        raise NotRun(f"on the kernel's numbers it fails with {describe(error):.120}") from None
    return clusters


def _require_refused(subject: Subject, rows: int, k: int | None) -> None:
    if not 1 <= rows <= MOST_POINTS + 1:
        raise Wrong(f"there is no call on {rows} points to leave out")
    try:
        subject(subject.form.from_line(np.arange(rows) / 8) if rows > 1 else np.zeros((1, 1)), k)
    except (Refused, Impossible):
        return
    except Misbehaved as error:
        if rows == 1:
            return  # one point has but one partition
        raise Wrong(str(error)) from None
    raise Wrong(f"the call on {_told(rows, k)} is left out, but the function answers it")


def _told(rows: int, k: int | None) -> str:
    return f"{rows} points" + (f" with k={k}" if k else "")
