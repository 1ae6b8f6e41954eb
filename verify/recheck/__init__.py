"""The trusted core. It replays evidence with no search, and loads no oracle.

Each kind of evidence has a module of its name, whose `recheck(result, evidence, code)` yields
findings and raises `Wrong` if the evidence does not hold.
"""
