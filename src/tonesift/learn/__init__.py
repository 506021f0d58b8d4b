"""From a matrix to weights."""
