"""Combines the effects of a model's scenarios, and applies them to the observables."""
