# Sets the status lintkit/expire. Require it in the branch's rules to keep old passes from merging.
name: Expire old checks
on:
  schedule:
    - cron: "17 */6 * * *"
  # Sets or clears the status as soon as a run ends, for forks too. Name your own workflows.
  workflow_run:
    workflows: [Tests]
    types: [completed]
  merge_group:
permissions:
  actions: read
  checks: read
  contents: read
  pull-requests: read
  statuses: write
jobs:
  expire:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/lintkit@main
        with:
          commands: expire
          args: --days 7 --skip 'license/*'
