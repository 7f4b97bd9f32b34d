"""Starts processes, keeps interpreters warm, and installs tools."""
