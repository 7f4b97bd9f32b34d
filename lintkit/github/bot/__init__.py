"""Speaks to GitHub's API, and acts on pull requests. None of it runs a tool."""
