"""Reads configs, data files and plug-ins into validated, immutable objects."""
