name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: 0
  # The oldest that the project supports.
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - name: Run every check
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Lint, and run the tests that need no desktop
        if: runner.os != 'Linux'
        run: |
          cargo xtask lint
          cargo test --locked --no-fail-fast

  package:
    strategy:
      fail-fast: false
      matrix:
        # A program runs only where glibc is as new as where it was built.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo xtask package
      - name: Install the .deb, try it and remove it
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends ./target/dist/codogotchi_*.deb jq xauth xvfb
          xvfb-run --auto-servernum .ci/try-installed codogotchi
          sudo apt-get remove --yes codogotchi
      - name: Unpack the tarball and try it
        if: runner.os != 'Windows'
        run: |
          tar -xzf target/dist/codogotchi-*.tar.gz -C "$RUNNER_TEMP" --strip-components=1
          .ci/try-installed "$RUNNER_TEMP/bin/codogotchi"
      - name: Unpack the app and try it
        if: runner.os == 'macOS'
        run: |
          ditto -x -k target/dist/codogotchi-*.app.zip "$RUNNER_TEMP"
          codesign --verify --strict "$RUNNER_TEMP/Codogotchi Pet.app"
          .ci/try-installed "$RUNNER_TEMP/Codogotchi Pet.app/Contents/MacOS/codogotchi"
      - name: Unpack the zip and try it
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Expand-Archive (Get-Item target/dist/codogotchi-*.zip) $env:RUNNER_TEMP
          $env:CODOGOTCHI_HOME = "$env:RUNNER_TEMP/pet"
          '{"session_id": "s", "hook_event_name": "UserPromptSubmit"}' |
            & "$env:RUNNER_TEMP/codogotchi/codogotchi-hook.exe" --agent claude_code | Out-Null
          $status = & "$env:RUNNER_TEMP/codogotchi/codogotchi.exe" status --json | ConvertFrom-Json
          if ($status.activity -ne 'thinking') { throw "the hook left the pet at $($status.activity)" }
      - name: Run every installed hook line through Git Bash, PowerShell 5.1, pwsh and cmd
        if: runner.os == 'Windows'
        run: cargo xtask hook-lines --bin-dir "$RUNNER_TEMP/codogotchi"
      - uses: actions/upload-artifact@v7
        with:
          name: codogotchi-${{ runner.os }}-${{ runner.arch }}
          path: target/dist
          if-no-files-found: error

  # On machines that never built the packages, as a user's has not.
  self-test:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-26, windows-2022, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: codogotchi-${{ runner.os }}-${{ runner.arch }}
          path: dist
      - name: Install the .deb and run its self-test
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends ./dist/codogotchi_*.deb openbox picom x11-utils xauth xvfb
          .ci/self-test codogotchi reports
      - name: Unpack the app and run its self-test
        if: runner.os == 'macOS'
        run: |
          ditto -x -k dist/codogotchi-*.app.zip "$RUNNER_TEMP"
          .ci/self-test "$RUNNER_TEMP/Codogotchi Pet.app/Contents/MacOS/codogotchi" reports
      - name: Unpack the zip and run its self-test
        if: runner.os == 'Windows'
        run: |
          unzip -q dist/codogotchi-*.zip -d unpacked
          .ci/self-test unpacked/codogotchi/codogotchi.exe reports
      - name: Start the pet as login would
        if: ${{ runner.os == 'Windows' && !cancelled() }}
        shell: pwsh
        run: .ci/try-launcher.ps1 (Resolve-Path unpacked/codogotchi)
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: self-test-${{ matrix.os }}
          path: reports
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, package, self-test]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: codogotchi-*
          merge-multiple: true
          path: dist
      - run: .ci/checksums "$GITHUB_REF_NAME" dist
      - name: Attach the packages to the tag's release, which is made if there is none
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" dist/* --clobber
          else
            gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
          fi
