"""Reads a file as clauses: how it splits, which are dated cases, and which resemble each other."""
