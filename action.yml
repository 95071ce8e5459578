name: kschedctl gate
description: Fail if manifests would leave a pod Pending on a snapshot of your cluster. It also puts kschedctl on PATH.
inputs:
  files:
    description: The snapshot and the manifests, one file or folder on each line.
    required: true
  fail-on:
    description: As the flag --fail-on.
    default: unschedulable
  arguments:
    description: Further arguments of `kschedctl schedule`, one on each line, such as --namespace=shop.
    default: ''
  base-url:
    description: Where the archives and SHA256SUMS are served. By default, this version's release in the action's repository.
    default: ''
runs:
  using: composite
  steps:
  - shell: bash
    run: '"$GITHUB_ACTION_PATH/packaging/gate"'
    env:
      FILES: ${{ inputs.files }}
      FAIL_ON: ${{ inputs.fail-on }}
      ARGUMENTS: ${{ inputs.arguments }}
      BASE_URL: ${{ inputs.base-url }}
      ACTION_REPOSITORY: ${{ github.action_repository }}
