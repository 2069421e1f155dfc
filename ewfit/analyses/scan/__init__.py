"""Fits on a grid of config values."""
