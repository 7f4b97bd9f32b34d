"""yapf, which is built in."""
