"""The formulas of ``formulas = griffin``: a fit to GRIFFIN's output (arXiv:2211.16272)."""
