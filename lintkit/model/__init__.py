"""Declares the types that every other part speaks in."""
