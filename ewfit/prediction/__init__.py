"""From a model's parameters to its observables, compiled or at a single point."""
