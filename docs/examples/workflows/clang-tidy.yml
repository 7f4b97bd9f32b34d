# Configures a CMake build and runs clang-tidy on what a change reaches. The action keeps each
# source's messages between runs, and the run on main leaves them for the next pull request.
name: clang-tidy
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  clang-tidy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # If your sources include generated headers, build their targets here too.
      - run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - uses: OWNER/lintkit@main
