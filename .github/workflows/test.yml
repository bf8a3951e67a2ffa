name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.command }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        command:
          - lint
          - test unit release
          - test --sanitize
          - test --postgres 15 regress tap
          - test --postgres 16 regress tap
          - test --postgres 17 regress tap
          - test --postgres 18 regress tap
          - test --hbase 2.4.18 hbase
          - test --hbase 2.5.12 hbase
          - test --hbase 2.6.4 hbase
    env:
      COPT: -Werror
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/${{ matrix.command }}
