"""Bounds on Wilson coefficients."""
