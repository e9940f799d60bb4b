# Spreads a large review's seats over runners. Needs proofmark-stage.yml beside it.
# Each stage's replies decide the next one's prompts, and the first with none to ask posts.
name: Proofmark matrix

on:
  workflow_dispatch:
    inputs:
      pull-request:
        description: The pull request's number
        required: true

# The most that a stage may have. Its jobs each take less.
permissions:
  contents: read
  pull-requests: write
  issues: read
  checks: read
  statuses: read

jobs:
  stage-1:
    uses: ./.github/workflows/proofmark-stage.yml
    with: { stage: 1, pull-request: "${{ inputs.pull-request }}" }
    secrets: { api-key: "${{ secrets.PROOFMARK_API_KEY }}" }

  stage-2:
    needs: stage-1
    if: needs.stage-1.outputs.status == 'waiting'
    uses: ./.github/workflows/proofmark-stage.yml
    with: { stage: 2, pull-request: "${{ inputs.pull-request }}" }
    secrets: { api-key: "${{ secrets.PROOFMARK_API_KEY }}" }

  stage-3:
    needs: stage-2
    if: needs.stage-2.outputs.status == 'waiting'
    uses: ./.github/workflows/proofmark-stage.yml
    with: { stage: 3, pull-request: "${{ inputs.pull-request }}" }
    secrets: { api-key: "${{ secrets.PROOFMARK_API_KEY }}" }

  stage-4:
    needs: stage-3
    if: needs.stage-3.outputs.status == 'waiting'
    uses: ./.github/workflows/proofmark-stage.yml
    with: { stage: 4, pull-request: "${{ inputs.pull-request }}" }
    secrets: { api-key: "${{ secrets.PROOFMARK_API_KEY }}" }

  stage-5:
    needs: stage-4
    if: needs.stage-4.outputs.status == 'waiting'
    uses: ./.github/workflows/proofmark-stage.yml
    with: { stage: 5, pull-request: "${{ inputs.pull-request }}" }
    secrets: { api-key: "${{ secrets.PROOFMARK_API_KEY }}" }

  unfinished:
    needs: stage-5
    if: needs.stage-5.outputs.status == 'waiting'
    runs-on: ubuntu-latest
    permissions: {}
    steps:
      - run: |
          echo "::error::There is no verdict yet. If the pull request did not move, add a stage."
          exit 1
