"""Finds a density's modes, and fits the proposal that samplers and evidences use."""
