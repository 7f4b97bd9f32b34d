"""Checks that lintkit makes itself."""
