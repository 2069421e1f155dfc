"""Metropolis-Hastings kernels, and the methods that tune them."""
