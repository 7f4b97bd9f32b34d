"""Runs the hooks of pre-commit and prek as tools."""
