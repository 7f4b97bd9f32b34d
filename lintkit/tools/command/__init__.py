"""Runs any tool that is started as a command."""
