"""chi2 as a sum of squares, and its minima for many points or many sets of data at once."""
