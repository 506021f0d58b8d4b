"""Studies, audits and summaries."""
