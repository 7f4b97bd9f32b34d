"""Random files that are risky to fix in part, real tools for them, and oracles."""
