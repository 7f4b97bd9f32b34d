"""One file for each command. Only `main` turns errors into exit statuses."""
