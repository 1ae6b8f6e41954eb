"""Clustering functions, in exact arithmetic and with fixed orders for ties."""
