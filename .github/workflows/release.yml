# Builds and tries every package. For a tag it also drafts a release and publishes the playground.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The module writes into Python's strings, which the stable ABI does not allow, so each Python
  # needs a wheel of its own.
  native:
    strategy:
      fail-fast: false
      matrix:
        platform:
          - { name: glibc-x86_64, runner: ubuntu-24.04, image: manylinux_2_28_x86_64 }
          - { name: glibc-aarch64, runner: ubuntu-24.04-arm, image: manylinux_2_28_aarch64 }
          - { name: musl-x86_64, runner: ubuntu-24.04, image: musllinux_1_2_x86_64 }
          - { name: musl-aarch64, runner: ubuntu-24.04-arm, image: musllinux_1_2_aarch64 }
          - { name: macos-aarch64, runner: macos-15 }
          - { name: macos-x86_64, runner: macos-15-intel }
          - { name: windows-x86_64, runner: windows-2025 }
        python: ["3.10", "3.11", "3.12", "3.13", "3.14", "3.14t"]
    runs-on: ${{ matrix.platform.runner }}
    env:
      PARTS: ${{ matrix.python == '3.14' && 'binary c wheel' || 'wheel' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - if: matrix.platform.image
        run: >-
          docker run --rm --volume "$PWD:/source" --workdir /source
          quay.io/pypa/${{ matrix.platform.image }}
          bash .ci/with-rust cargo xtask dist --check --python python${{ matrix.python }} ${{ env.PARTS }}
      - if: ${{ !matrix.platform.image }}
        uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: ${{ !matrix.platform.image }}
        run: |
          rustup update stable --no-self-update
          cargo xtask dist --check --python python ${{ env.PARTS }}
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.platform.name }}-${{ matrix.python }}
          path: target/dist
          if-no-files-found: error

  portable:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: rustup update stable --no-self-update
      - run: cargo xtask dist --check ${TAG:+--tag "$TAG"} sdist npm playground crates
        env:
          TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: dist-portable
          path: target/dist
          if-no-files-found: error
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/playground

  draft:
    if: github.ref_type == 'tag'
    needs: [native, portable]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: dist-*
          merge-multiple: true
      - run: |
          sha256sum -- * > "$RUNNER_TEMP/SHA256SUMS"
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag ./* "$RUNNER_TEMP/SHA256SUMS"
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}

  playground:
    if: github.ref_type == 'tag'
    needs: [native, portable]
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
