"""Comparisons of ewfit with outside references and closed forms: ``python -m validation``."""
