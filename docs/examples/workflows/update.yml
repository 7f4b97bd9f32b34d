# Opens one pull request a week with newer hooks and tools, and says what each one brings.
name: Update linters
on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  # This job runs new releases, so it has no token that can write.
  update:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - run: pipx install --python python3.15 git+https://github.com/OWNER/lintkit
      - name: Update, and mend what can be mended
        run: |
          mkdir "$RUNNER_TEMP/update"
          lintkit update --format markdown > "$RUNNER_TEMP/update/description.md"
          # Status 1 means that problems are left, which the pull request's own check will show.
          git diff --quiet || lintkit fix --base HEAD --format text || [ $? = 1 ]
          git diff --binary > "$RUNNER_TEMP/update/change.patch"
      - uses: actions/upload-artifact@v7
        with:
          name: update
          path: ${{ runner.temp }}/update
  propose:
    needs: update
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: update
          path: ${{ runner.temp }}/update
      - name: Open or renew the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          [ -s "$RUNNER_TEMP/update/change.patch" ] || exit 0
          git switch --create update-linters
          git apply --index "$RUNNER_TEMP/update/change.patch"
          git -c user.name="github-actions[bot]" \
            -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --message "Update linters"
          git push --force origin update-linters
          body="$RUNNER_TEMP/update/description.md"
          if [ -n "$(gh pr list --head update-linters --json number --jq '.[].number')" ]; then
            gh pr edit update-linters --body-file "$body"
          else
            gh pr create --head update-linters --title "Update linters" --body-file "$body"
          fi
