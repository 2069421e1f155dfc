"""Observables away from the Z pole: at low energy, and at LEP 2."""
