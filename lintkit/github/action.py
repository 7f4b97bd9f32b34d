"""Starts the steps of action.yml, on any Python and before lintkit is installed."""

import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 15):
        print("::error title=lintkit::the input `python` must name Python 3.15 or newer")
        sys.exit(2)
    sys.path.insert(0, os.path.abspath(os.path.join(__file__, "..", "..", "..")))
    from lintkit.github.actions.steps import main

    sys.exit(main(*sys.argv[1:]))
