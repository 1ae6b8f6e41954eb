"""A counterexample to a step, in the names that the proof's author chose."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.counterexample import Counterexample
from clusterproof.verify.proofs.logic import Symbol, Term, Value
from clusterproof.verify.proofs.moves import Move

_MOST_DRAWN = 64


def explained(proof: Argument, step: Fact, found: Counterexample) -> list[str]:
    draft, move = proof.draft, proof.draft.moves.get(step.name)
    indices = found.failing_indices(step.formula)
    # The move comes first, since telling it may read more of the unknowns.
    lines = [] if move is None else list(_of_move(move, found))
    told: set[Any] = set()
    if move is not None:
        fields = [*move.positions, *(field for state in move.states.values() for field in state)]
        told = {field.head if isinstance(field, Term) else field for field in fields}
    read = [symbol for symbol in draft.symbols.values() if symbol in found.tables]
    unknown = [s for s in read if s not in told and s not in draft.definitions]
    defined = [s for s in read if s in step.formula.symbols - told and s in draft.definitions]
    for title, symbols in ("Then", defined), ("Given", unknown):
        if symbols:
            values = {s.name.rpartition("/")[2]: _table(found.tables[s]) for s in symbols}
            lines.insert(0, f"{title}: {_listed(values)}")
    if indices:
        names = {name[1:].rpartition(".")[0]: index for name, index in indices.items()}
        lines.append(f"It fails at: {_listed(names)}")
    return ["It is false in this case, which was checked by evaluation.", *lines]


def _of_move(move: Move, found: Counterexample) -> Iterator[str]:
    states = move.states.values()
    proposals = [_proposal(move.machine, state, found) for state in states]
    ranks = [found.value(move.machine.rank(state)) for state in states]
    for i, (title, state) in enumerate(move.states.items()):
        if i:
            positions = [found.value(p) for p in move.positions]
            clusters = [proposals[0][p] if p < len(proposals[0]) else "?" for p in positions]
            named = " with ".join(f"{c} at {p}" for c, p in zip(clusters, positions, strict=True))
            yield f"Request: {move.request} {named}"
        values = {
            name: _field(field, [other[j] for other in states], found)
            for j, (name, field) in enumerate(zip(state._fields, state, strict=True))
        }
        proposal = " ".join(proposals[i]) or "empty"
        yield f"{title}: {_listed(values)}; proposal {proposal}; rank {ranks[i]}"
    if "Start" in move.states:
        yield f"Bound: {found.value(move.machine.bound())}"


def _proposal(machine: Any, state: Any, found: Counterexample) -> list[str]:
    points = range(min(found.value(machine.m), _MOST_DRAWN))
    return [
        "{" + ", ".join(str(x) for x in points if found.value(machine.holds(state, p, x))) + "}"
        for p in range(min(found.value(state.size), _MOST_DRAWN))
    ]


def _field(field: Any, alike: Iterable[Any], found: Counterexample) -> str:
    """A function is shown wherever it has been read, in this state or another."""
    if not isinstance(field, Symbol):
        return str(found.value(field))
    places = {place for other in alike for place in found.tables.get(other, {})}
    return _table({place: found.value(field(*place)) for place in sorted(places)})


def _table(entries: Mapping[tuple[int, ...], Value]) -> str:
    """A constant, lists if the arguments run from 0 with no gap, or else a dictionary."""
    if () in entries:
        return str(entries[()])
    if not entries:
        return "anything"
    axes = [range(len({*column})) for column in zip(*entries, strict=True)]
    if {*entries} == {*product(*axes)}:
        rows = ({place[1:]: v for place, v in entries.items() if place[0] == i} for i in axes[0])
        return f"[{', '.join(map(_table, rows))}]"
    pairs = (f"{p[0] if len(p) == 1 else p}: {value}" for p, value in sorted(entries.items()))
    return "{" + ", ".join(pairs) + "}"


def _listed(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())
