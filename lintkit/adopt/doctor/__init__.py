"""What `lintkit doctor` finds out: lines of facts, and advice."""
