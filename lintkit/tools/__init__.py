"""Formatters and linters, and the processes that they run in."""
