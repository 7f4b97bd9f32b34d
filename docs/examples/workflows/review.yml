# Suggestions and a comment, for branches of this repository. For forks, see fork-check.yml.
name: Lint
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: lint-${{ github.ref }}
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/lintkit@main
        with:
          commands: check review
