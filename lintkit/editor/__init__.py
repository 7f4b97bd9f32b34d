"""Judges text that is not saved yet, for the language server and for `lintkit fix -`."""
