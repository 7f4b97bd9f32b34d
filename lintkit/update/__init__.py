"""Finds newer releases, tries each on the repository, and writes them down."""
