name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # The sanitizers turn address randomization off, which Docker's default profile forbids.
      options: --security-opt seccomp=unconfined
    timeout-minutes: 90
    steps:
    - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates curl git
    - uses: actions/checkout@v4
    - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - run: .ci/run

  # The usual build compiles files in batches, where one can lean on another's includes.
  file-by-file:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
    - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
    - uses: actions/checkout@v4
    - run: xargs scripts/install-packages <cmake/debian-packages.txt
    - run: cmake --preset debug && cmake --build build-debug

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
    - uses: actions/checkout@v4
    - uses: actions/checkout@v4
      with: {repository: cubicdaiya/dtl, ref: v1.20, path: build-headers/dtl}
    - uses: actions/checkout@v4
      with: {repository: agauniyal/rang, ref: v3.2, path: build-headers/rang}
    - run: brew install cli11 cmake cpp-httplib googletest libarchive libyaml ninja pkgconf re2 simdjson utf8proc yaml-cpp
    - name: Build
      run: |
        export CMAKE_PREFIX_PATH CMAKE_INCLUDE_PATH=$PWD/build-headers/dtl:$PWD/build-headers/rang/include
        CMAKE_PREFIX_PATH=$(brew --prefix libarchive)
        scripts/build ksched_tests
    # The other tests use GNU's tools.
    - run: ctest --preset default --parallel 3 -R '^(unit|recorded/)'
