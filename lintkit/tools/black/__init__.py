"""black, which runs as a command or a hook like any other tool, but can take excerpts."""
