name: Test and bundle

on:
  push:
    branches: [main]
    tags: ["*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    # Apart, so that a failing test does not withhold a bundle that passes its own check.
    name: ${{ matrix.task }} on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-latest, macos-latest]
        task: [test, bundle]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          xargs sudo apt-get install -y xvfb <resources/debian-packages.txt
      - name: Install Evolectern
        run: |
          python -m venv .venv
          if [ "$RUNNER_OS" = Windows ]; then scripts=.venv/Scripts; else scripts=.venv/bin; fi
          echo "$GITHUB_WORKSPACE/$scripts" >>"$GITHUB_PATH"
          "$scripts/python" -m pip install --editable ".[${{ matrix.task }}]"
      - name: Test
        if: matrix.task == 'test'
        run: python -m pytest
      - name: Bundle, and try the bundle
        if: matrix.task == 'bundle'
        run: ${{ runner.os == 'Linux' && 'xvfb-run' || '' }} python scripts/bundle --check
      - name: Pack it, as an artifact keeps neither permissions nor links
        if: matrix.task == 'bundle' && runner.os != 'Windows'
        run: tar -C dist -czf dist/Evolectern.tar.gz Evolectern && rm -r dist/Evolectern
      - uses: actions/upload-artifact@v5
        if: matrix.task == 'bundle'
        with:
          name: Evolectern-${{ runner.os }}
          path: dist
          if-no-files-found: error

  gather-wheels:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: scripts/bundle --windows-wheels
      - uses: actions/upload-artifact@v5
        with:
          name: Evolectern-windows-wheels
          path: dist/Evolectern-windows-wheels
          if-no-files-found: error

  try-wheels:
    needs: gather-wheels
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v6
        with:
          name: Evolectern-windows-wheels
      - run: call Evolectern.bat run sine-peaks --out results --plots png
        shell: cmd
