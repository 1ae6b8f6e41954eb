"""Computing a stored bound again."""

from clusterproof.algorithms import Instance, Partition
from clusterproof.reports.records import Bound, InstanceRecord
from clusterproof.reports.records.base import Parameters
from clusterproof.verify.game.family import Family, with_measures
from clusterproof.verify.inputs.parameters import restored
from clusterproof.verify.recheck.kernel import Wrong


def confirm_bound(
    bound: Bound,
    record: InstanceRecord,
    instance: Instance,
    settings: Parameters | None = None,
    target: Partition | None = None,
) -> None:
    """Raise `Wrong` unless the formula comes to the stored value."""
    # SymPy is slow to import, and only a bound needs it.
    from clusterproof.verify.inputs.formula import Formula

    formula = Formula(bound.formula)
    values = Family(record.source, restored(record.parameters)).variables(instance, formula.names)
    values |= settings or {}
    if target is not None:
        values = with_measures(values, instance, target, formula.names)
    if formula.at(values) != bound:
        raise Wrong(f"the bound {bound.formula} does not come to {bound.value}")
