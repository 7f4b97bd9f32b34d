version: 2
updates:
  # The commits that action.yml and the workflows name, with the tags in their comments.
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: monthly
    groups:
      actions:
        patterns: ["*"]
