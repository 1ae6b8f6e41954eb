"""What every search stands on: its budget, the built-in names, z3 and Hypothesis."""
