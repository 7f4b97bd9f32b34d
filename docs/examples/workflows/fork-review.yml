# The second of two workflows: it posts the first one's report, and checks nothing out.
name: Lint review
on:
  workflow_run:
    workflows: [Lint]
    types: [completed]
permissions:
  actions: read
  pull-requests: write
concurrency:
  group: review-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}
jobs:
  review:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/lintkit@main
        with:
          commands: review
