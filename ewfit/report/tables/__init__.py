"""One module for the tables of each kind of result."""
