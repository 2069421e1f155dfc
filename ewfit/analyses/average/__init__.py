"""Averages of measurements that may disagree."""
