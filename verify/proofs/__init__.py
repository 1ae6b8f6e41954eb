"""Proofs for all sizes. Stating one needs no solver; only `proving` calls z3."""
