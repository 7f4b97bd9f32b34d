"""`lintkit debt`: the old problems of a repository, counted and drawn."""
