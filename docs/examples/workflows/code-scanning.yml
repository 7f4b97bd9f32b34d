# Lists every problem of the default branch, old ones too, in code scanning.
name: Code scanning
on:
  schedule:
    - cron: "43 4 * * 1"
permissions:
  actions: read
  contents: read
  security-events: write
jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: lintkit
        uses: OWNER/lintkit@main
      - if: ${{ !cancelled() && steps.lintkit.outputs.sarif }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.lintkit.outputs.sarif }}
