"""Products of reals. A solver that stalls on a product of terms manages one of constants."""

from clusterproof.verify.proofs.argument import Argument, lemma


@lemma
def product_is_monotone(proof: Argument) -> None:
    factor, small, large = (proof.constant(x, sort="Real") for x in ("factor", "small", "large"))
    proof.premise("the factor is not negative", factor >= 0)
    proof.premise("two numbers are in order", small <= large)
    proof.goal("so are their multiples", factor * small <= factor * large)
    proof.conclude()
