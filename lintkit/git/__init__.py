"""Holds the only code that runs git."""
