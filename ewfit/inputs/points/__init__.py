"""Reads values of parameters: one point, a table of them, a curve or a WCxf file."""
