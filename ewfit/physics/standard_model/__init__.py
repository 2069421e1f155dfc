"""Standard Model predictions of the electroweak precision observables."""
