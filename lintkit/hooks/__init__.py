"""Git hooks: what each one judges, and putting them in place."""
