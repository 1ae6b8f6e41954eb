"""A proof, obligation by obligation."""

from rich.console import Console

from clusterproof.reports.records.proof import Proof
from clusterproof.reports.terminal.style import say
from clusterproof.reports.wording import counted


def show(out: Console, proof: Proof) -> None:
    say(out, proof.statement, style="bold")
    obligations = [obligation.name for obligation in proof.obligations]
    for heading, items in (
        ("Premises:", proof.premises),
        (f"{counted(len(obligations), 'obligations')}, each discharged:", obligations),
        ("It is not vacuous. Each of these fails on a small instance:", proof.guards),
    ):
        say(out, heading)
        for item in items:
            say(out, " ", item)
    say(out, proof.tie)
