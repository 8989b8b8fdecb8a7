name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install maturin
      - run: cargo build --release --locked
      - run: maturin build --release --out dist
      - name: Do the main job with the binary, and with the wheel
        run: |
          target/release/dokubench run -o "$RUNNER_TEMP/binary"
          target/release/dokubench check reports/baseline.json
          pip install dist/*.whl
          dokubench run -o "$RUNNER_TEMP/wheel"
      - run: tar -czf "dist/dokubench-$GITHUB_REF_NAME-$TARGET.tar.gz" LICENSE-MIT LICENSE-APACHE -C target/release dokubench
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --verify-tag
        env:
          GH_TOKEN: ${{ github.token }}
