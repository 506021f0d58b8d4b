"""The experiments of two papers, as studies of any corpus."""
