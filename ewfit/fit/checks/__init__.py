"""Checks that need predictions, and often a short trial fit, before the fit itself."""
