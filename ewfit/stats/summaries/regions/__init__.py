"""Highest-density regions of two quantities."""
