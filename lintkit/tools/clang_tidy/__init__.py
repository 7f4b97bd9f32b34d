"""Runs clang-tidy on the sources that a change reaches, with the flags of the real build."""
