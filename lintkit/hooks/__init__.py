"""Puts the git hooks in place, and knows what each one judges."""
