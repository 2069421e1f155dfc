"""Scripts that make the package's tables of coefficients."""
