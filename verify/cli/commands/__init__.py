"""A module for each command, with a function `command` that returns the exit code.

Each imports its machinery inside that function, so that `--help` is quick.
"""
