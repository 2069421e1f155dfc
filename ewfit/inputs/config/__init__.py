"""Reads a config, with its includes and edits, into a `Problem`."""
