"""Holds lintkit against the real pre-commit or prek, on generated hooks and changes.

1. No weaker. Where the base is clean, lintkit fails whenever the runner does. So it does on any
   base, when a hook that it does not understand fails without making an edit.
2. No stricter. Where the runner passes, lintkit passes.
3. Nothing vanishes. What a failing hook printed is shown, unless it is old or noise.
4. A shortcut changes time, never a verdict.

`python -m tests.laws` runs a thousand cases. Nothing here imports lintkit.
"""
