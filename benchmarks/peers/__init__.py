"""Other samplers, on the same posterior and with their best settings."""
