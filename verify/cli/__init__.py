"""The command line."""

from clusterproof.verify.cli.app import main

__all__ = ["main"]
