"""The records that every search returns and every report draws."""

from clusterproof.reports.records.result import (
    Bound,
    ClaimRecord,
    Example,
    FoilRecord,
    Result,
    Results,
    Verdict,
    overall,
)
from clusterproof.reports.records.run import Failure, InstanceRecord, Run, Step

__all__ = [
    "Bound",
    "ClaimRecord",
    "Example",
    "Failure",
    "FoilRecord",
    "InstanceRecord",
    "Result",
    "Results",
    "Run",
    "Step",
    "Verdict",
    "overall",
]
