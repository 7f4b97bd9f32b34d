"""Holds what lintkit knows of common tools, as data.

Any tool works without it, only more slowly.
"""
