"""The likelihood as a function that users call, and tables of points."""
