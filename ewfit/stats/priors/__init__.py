"""Normalised priors, with the stages that evaluate them in a fit."""
