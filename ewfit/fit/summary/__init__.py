"""What a fit found, and whether it can be trusted."""
