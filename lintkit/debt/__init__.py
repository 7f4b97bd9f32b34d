"""Counts and draws the old problems of a repository, for `lintkit debt`."""
