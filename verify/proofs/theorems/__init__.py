"""Every theorem, by the id of its claim. `recheck` generates the obligations afresh from here."""

from clusterproof.verify.proofs.theorems.alpha import ALPHA_INEQUALITY
from clusterproof.verify.proofs.theorems.bucket import THEOREM_4
from clusterproof.verify.proofs.theorems.disjoint import THEOREM_3
from clusterproof.verify.proofs.theorems.disjunctions import THEOREM_2
from clusterproof.verify.proofs.theorems.intervals import THEOREM_1
from clusterproof.verify.proofs.theorems.kleinberg import IMPOSSIBILITY, THEOREM_3_1

_ALL = THEOREM_1, THEOREM_2, THEOREM_3, THEOREM_4, ALPHA_INEQUALITY, THEOREM_3_1, IMPOSSIBILITY

THEOREMS = {theorem.id: theorem for theorem in _ALL}
