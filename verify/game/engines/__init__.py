"""The searches for a learner's worst case."""
