"""Runs clang-format, which is built in."""
