"""Each language's rules and word lists."""
