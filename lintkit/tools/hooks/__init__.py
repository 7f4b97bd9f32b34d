"""Runs the hooks of `.pre-commit-config.yaml` as tools."""
