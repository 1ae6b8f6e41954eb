"""The searches for a counterexample to an axiom."""
