"""What is worst, and what changed: negative shares by group and period."""
