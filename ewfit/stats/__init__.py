"""Priors, samplers and Bayesian statistics for any log-density: no physics."""
