"""Deciding a proof's steps, with no tie and no guards."""

from clusterproof.verify.questions.proof import satisfiable
from clusterproof.verify.recheck.proof import obligations


def scripts_of(proof):
    return obligations(proof.derivation(), [premise.name for premise in proof.premises])


def follows(proof):
    return not any(satisfiable(script.smtlib) for script in scripts_of(proof))
