"""Posteriors that are linear, or nearly so, in many parameters: Gaussians cut by a box."""
