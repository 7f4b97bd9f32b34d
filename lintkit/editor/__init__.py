"""Judging text that is not saved yet: the language server, and the filter for editors."""
