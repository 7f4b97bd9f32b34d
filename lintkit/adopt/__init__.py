"""Sets lintkit up in a repository: `init` and `doctor`."""
