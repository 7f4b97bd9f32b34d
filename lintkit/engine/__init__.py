"""Goes from a selection and a config to a result."""
