# Reviews each merge request. All of these CI/CD variables are optional:
#   GITLAB_TOKEN                         an access token with the `api` scope, to post the review
#   PROOFMARK_MODEL, PROOFMARK_API_KEY   the model; with none, only the checks run
proofmark:
  image: rust:1.95
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # PROOFMARK-OWNER is a placeholder: name a copy that you trust, and pin a commit.
    PROOFMARK_SOURCE: https://example.invalid/PROOFMARK-OWNER/proofmark.git
    PROOFMARK_REVISION: refs/heads/main
    PROOFMARK_FAIL_ON: never
    GIT_DEPTH: "0"
  cache:
    key: proofmark
    paths: [.proofmark-install/]
    when: always
  script:
    # Not from the checkout, whose toolchain file and cargo settings could run anything.
    - (cd / && cargo install --locked --git "$PROOFMARK_SOURCE" --rev "$PROOFMARK_REVISION" --root "$CI_PROJECT_DIR/.proofmark-install" proofmark)
    - .proofmark-install/bin/proofmark review --allow-empty ${GITLAB_TOKEN:+--post}
