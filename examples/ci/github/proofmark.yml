# Reviews each pull request. A fork's gets the checks alone, until someone with write access
# comments `/proofmark review` or starts this workflow by hand.
name: Proofmark

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]
  issue_comment:
    types: [created]
  workflow_dispatch:
    inputs:
      pull-request:
        description: The pull request's number
        required: true

permissions: {}

jobs:
  review:
    if: >-
      github.event_name != 'issue_comment' ||
      (github.event.issue.pull_request && startsWith(github.event.comment.body, '/proofmark review'))
    runs-on: ubuntu-latest
    timeout-minutes: 75
    concurrency:
      group: proofmark-${{ github.event_name }}-${{ github.event.number || github.event.issue.number || inputs.pull-request }}
      cancel-in-progress: ${{ github.event_name == 'pull_request' }}
    permissions:
      contents: read
      pull-requests: write # to post the review
      issues: read # for the criteria of linked issues
      checks: read # for the CI status
      statuses: read # likewise
    steps:
      # Proofmark reads the pull request from git's objects, so its code is never checked out.
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
          persist-credentials: false
      # PROOFMARK-OWNER is a placeholder: name a copy that you trust, and pin a commit.
      - uses: PROOFMARK-OWNER/proofmark@main
        with:
          model: ${{ vars.PROOFMARK_MODEL }}
          api-key: ${{ secrets.PROOFMARK_API_KEY }}
          pull-request: ${{ inputs.pull-request }}
          skip-labels: no-review
          # fail-on: blocked
