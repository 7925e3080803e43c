# Tests on the three systems. For a tag, also builds binaries and wheels, and drafts a release with them.
name: release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  RUST_VERSION: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      # The tests compare text files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUST_VERSION" --profile minimal && rustup default "$RUST_VERSION"
      - run: cargo test --locked

  build:
    if: startsWith(github.ref, 'refs/tags/') || github.event_name == 'workflow_dispatch'
    needs: test
    strategy:
      matrix:
        include:
          # A static binary runs on any Linux, so its wheel is tagged for both C libraries.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl, tags: --compatibility manylinux2014 musllinux_1_2 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, tags: --compatibility manylinux2014 musllinux_1_2 }
          - { os: macos-latest, target: aarch64-apple-darwin, tags: "" }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, tags: "" }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUST_VERSION" --profile minimal --target "$TARGET" && rustup default "$RUST_VERSION"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - name: Build the wheel, and with it the binary
        run: |
          pip install 'maturin>=1.9,<2'
          maturin build --release --target "$TARGET" --out dist ${{ matrix.tags }}
      - name: Try the wheel
        run: |
          pip install dist/*.whl pytest trimesh pillow
          pytest python/tests
      - name: Pack the binary
        run: |
          binary=rastty
          [ "$RUNNER_OS" != Windows ] || binary=rastty.exe
          tar -czf "dist/rastty-$TARGET.tar.gz" LICENSE README.md -C "target/$TARGET/release" "$binary"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --repo "$GITHUB_REPOSITORY" dist/*
        env:
          GH_TOKEN: ${{ github.token }}
