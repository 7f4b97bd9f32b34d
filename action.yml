name: lintkit
description: Judge only what a change adds, and show the fix where people look.
branding:
  icon: check-circle
  color: green

inputs:
  commands:
    description: What to do. One or more of `check`, `review` and `autofix`, or `expire` alone.
    default: check
  args:
    description: More arguments for `lintkit check` or `lintkit github expire`, quoted as in a shell.
    default: ""
  extra_args:
    description: The input of `pre-commit/action`. A hook's id and `--files` choose what to judge.
    default: ""
  token:
    description: The token for git and the API. Tools do not inherit it.
    default: ${{ github.token }}
  upload-report:
    description: Keep the report as an artifact, for a `workflow_run` job to post.
    default: "false"
  autofix-forks:
    description: Under `workflow_run`, let `autofix` push changes of white space to forks.
    default: "false"
  name:
    description: Tells the comment, artifact and cache of this step from those of other lintkit steps.
    default: lintkit
  working-directory:
    description: Where the repository is checked out.
    default: .
  python:
    description: A Python 3.15 or newer, with pip, to run lintkit on. By default the action gets its own.
    default: ""
  cache:
    description: Keep lintkit, the pinned tools, pre-commit's hooks and the results between runs.
    default: "true"

outputs:
  verdict:
    description: "`passed`, `failed`, or `error` if something could not be judged."
    value: ${{ steps.check.outputs.verdict }}
  count:
    description: The number of findings, without warnings.
    value: ${{ steps.check.outputs.count }}
  patch:
    description: A file with the fixes, for `git apply` on the judged commit. Empty if there are none.
    value: ${{ steps.check.outputs.patch }}
  sarif:
    description: A file with the findings in SARIF. Empty if the check could not start.
    value: ${{ steps.check.outputs.sarif }}
  report:
    description: The file that `lintkit github review` and `autofix` read.
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    - id: python
      if: inputs.python == ''
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.15"
        update-environment: false

    - id: plan
      shell: bash
      env:
        OWN_PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_PYTHON: ${{ inputs.python }}
        INPUT_COMMANDS: ${{ inputs.commands }}
        INPUT_EXTRA_ARGS: ${{ inputs.extra_args }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_CACHE: ${{ inputs.cache }}
        INPUT_UPLOAD_REPORT: ${{ inputs.upload-report }}
        INPUT_AUTOFIX_FORKS: ${{ inputs.autofix-forks }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
      # In a container or another tool cache, that Python is not where it looks for its library.
      run: |
        if [[ $OWN_PYTHON && $RUNNER_OS == Linux ]]; then
          export LD_LIBRARY_PATH="${OWN_PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        fi
        "${INPUT_PYTHON:-$OWN_PYTHON}" -I "$GITHUB_ACTION_PATH/lintkit/github/action.py" plan

    - id: environment
      if: inputs.cache == 'true'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.environment }}
        key: ${{ steps.plan.outputs.key }}

    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.plan.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.plan.outputs.libraries }}
      run: '"$PYTHON" -I "$GITHUB_ACTION_PATH/lintkit/github/action.py" install'

    # Saved before any tool runs, and whatever the verdict will be.
    - if: inputs.cache == 'true' && steps.environment.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.environment }}
        key: ${{ steps.plan.outputs.key }}

    - id: results
      if: inputs.cache == 'true' && steps.plan.outputs.check == 'true'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.results }}
        key: results-${{ steps.plan.outputs.key }}-${{ inputs.name }}-${{ github.sha }}
        restore-keys: results-${{ steps.plan.outputs.key }}-${{ inputs.name }}-

    - id: hooks
      if: inputs.cache == 'true' && steps.plan.outputs.check == 'true' && steps.plan.outputs.hooks-key
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.hooks }}
        key: ${{ steps.plan.outputs.hooks-key }}
        restore-keys: ${{ steps.plan.outputs.hooks-key }}

    - id: check
      if: steps.plan.outputs.check == 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.plan.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.plan.outputs.libraries }}
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_EXTRA_ARGS: ${{ inputs.extra_args }}
      run: '"$PYTHON" -I "$GITHUB_ACTION_PATH/lintkit/github/action.py" check'

    - if: ${{ !cancelled() && steps.check.outputs.sarif && inputs.cache == 'true' && steps.results.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.results }}
        key: ${{ steps.results.outputs.cache-primary-key }}

    - id: installed
      if: ${{ !cancelled() && steps.check.outputs.sarif && steps.hooks.outputs.cache-primary-key }}
      shell: bash
      env:
        PYTHON: ${{ steps.plan.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.plan.outputs.libraries }}
      run: '"$PYTHON" -I "$GITHUB_ACTION_PATH/lintkit/github/action.py" hooks'

    - if: ${{ !cancelled() && steps.installed.outputs.hooks && steps.hooks.outputs.cache-matched-key != format('{0}{1}', steps.plan.outputs.hooks-key, steps.installed.outputs.hooks) }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.hooks }}
        key: ${{ steps.plan.outputs.hooks-key }}${{ steps.installed.outputs.hooks }}

    - if: ${{ !cancelled() && steps.check.outputs.report && inputs.upload-report == 'true' }}
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ inputs.name }}-report
        path: ${{ steps.check.outputs.report }}
        retention-days: 1
        overwrite: true

    - id: download
      if: steps.plan.outputs.download == 'true'
      uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
      with:
        name: ${{ inputs.name }}-report
        path: ${{ runner.temp }}/${{ inputs.name }}-artifact
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ inputs.token }}

    - id: autofix
      if: ${{ !cancelled() && steps.plan.outputs.autofix == 'true' && (steps.check.outputs.report || steps.download.outputs.download-path) }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.plan.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.plan.outputs.libraries }}
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_AUTOFIX_FORKS: ${{ inputs.autofix-forks }}
        REPORT: ${{ steps.check.outputs.report || format('{0}/lintkit.report', steps.download.outputs.download-path) }}
      run: '"$PYTHON" -I "$GITHUB_ACTION_PATH/lintkit/github/action.py" autofix'

    - id: review
      if: ${{ !cancelled() && steps.plan.outputs.review == 'true' && (steps.check.outputs.report || steps.download.outputs.download-path) }}
      shell: bash
      env:
        PYTHON: ${{ steps.plan.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.plan.outputs.libraries }}
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_NAME: ${{ inputs.name }}
        DECLINED: ${{ steps.autofix.outputs.declined }}
        REPORT: ${{ steps.check.outputs.report || format('{0}/lintkit.report', steps.download.outputs.download-path) }}
      run: '"$PYTHON" -I "$GITHUB_ACTION_PATH/lintkit/github/action.py" review'

    - id: expire
      if: steps.plan.outputs.expire == 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.plan.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.plan.outputs.libraries }}
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_ARGS: ${{ inputs.args }}
      run: '"$PYTHON" -I "$GITHUB_ACTION_PATH/lintkit/github/action.py" expire'
