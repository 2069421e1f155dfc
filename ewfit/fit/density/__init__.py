"""A problem as a density: its likelihood, its posterior, and the forms that methods need."""
