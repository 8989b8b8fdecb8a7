name: dokubench
description: Fail a pull request that makes a Sudoku solver slower or wrong

inputs:
  arguments:
    description: More arguments for `dokubench duel`, quoted as in a shell. dokubench.toml can hold them instead.
    default: ""
  working-directory:
    description: The folder of the solver and its dokubench.toml
    default: "."

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.toml Cargo.lock src crates datasets -type f -print0 | sort -z | xargs -0 shasum | shasum)
        echo "digest=${digest%% *}" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/dokubench
        key: dokubench-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # In the action's own folder, the project's cargo and toolchain settings do not apply.
      run: cd "$GITHUB_ACTION_PATH" && cargo install --locked --path . --root "$RUNNER_TEMP/dokubench"
    # It is saved now, as a failed duel would keep it from being saved at the end of the job.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/dokubench
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGUMENTS: ${{ inputs.arguments }}
      run: DOKUBENCH="$RUNNER_TEMP/dokubench/bin/dokubench" "$GITHUB_ACTION_PATH/action/duel.sh"
