"""Bayesian global fit of electroweak precision data."""
