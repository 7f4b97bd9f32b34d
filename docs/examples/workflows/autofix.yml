# Pushes one style commit to the pull request's branch. For forks, see fork-autofix.yml.
name: Lint
on: pull_request
permissions:
  contents: write
  pull-requests: read
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/lintkit@main
        with:
          commands: check autofix
          # With the workflow's own token, the style commit's checks wait for a maintainer.
          token: ${{ secrets.LINTKIT_TOKEN || github.token }}
