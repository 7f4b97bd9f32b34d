"""Holds code that runs in a tool's own Python, which may be older than lintkit's."""
