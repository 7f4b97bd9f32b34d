"""What acts on a pull request. None of it runs a tool."""
