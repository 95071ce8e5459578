name: Release
on:
  push:
    tags: ['v*']
permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # The check makes a user namespace for its chroot.
      options: --privileged
    timeout-minutes: 90
    steps:
    - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates curl git
    - uses: actions/checkout@v4
    - name: The tag is the version
      run: grep -qF "project(kschedctl VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - run: scripts/release "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
    - run: scripts/check-release
    - uses: actions/upload-artifact@v4
      with: {name: dist, path: build-release/dist}

  # The Mac's binary is built on Linux, so it is published only once it has run on a Mac.
  macos:
    needs: build
    runs-on: macos-15
    steps:
    - uses: actions/checkout@v4
    - uses: actions/download-artifact@v4
      with: {name: dist, path: dist}
    - run: |
        tar -xf dist/*-darwin-arm64.tar.gz -C dist --strip-components 1
        tests/recorded/run.py dist/bin/kschedctl

  publish:
    needs: macos
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
    - uses: actions/download-artifact@v4
      with: {name: dist, path: dist}
    - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
      env:
        GH_TOKEN: ${{ github.token }}
