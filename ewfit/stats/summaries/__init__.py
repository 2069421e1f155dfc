"""What draws say: intervals, densities, regions, divergences and convergence."""
