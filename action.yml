name: context-hooks
description: Check the files that an AI agent loads at start, and report what a pull request changes in them.
inputs:
  base:
    description: The revision to compare with. By default it is the base of the pull request.
    default: ${{ github.event.pull_request.base.sha }}
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false
    - name: Install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/context-hooks"
        "$RUNNER_TEMP/context-hooks/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Check
      shell: bash
      env:
        BASE: ${{ inputs.base }}
      run: |
        export PATH="$RUNNER_TEMP/context-hooks/bin:$PATH"
        context-hooks check ${BASE:+"--base=$BASE"} --format markdown >> "$GITHUB_STEP_SUMMARY" || true
        context-hooks check ${BASE:+"--base=$BASE"} --format github
