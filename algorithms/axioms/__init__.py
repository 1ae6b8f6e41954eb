"""Axioms for clustering functions. Each is defined once, for numbers and for symbols alike."""
