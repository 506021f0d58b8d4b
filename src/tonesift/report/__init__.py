"""Results as terminal text, HTML and LaTeX."""
