name: dokubench

on: pull_request

permissions:
  contents: read

jobs:
  duel:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # The merge commit, and the commit that it is compared with.
          fetch-depth: 2
      - uses: OWNER/dokubench@main
