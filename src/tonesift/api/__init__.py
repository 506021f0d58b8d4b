"""The public functions. They join reading, studying and reporting."""
