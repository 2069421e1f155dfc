"""Finds and loads a model: a shipped scenario, or a user's Python file."""
