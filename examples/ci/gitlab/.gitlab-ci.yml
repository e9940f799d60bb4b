include:
  - local: .gitlab/proofmark.yml
