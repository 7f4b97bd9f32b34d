"""Gives a Python formatter some statements of a file in place of all of it."""
