"""One file for each report format, and what they share."""
