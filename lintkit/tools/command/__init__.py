"""Any tool that is started as a command."""
