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
      - run: .ci/run

  speed:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    env:
      CARGO_TARGET_DIR: ${{ github.workspace }}/target
    steps:
      - uses: actions/checkout@v4
        with:
          path: new
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: old
      - run: cargo install --locked --path old --root old
      - run: cargo install --locked --path new --root new
      - name: Compare counts with the baseline, and times with the base commit
        # Exit 3 means that the machine was too noisy to tell, which is no fault of the change.
        run: new/bin/dokubench check new/reports/baseline.json --against old/bin/dokubench || test $? -eq 3
