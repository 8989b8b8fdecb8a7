name: dokubench
description: Fail a pull request or a push that makes a Sudoku solver slower or wrong

inputs:
  arguments:
    description: More arguments for `dokubench duel`, quoted as in a shell. dokubench.toml can hold them instead.
    default: ""
  working-directory:
    description: The folder of the solver and its dokubench.toml
    default: "."
  drift-base:
    description: The revision that slow drift is measured from. It is the latest tag unless you name one, and `none` turns that duel off.
    default: ""
  drift-threshold:
    description: The slowdown since that revision that fails, in percent
    default: "10"

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.toml Cargo.lock src crates datasets -type f -print0 | sort -z | xargs -0 shasum | shasum)
        # A build from a newer image may need a newer C library.
        echo "digest=${ImageOS:-}-${digest%% *}" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/dokubench
        key: dokubench-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        if [[ $GITHUB_EVENT_NAME == pull_request ]]; then
          echo "::notice::Compiling dokubench. Pull requests share a build only once this workflow has run on a push to the default branch."
        fi
        # In the action's own folder, the project's cargo and toolchain settings do not apply.
        cd "$GITHUB_ACTION_PATH" && cargo install --locked --path . --root "$RUNNER_TEMP/dokubench"
    # It is saved now, as a failed duel would keep it from being saved at the end of the job.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/dokubench
        key: ${{ steps.cache.outputs.cache-primary-key }}
    # Without valgrind, a failed duel only lacks its profile.
    - if: runner.os == 'Linux'
      shell: bash
      run: command -v valgrind || { sudo apt-get update -qq && sudo apt-get install -qq -y --no-install-recommends valgrind; } || true
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        DRIFT_BASE: ${{ inputs.drift-base }}
        DRIFT_THRESHOLD: ${{ inputs.drift-threshold }}
      run: DOKUBENCH="$RUNNER_TEMP/dokubench/bin/dokubench" "$GITHUB_ACTION_PATH/action/duel.sh"
