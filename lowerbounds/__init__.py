"""Constructions behind the lower bounds, each checked in plain arithmetic."""
