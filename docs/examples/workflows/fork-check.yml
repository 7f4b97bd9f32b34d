# The first of two workflows: it runs the tools, with a token that can only read.
name: Lint
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/lintkit@main
        with:
          upload-report: true
