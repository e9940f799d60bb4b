# One stage of proofmark-matrix.yml: writes the pending prompts, and answers each on its own runner.
name: Proofmark stage

on:
  workflow_call:
    inputs:
      stage: { type: number, required: true }
      pull-request: { type: string, required: true }
    secrets:
      api-key: { required: true }
    outputs:
      status:
        value: ${{ jobs.ask.outputs.status }}

permissions: {}

jobs:
  ask:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
      issues: read
      checks: read
      statuses: read
    outputs:
      status: ${{ steps.review.outputs.status }}
      prompts: ${{ steps.review.outputs.prompts }}
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
          persist-credentials: false
      - if: inputs.stage > 1
        uses: actions/download-artifact@v7
        with:
          pattern: reply-*
          merge-multiple: true
          path: ${{ runner.temp }}/seats
      # PROOFMARK-OWNER is a placeholder: name a copy that you trust, and pin a commit.
      - id: review
        uses: PROOFMARK-OWNER/proofmark@main
        with:
          pull-request: ${{ inputs.pull-request }}
          exchange: ${{ runner.temp }}/seats
      # An artifact would lose hidden files, odd names and the program's mode.
      - if: steps.review.outputs.status == 'waiting'
        working-directory: ${{ runner.temp }}
        run: cp "$BINARY" proofmark && tar czf prompts.tgz proofmark seats
        env:
          BINARY: ${{ steps.review.outputs.binary }}
      - if: steps.review.outputs.status == 'waiting'
        uses: actions/upload-artifact@v6
        with:
          name: prompts-${{ inputs.stage }}
          path: ${{ runner.temp }}/prompts.tgz
          retention-days: 1
          overwrite: true

  answer:
    needs: ask
    if: needs.ask.outputs.status == 'waiting'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      max-parallel: 8
      matrix:
        prompt: ${{ fromJSON(needs.ask.outputs.prompts) }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: prompts-${{ inputs.stage }}
      - run: |
          tar xzf prompts.tgz
          reply=$(./proofmark seat "seats/$PROMPT")
          mkdir reply
          cp "$reply" reply/
        env:
          PROMPT: ${{ matrix.prompt }}
          PROOFMARK_MODEL: ${{ vars.PROOFMARK_MODEL }}
          PROOFMARK_API_KEY: ${{ secrets.api-key }}
      - uses: actions/upload-artifact@v6
        with:
          name: reply-${{ inputs.stage }}-${{ strategy.job-index }}
          path: reply/
          retention-days: 1
          overwrite: true
