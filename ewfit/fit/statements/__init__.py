"""What a fit says of its new physics, beyond the posterior."""
