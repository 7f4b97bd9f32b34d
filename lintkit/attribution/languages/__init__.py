"""Holds what lintkit must know of a language to apply only part of a formatter's work."""
