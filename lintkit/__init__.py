"""A lint and format gate for large Python and C++ repositories."""

__version__ = "0.3.0"
