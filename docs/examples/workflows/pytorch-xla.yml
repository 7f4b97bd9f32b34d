# With ../pytorch-xla.toml as lintkit.toml, this replaces the lint workflow of pytorch/xla.
name: Lint
on:
  pull_request:
  push:
    branches: [master]
    tags: ["r[0-9]+.[0-9]+"]
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/lintkit@main
