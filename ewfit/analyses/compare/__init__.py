"""Bayes factors, and how they depend on the priors."""
