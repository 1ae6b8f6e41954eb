"""Running a function's own code on symbolic distances, so that z3 can decide its axioms."""
