"""Pseudo-data, and pseudo-experiments in bulk."""
