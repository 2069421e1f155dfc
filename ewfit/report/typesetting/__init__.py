"""A table and its cells, and how they are set as text, CSV, LaTeX and HTML."""
