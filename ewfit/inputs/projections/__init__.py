"""Future colliders, and the data that they are expected to give."""
