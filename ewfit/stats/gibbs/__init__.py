"""Gibbs sampling: an engine that runs a list of block updates, and the blocks that ship with it."""
