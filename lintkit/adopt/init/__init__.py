"""Works out a config from the files that say how a repository is linted today."""
