"""Works out what `lintkit doctor` prints: lines of facts, and advice."""
