"""The SMT adversary: z3 chooses the target, the requests and even the data.

Every model is replayed on the real learner, and the upper bound is an `unsat`. z3 is loaded only
when a search starts.
"""

from clusterproof.verify.core.oracles import AUTO
from clusterproof.verify.game.cell import WorstCaseCell
from clusterproof.verify.game.engines.smt.choice import NoEncoding, encoder_for
from clusterproof.verify.game.engines.tally import RunTally


def objection(cell: WorstCaseCell) -> str | None:
    """`auto` takes it only for an unmodified built-in, whose encoding has been tested."""
    try:
        by_tree = encoder_for(cell) == "split tree"
    except NoEncoding as error:
        return str(error)
    return "would gain nothing on this rule" if by_tree and cell.oracle == AUTO else None


def search(tally: RunTally) -> None:
    from clusterproof.verify.game.engines.smt import costliest

    costliest.search(encoder_for(tally.cell), tally)
