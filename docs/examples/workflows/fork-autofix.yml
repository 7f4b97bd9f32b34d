# In place of fork-review.yml: it also pushes a style commit, to forks too. It checks nothing out.
name: Lint autofix
on:
  workflow_run:
    workflows: [Lint]
    types: [completed]
permissions: {}
concurrency:
  group: autofix-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}
jobs:
  autofix:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/lintkit@main
        with:
          commands: autofix review
          autofix-forks: true
          # A maintainer's or an app's, with actions: read, contents: write, pull-requests: write.
          token: ${{ secrets.LINTKIT_TOKEN }}
