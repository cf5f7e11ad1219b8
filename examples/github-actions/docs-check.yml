# Copy this to .github/workflows/. It holds each pull request's docs and code against a baseline run.
# The repository needs study.yaml and suite/ (`orchestrate init .`), the secret ANTHROPIC_API_KEY, and the
# variable ORCHESTRATE: what pip installs orchestrate from, such as a git URL with a commit.
# Set --budget from the estimate that `orchestrate --study study.yaml --dry-run` gives.
# To measure every week and publish a leaderboard, let GitHub Pages deploy from Actions, and set the variable
# LEADERBOARD_URL to the site's address.
name: Docs check

on:
  push:
    branches: [main]
    paths: [study.yaml, "suite/**", "docs/**"]
  pull_request:
    paths: ["docs/**", "src/**"]
  workflow_dispatch:
  schedule:
    - cron: "17 4 * * 1,4"
    - cron: "43 5 * * 1"

permissions:
  contents: read

# Two runs that published at once would each drop the other from the history.
concurrency: docs-check-${{ github.ref }}

jobs:
  # GitHub deletes a cache that nobody has read for a week. Reading it calls no model.
  keep-baseline:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/cache/restore@v6
        with:
          path: runs/baseline
          key: orchestrate-baseline-
          restore-keys: orchestrate-baseline-

  check:
    # A fork's pull request gets no secret, and must not spend your money.
    if: >-
      github.event_name == 'push' || github.event_name == 'workflow_dispatch' ||
      github.event.pull_request.head.repo.full_name == github.repository ||
      (github.event.schedule == '43 5 * * 1' && vars.LEADERBOARD_URL != '')
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"

      - name: Install orchestrate and its sandbox
        env:
          ORCHESTRATE: ${{ vars.ORCHESTRATE }}
        run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          # The SDK brings Claude Code. Unpinned, a new release would be taken for an effect of your docs.
          pip install "$ORCHESTRATE" claude-agent-sdk==0.2.205

      - name: Make the baseline
        if: github.event_name != 'pull_request'
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: orchestrate --study study.yaml --run-name baseline --budget 100 --yes
      - if: github.event_name != 'pull_request'
        uses: actions/cache/save@v6
        with:
          path: runs/baseline
          key: orchestrate-baseline-${{ github.run_id }}

      - name: Add the run to the leaderboard
        if: github.event_name != 'pull_request' && vars.LEADERBOARD_URL != ''
        env:
          URL: ${{ vars.LEADERBOARD_URL }}
        run: |
          # The site's own data holds its history. Any answer but "not found" stops here, so that none is lost.
          status=$(curl --silent --location --output earlier.json --write-out '%{http_code}' "${URL%/}/results.json")
          case "$status" in
            200) orchestrate publish baseline earlier.json --out leaderboard ;;
            404) orchestrate publish baseline --out leaderboard ;;
            *) echo "::error::$URL answered $status"; exit 1 ;;
          esac
      - if: github.event_name != 'pull_request' && vars.LEADERBOARD_URL != ''
        uses: actions/upload-pages-artifact@v4
        with:
          path: leaderboard

      - if: github.event_name == 'pull_request'
        uses: actions/cache/restore@v6
        with:
          path: runs/baseline
          key: orchestrate-baseline-
          restore-keys: orchestrate-baseline-
      - name: Explain a missing baseline
        if: github.event_name == 'pull_request' && hashFiles('runs/baseline/results.jsonl') == ''
        run: |
          echo "::error title=No baseline::None was made yet, or its cache has expired. Start this workflow" \
            "on main (Actions > Docs check > Run workflow), and then re-run this check."
          exit 1
      - name: Check
        if: github.event_name == 'pull_request'
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: orchestrate check --baseline baseline --run-name pull-request --budget 100 --yes
      - name: Show the verdict
        if: ${{ !cancelled() && hashFiles('runs/pull-request/check.md') != '' }}
        run: cat runs/pull-request/check.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        uses: actions/upload-artifact@v7
        with:
          name: docs-check
          path: |
            runs/pull-request/check.xml
            runs/pull-request/report.html

  deploy:
    needs: check
    if: github.event_name != 'pull_request' && vars.LEADERBOARD_URL != ''
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
