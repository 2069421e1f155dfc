"""Joins a fit's posterior to a sampling method, and runs its chains."""
