"""Generates changes to files that were never formatted, and judges every way of fixing them."""
