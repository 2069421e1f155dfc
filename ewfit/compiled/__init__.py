"""Turns plain scalar functions into cached, vectorised machine code."""
