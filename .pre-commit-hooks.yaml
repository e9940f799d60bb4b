- id: proofmark
  name: Review the staged change
  language: rust
  entry: proofmark review staged --allow-empty
  stages: [pre-commit]
  pass_filenames: false
  always_run: true

# A push of a whole history comes with no range, so its files are read whole.
- id: proofmark-push
  name: Review the pushed commits
  language: rust
  entry: sh -c 'proofmark review --allow-empty "${PRE_COMMIT_FROM_REF:+$PRE_COMMIT_FROM_REF..}${PRE_COMMIT_TO_REF:-.}"'
  stages: [pre-push]
  pass_filenames: false
  always_run: true
