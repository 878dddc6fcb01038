name: jiaodui
description: Proofread the Chinese in a repository's documents, and annotate what is found.
branding:
  icon: edit-3
  color: red

inputs:
  paths:
    description: Files and folders to check, one a line.
    default: .
  since:
    description: Report only on lines changed since this git revision, which must have been fetched.
    default: ""
  sensitivity:
    description: One of low, normal, thorough and high, instead of the settings'.
    default: ""
  rules:
    description: A file of your own rules, instead of the settings'.
    default: ""
  format:
    description: Of the report. One of github, text, json, sarif, html and xlsx.
    default: github
  output:
    description: A file for the report, instead of the log.
    default: ""
  arguments:
    description: Other flags of `jiaodui check`, quoted as for a shell. Nothing in them is expanded or run.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install jiaodui
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/jiaodui"
        python="$RUNNER_TEMP/jiaodui/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$RUNNER_TEMP/jiaodui/Scripts/python"; fi
        "$python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        # hashFiles sees only the workspace, which this action is outside of.
        model=$(cat "$GITHUB_ACTION_PATH"/src/jiaodui/{models/default/model.json,runtime/build.py} | git hash-object --stdin)
        echo "python=$python" >> "$GITHUB_OUTPUT"
        echo "model=$model" >> "$GITHUB_OUTPUT"

    - id: model
      name: Restore the model
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/jiaodui-model
        key: jiaodui-model-${{ runner.os }}-${{ runner.arch }}-${{ steps.install.outputs.model }}

    - id: results
      name: Restore the results
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/jiaodui-results
        key: jiaodui-results-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ github.sha }}
        restore-keys: jiaodui-results-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-

    - id: check
      name: Check
      shell: bash
      # Inputs arrive as variables, so that the shell never runs one.
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        JIAODUI_CACHE: ${{ runner.temp }}/jiaodui-model
        JIAODUI_RESULTS: ${{ runner.temp }}/jiaodui-results
        PATHS: ${{ inputs.paths }}
        SINCE: ${{ inputs.since }}
        SENSITIVITY: ${{ inputs.sensitivity }}
        RULES: ${{ inputs.rules }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        # Each word comes back quoted, so eval only splits them.
        words=$("$PYTHON" -P -X utf8 -c 'import os, shlex; print(shlex.join(shlex.split(os.environ["ARGUMENTS"])), end="")')
        eval "flags=(--format \"\$FORMAT\" $words)"
        if [ -n "$SINCE" ]; then flags+=(--since "$SINCE"); fi
        if [ -n "$SENSITIVITY" ]; then flags+=(--sensitivity "$SENSITIVITY"); fi
        if [ -n "$RULES" ]; then flags+=(--rules "$RULES"); fi
        if [ -n "$OUTPUT" ]; then flags+=(--output "$OUTPUT"); fi
        flags+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then flags+=("$path"); fi
        done <<< "$PATHS"
        status=0
        "$PYTHON" -P -m jiaodui check "${flags[@]}" || status=$?
        # The folder's name is quoted, since on Windows it has backslashes.
        built=("$JIAODUI_CACHE"/*/*.onnx)
        if [ -e "${built[0]}" ]; then echo "built=true" >> "$GITHUB_OUTPUT"; fi
        exit "$status"

    # actions/cache saves only when a job succeeds, and the run after a failure is the one that must be quick.
    - name: Save the model
      if: ${{ !cancelled() && steps.check.outputs.built && steps.model.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/jiaodui-model
        key: ${{ steps.model.outputs.cache-primary-key }}

    - name: Save the results
      if: ${{ !cancelled() && steps.check.outputs.built && steps.results.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/jiaodui-results
        key: ${{ steps.results.outputs.cache-primary-key }}
