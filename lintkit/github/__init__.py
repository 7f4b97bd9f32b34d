"""Deals with GitHub's events, its runner and its API. Only `cli` imports this package."""
