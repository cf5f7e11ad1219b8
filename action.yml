name: orchestrate
description: Audit a library's docs on each pull request, and check that coding assistants still succeed with them.

inputs:
  study:
    description: The study file.
    default: study.yaml
  anthropic-api-key:
    description: Without a key, and for a fork, only the free audit runs.
  openai-api-key:
    description: For OpenAI's models.
  budget:
    description: The most that one job may spend, in US dollars. Default, the study's.
  fail-on:
    description: The audit's findings that fail the job, as in `orchestrate docs audit --fail-on`.
  audit-baseline:
    description: A file of known findings, which do not fail the job.
  site-url:
    description: Where the site is published. Its history is then kept even if the cache expires.
  github-token:
    description: For the comment on a pull request.
    default: ${{ github.token }}

outputs:
  site:
    description: The folder of the leaderboard, after a run on a branch.
    value: ${{ runner.temp }}/orchestrate-state/site

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false

    # The constraints pin Claude Code, whose next release would otherwise be taken for an effect of the docs.
    - name: Install orchestrate and its sandbox
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap
        sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0
        "$PYTHON" -I -m venv "$RUNNER_TEMP/orchestrate"
        "$RUNNER_TEMP/orchestrate/bin/pip" install --quiet -c "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"

    - name: Cache the environments
      uses: actions/cache@v6
      with:
        path: ${{ runner.temp }}/orchestrate-cache
        key: orchestrate-cache-${{ runner.arch }}-${{ hashFiles(inputs.study, '**/suite.yaml') }}

    # A pull request may read the caches of its target branch, and saves none that a branch would read.
    - name: Restore the baseline
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/orchestrate-state
        key: orchestrate-state-${{ inputs.study }}-${{ github.base_ref || github.ref_name }}--${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: orchestrate-state-${{ inputs.study }}-${{ github.base_ref || github.ref_name }}--

    - name: Run orchestrate
      shell: bash
      env:
        ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        OPENAI_API_KEY: ${{ inputs.openai-api-key }}
        GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_STUDY: ${{ inputs.study }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_AUDIT_BASELINE: ${{ inputs.audit-baseline }}
        INPUT_SITE_URL: ${{ inputs.site-url }}
        INPUT_STATE: ${{ runner.temp }}/orchestrate-state
        ORCHESTRATE_CACHE: ${{ runner.temp }}/orchestrate-cache
      run: exec "$RUNNER_TEMP/orchestrate/bin/orchestrate" ci

    - name: Save the baseline, also an unfinished one
      if: always() && github.event_name != 'pull_request'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/orchestrate-state
        key: orchestrate-state-${{ inputs.study }}-${{ github.base_ref || github.ref_name }}--${{ github.run_id }}-${{ github.run_attempt }}
