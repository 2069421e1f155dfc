"""Reads the tables of HEPData, and makes measurements of their rows."""
