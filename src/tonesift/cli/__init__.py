"""The command: one file per verb, which parses, calls the library and prints."""
