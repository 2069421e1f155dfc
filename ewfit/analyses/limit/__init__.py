"""Limits on one parameter, and exclusion curves."""
