- id: proofmark
  name: Review the staged change
  language: rust
  entry: proofmark review staged --allow-empty
  stages: [pre-commit]
  pass_filenames: false
  always_run: true

# A push of a whole history comes with no range, so it is compared with nothing: an id of zeros.
- id: proofmark-push
  name: Review the pushed commits
  language: rust
  entry: >-
    sh -c 'proofmark review --allow-empty "${PRE_COMMIT_TO_REF:-${PRE_COMMIT_LOCAL_BRANCH:-HEAD}}"
    "^${PRE_COMMIT_FROM_REF:-0000000000000000000000000000000000000000}"
    $(git for-each-ref --format="^%(objectname)" "refs/remotes/$PRE_COMMIT_REMOTE_NAME/")'
  stages: [pre-push]
  pass_filenames: false
  always_run: true
