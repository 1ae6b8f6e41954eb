"""The loader, which puts evidence to the kernel. It loads no engine.

Each kind of evidence has a module of its name, whose `recheck(result, evidence, code)` yields
findings and raises `Wrong` if the evidence does not hold.
"""
