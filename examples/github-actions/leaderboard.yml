# In place of docs-check.yml: an npm library that is built first, measured every week, and shown on GitHub Pages.
name: Docs check

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "43 5 * * 1"

permissions:
  contents: read
  pull-requests: write

concurrency: docs-check-${{ github.ref }}

jobs:
  docs:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - run: npm ci && npm run build
      - id: docs
        uses: OWNER/orchestrate@main
        with: {anthropic-api-key: "${{ secrets.ANTHROPIC_API_KEY }}", budget: 20, site-url: "https://example.org/"}
      - if: github.event_name != 'pull_request'
        uses: actions/upload-pages-artifact@v4
        with: {path: "${{ steps.docs.outputs.site }}"}

  deploy:
    needs: docs
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-24.04
    permissions: {pages: write, id-token: write}
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
