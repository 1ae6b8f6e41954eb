"""The SMT adversary: z3 chooses the target, the requests and even the data.

Every model is replayed on the real learner, and the upper bound is an `unsat`. z3 is loaded only
when a search starts.
"""

from clusterproof.verify.oracles.question import Question
from clusterproof.verify.oracles.smt.choice import NoEncoding, encoder_for
from clusterproof.verify.oracles.tally import Tally


def search(tally: Tally) -> None:
    encoder = encoder_for(tally.question)
    from clusterproof.verify.oracles.smt import adversary

    adversary.search(encoder, tally)


def stands_in(question: Question) -> bool:
    """Whether the learner is an unmodified built-in whose encoding can answer the question."""
    try:
        return encoder_for(question) != "split tree"
    except NoEncoding:
        return False
