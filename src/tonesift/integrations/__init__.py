"""tonesift inside other libraries."""
