"""From token ids to a sparse matrix."""
