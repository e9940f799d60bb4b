name: Proofmark
description: Review a pull request, and post a verdict that can be checked.
branding: { icon: check-square, color: green }

inputs:
  model:
    description: PROVIDER/NAME. With none, only the built-in checks run.
  api-key:
    description: The model's key.
  base-url:
    description: The model's server, ending in /v1.
  fail-on:
    description: What fails the job (never, checks, proven, blocked or needs-fixes).
    default: never
  prove:
    description: Reproduce findings by running the code in a sandbox (true or false). A fork's code is never run.
    default: "false"
  setup:
    description: With prove, a command that installs dependencies or builds.
  verify:
    description: With prove, the command that runs the tests.
  post:
    description: Post the review (true), or show it as annotations (false).
    default: "true"
  skip-drafts:
    description: Skip draft pull requests.
    default: "true"
  skip-bots:
    description: Skip pull requests that a bot opened.
    default: "false"
  skip-labels:
    description: Skip pull requests with any of these labels, parted by commas or lines.
  pull-request:
    description: The number to review, for an event that has none, such as workflow_dispatch.
  formats:
    description: More formats to write beside the record, such as "sarif html".
  exchange:
    description: A folder for the seats' prompts and replies, in place of a model.
  binary:
    description: A Proofmark to run, in place of one built from this action's source.
  token:
    description: Reads the pull request, and posts the review.
    default: ${{ github.token }}

outputs:
  verdict:
    description: The verdict. Empty unless the status is complete or checks-only.
    value: ${{ steps.review.outputs.verdict }}
  status:
    description: complete, checks-only, incomplete, empty, waiting, skipped or error.
    value: ${{ steps.review.outputs.status || steps.plan.outputs.status }}
  record:
    description: The path of the JSON record.
    value: ${{ steps.review.outputs.record }}
  reports:
    description: The folder that holds review.FORMAT for each of the formats.
    value: ${{ steps.review.outputs.reports }}
  prompts:
    description: While waiting, a JSON list of the names of the unanswered prompt files.
    value: ${{ steps.review.outputs.prompts }}
  binary:
    description: The Proofmark that ran.
    value: ${{ steps.plan.outputs.binary }}

runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh" plan
      env:
        GH_TOKEN: ${{ inputs.token }}
        INPUT_BINARY: ${{ inputs.binary }}
        INPUT_PROVE: ${{ inputs.prove }}
        INPUT_PULL_REQUEST: ${{ inputs.pull-request }}
        INPUT_SKIP_BOTS: ${{ inputs.skip-bots }}
        INPUT_SKIP_DRAFTS: ${{ inputs.skip-drafts }}
        INPUT_SKIP_LABELS: ${{ inputs.skip-labels }}

    - id: cache
      if: steps.plan.outputs.cache-key != ''
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.plan.outputs.cache-key }}
        path: ${{ steps.plan.outputs.binary }}

    - if: steps.plan.outputs.cache-key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh" install

    # Saved now, since a job that fails saves nothing at its end.
    - if: steps.plan.outputs.cache-key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.plan.outputs.cache-key }}
        path: ${{ steps.plan.outputs.binary }}

    - if: steps.plan.outputs.prove == 'true' && runner.os == 'Linux' && runner.environment == 'github-hosted'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh" sandbox

    - id: review
      if: steps.plan.outputs.mode != ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh" review
      env:
        GH_TOKEN: ${{ inputs.token }}
        INPUT_API_KEY: ${{ inputs.api-key }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
        INPUT_EXCHANGE: ${{ inputs.exchange }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FORMATS: ${{ inputs.formats }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_POST: ${{ inputs.post }}
        INPUT_PULL_REQUEST: ${{ inputs.pull-request }}
        INPUT_SETUP: ${{ inputs.setup }}
        INPUT_VERIFY: ${{ inputs.verify }}
        PLAN_BINARY: ${{ steps.plan.outputs.binary }}
        PLAN_MODE: ${{ steps.plan.outputs.mode }}
        PLAN_PROVE: ${{ steps.plan.outputs.prove }}
