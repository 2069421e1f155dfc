"""Joins physics and data in a posterior, samples it and stores the result."""
