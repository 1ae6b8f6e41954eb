"""The command line."""

from clusterproof.verify.cli.exits import main

__all__ = ["main"]
