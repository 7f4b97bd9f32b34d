"""Runs yapf, which is built in."""
