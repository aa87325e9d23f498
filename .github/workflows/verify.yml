# Verifies every problem in two shards, and merges them into one report.
# In a repository of your own, replace `--path judge` with `--git <this repository's URL> judge`.
name: verify

on: [push, pull_request]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable && cargo install --locked --path judge --root "$RUNNER_TEMP/judge"
      - uses: actions/upload-artifact@v7
        with:
          name: judge
          path: ${{ runner.temp }}/judge/bin/judge

  shard:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: judge
          path: ${{ runner.temp }}
      - uses: actions/cache@v6
        with:
          path: ~/.cache/judge
          key: judge-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: judge-${{ matrix.shard }}-
      # The merged report annotates the failures, so that each appears once.
      - name: Verify this shard
        run: |
          chmod +x "$RUNNER_TEMP/judge"
          GITHUB_ACTIONS=false "$RUNNER_TEMP/judge" verify problems --exit-zero \
            --partition ${{ matrix.shard }}/${{ strategy.job-total }} --json shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  report:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: chmod +x judge && ./judge report shard-*.json --html report.html --junit junit.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: |
            report.html
            junit.xml
