name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      # The test of Slurm needs cgroups that a hosted runner does not give.
      - run: .ci/run --no-slurm

  speed:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
      # The first parent of the merge commit is the base as it is now.
      - run: git worktree add "$RUNNER_TEMP/old" 'HEAD^1'
      - run: cd "$RUNNER_TEMP/old" && cargo build --release --locked
      - run: cargo build --release --locked
      - name: Compare counts with the baseline, and times with the base commit
        # Exit 3 means that the machine was too noisy to tell, which is no fault of the change.
        run: target/release/dokubench check reports/baseline.json --against "$RUNNER_TEMP/old/target/release/dokubench" || test $? -eq 3
