"""Readers for what users supply: files, parameters, formulas and code."""
