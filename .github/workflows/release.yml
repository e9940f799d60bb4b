name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    defaults:
      run:
        shell: bash
    env:
      NAME: proofmark-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      # On Windows, the texts that the binary embeds would get CRLF line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build
        run: |
          rustup toolchain install 1.95 --profile minimal
          cargo +1.95 install --locked --path . --root "$NAME" --no-track
      - name: Try the binary
        run: |
          test "$("$NAME/bin/proofmark" --version)" = "proofmark ${GITHUB_REF_NAME#v}"
          "$NAME/bin/proofmark" review src/lib.rs --no-save
      - name: Pack it with its manual and completions
        run: |
          "$NAME/bin/proofmark" man --output "$NAME/share/man/man1"
          mkdir "$NAME/share/completions"
          for shell in bash zsh fish powershell; do
            "$NAME/bin/proofmark" completions "$shell" >"$NAME/share/completions/proofmark.$shell"
          done
          cp README.md LICENSE-* "$NAME"
          tar czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: ${{ env.NAME }}.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- *.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag -- *.tar.gz SHA256SUMS
