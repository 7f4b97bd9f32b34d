"""Deals with a job of GitHub Actions: its event, its log and its summary."""
