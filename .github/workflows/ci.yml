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
      - uses: actions/checkout@v4
      # The test of Slurm needs cgroups that a hosted runner does not give.
      - run: .ci/run --no-slurm

  speed:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          path: new
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: old
      # In one target folder, cargo would take the first build as fresh, and the base would duel itself.
      - run: cargo install --locked --path old --root old --target-dir old/target
      - run: cargo install --locked --path new --root new --target-dir new/target
      - name: Compare counts with the baseline, and times with the base commit
        # Exit 3 means that the machine was too noisy to tell, which is no fault of the change.
        run: new/bin/dokubench check new/reports/baseline.json --against old/bin/dokubench || test $? -eq 3
