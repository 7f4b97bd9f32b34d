# Runs this checkout's own lintkit, so activate the environment of `pip install -e ".[dev]"` first.
default_install_hook_types: [pre-commit, pre-push]
repos:
  - repo: local
    hooks:
      - id: lintkit
        name: lintkit
        entry: lintkit hook check
        language: system
        stages: [pre-commit, pre-push, manual]
        always_run: true
        require_serial: true
        verbose: true
