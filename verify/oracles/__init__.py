"""The searches that stand in for the adversary."""
