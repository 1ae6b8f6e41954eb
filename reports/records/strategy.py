"""A learner's whole plan, as a certificate of an upper bound."""

from clusterproof.reports.records.base import Record
from clusterproof.reports.records.run import InstanceRecord


class Strategy(Record, kw_only=True, tag="strategy", tag_field="kind"):
    instance: InstanceRecord
