"""Holds one file for each report format, and what they share."""
