"""Concept classes. Each is a function from parameters to one instance, or many."""
