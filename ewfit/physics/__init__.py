"""Predictions as pure functions of the parameters: no statistics and no I/O."""
