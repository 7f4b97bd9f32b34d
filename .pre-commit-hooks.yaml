# always_run: the pin gate looks at the whole tree, even when no file is passed.
# require_serial: lintkit spreads the work over the cores itself.
# verbose: without it a warning would be hidden. A clean run prints nothing.
- id: lintkit
  name: lintkit
  description: Judge the change with the tools and rules of lintkit.toml. Writes nothing.
  entry: lintkit hook check
  language: python
  stages: [pre-commit, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: 3.2.0

- id: lintkit-fix
  name: lintkit fix
  description: As lintkit, but first fixes the formatting in the work tree. Never stages.
  entry: lintkit hook fix
  language: python
  stages: [pre-commit, manual]
  always_run: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
