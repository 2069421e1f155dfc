"""Reads the electroweak subset of HEPfit's configuration files."""
