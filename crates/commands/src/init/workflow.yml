name: dokubench

on:
  pull_request:
  push:
    # Your default branch must be here. Pull requests share only the cache that a run on it saves.
    branches: [main, master]

permissions:
  contents: read

jobs:
  duel:
    runs-on: {runner}
    steps:
      - uses: actions/checkout@v5
        with:
          # The merge commit, and the commit that it is compared with.
          fetch-depth: 2
      # It duels the change with its base at 5%, and with the latest tag at 10%. The input drift-base pins another revision.
      - uses: {owner}/dokubench@main
