"""Where tools run: processes, installed environments and the private checkout."""
