name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    # This image is Debian 12, for which .ci/run is written, with Rust from rustup.
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # One check installs from this clone.
      - name: Install the tools
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          apt-get update
          apt-get install --yes --no-install-recommends python3-pip python3-venv
          rustup component add clippy rustfmt
          rustup target add aarch64-unknown-linux-gnu x86_64-pc-windows-gnu
      - run: .ci/run
