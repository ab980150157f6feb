name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  build:
    runs-on: ubuntu-24.04
    # This image is Debian 12, for which .ci/run is written, with Rust from rustup.
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      # Debian has the source of only its current glibc, so libc6-dev is brought up to date.
      - name: Install the tools
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          apt-get update
          apt-get install --yes --no-install-recommends python3-pip python3-venv gh libc6-dev \
            g++-aarch64-linux-gnu g++-mingw-w64-x86-64-win32
          rustup target add aarch64-unknown-linux-gnu x86_64-pc-windows-gnu
      - name: Check that the tag is the version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: cargo xtask dist --all-targets
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." target/dist/*
