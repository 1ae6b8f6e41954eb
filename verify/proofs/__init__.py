"""Proofs for all sizes. Stating one needs no solver. Users import from `verify.proving`."""
