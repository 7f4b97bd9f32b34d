"""Keeps the private checkout that tools run in: its store, what is in it, and their variables."""
