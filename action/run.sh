#!/usr/bin/env bash
# The steps of action.yml. Needs git, jq and curl. All that it is told comes in the environment.
set -euo pipefail

action_root=$(cd "$(dirname "$0")/.." && pwd)
install_root=$RUNNER_TEMP/proofmark-install

# Decides whether to review, and with what. `mode` is `full`, `checks-only`, or unset for a skip.
plan() {
  local mode=full prove=false
  [[ $INPUT_PULL_REQUEST =~ ^([1-9][0-9]*)?$ ]] || fail "pull-request must be a number"
  case $GITHUB_EVENT_NAME in
    pull_request | pull_request_target)
      skip_if_unwanted
      if lacks_secrets; then mode=checks-only; fi
      ;;
    issue_comment) skip_unless_commanded ;;
    *) [[ $INPUT_PULL_REQUEST ]] || fail "this event names no pull request; set pull-request" ;;
  esac
  if is_on prove "$INPUT_PROVE"; then
    if [[ $mode == full ]] && is_from_this_repository; then
      prove=true
    else
      say notice "no code was run, as the request is a fork's or Dependabot's"
    fi
  fi
  output mode "$mode"
  output prove "$prove"
  output binary "${INPUT_BINARY:-$install_root/bin/proofmark}"
  if [[ -z $INPUT_BINARY ]]; then
    output cache-key "proofmark-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$(source_digest)"
  fi
}

# Not from the workspace, whose toolchain file and cargo settings could run anything.
install() {
  cd "$action_root"
  cargo install --locked --path . --root "$install_root" ||
    fail "Proofmark did not build; install Rust 1.95 or later first, or set binary"
}

# Only on GitHub's own runners, which are thrown away. Ubuntu lets bubblewrap make namespaces only
# under its AppArmor profile.
sandbox() {
  local profile=/usr/share/apparmor/extra-profiles/bwrap-userns-restrict
  sudo apt-get update -qq
  sudo apt-get install -y -qq --no-install-recommends bubblewrap apparmor-profiles
  if [[ -f $profile ]] && ! bwrap --unshare-all --ro-bind / / true 2>/dev/null; then
    sudo apparmor_parser --replace "$profile"
  fi
}

review() {
  local flags=(--format json --allow-empty --fail-on "${INPUT_FAIL_ON:-never}") code=0 folder
  folder=$(mktemp -d "$RUNNER_TEMP/proofmark.XXXXXX")
  if [[ $PLAN_MODE == full ]]; then
    if is_on post "$INPUT_POST"; then flags+=(--post); fi
    if [[ $INPUT_EXCHANGE ]]; then flags+=("--exchange=$INPUT_EXCHANGE"); fi
    if [[ $INPUT_MODEL ]]; then flags+=("--model=$INPUT_MODEL"); fi
    if [[ $INPUT_BASE_URL ]]; then flags+=("--base-url=$INPUT_BASE_URL"); fi
    if [[ $INPUT_API_KEY ]]; then export PROOFMARK_API_KEY=$INPUT_API_KEY; fi
  else
    # Neither the workflow's variables nor the runner's own settings may name a model.
    unset PROOFMARK_{MODEL,COLLECT_MODEL,REFUTE_MODEL,BASE_URL,SEAT_COMMAND}
    export XDG_CONFIG_HOME=$folder
    say notice "only the checks ran; a maintainer can comment '/proofmark review' for the rest"
  fi
  if [[ $PLAN_PROVE == true ]]; then
    flags+=(--prove)
    if [[ $INPUT_SETUP ]]; then flags+=("--setup=$INPUT_SETUP"); fi
    if [[ $INPUT_VERIFY ]]; then flags+=("--verify=$INPUT_VERIFY"); fi
  fi

  local record=$folder/review.json
  "$PLAN_BINARY" review ${INPUT_PULL_REQUEST:+"$INPUT_PULL_REQUEST"} "${flags[@]}" >"$record" ||
    code=$?
  [[ -s $record && $code == [0135] ]] || fail "no review was made (exit $code); see the log"
  if ((code == 5)); then
    output status waiting
    output prompts "$(jq -c '[.pending[].prompt | split("/") | last]' "$record")"
    say notice "no verdict yet: the seats have to be answered"
    return
  fi

  output record "$record"
  output reports "$folder"
  render "$record" "$folder"
  output status "$(jq -r .status "$record")"
  output verdict "$(jq -r 'select(.status != "incomplete") | .verdict // ""' "$record")"
  if jq -e '.status == "empty" and .files != []' "$record" >/dev/null; then
    say notice "not reviewed: the configuration excludes every source file"
  fi
  case $code in
    1) say error "the findings fail 'fail-on: $INPUT_FAIL_ON'" ;;
    3) say error "the review is incomplete, or was not posted" ;;
  esac
  return "$code"
}

# The step summary is always written. Annotations would repeat a posted review's comments, and
# Proofmark prints them itself when a post fails.
render() {
  local record=$1 folder=$2 format formats
  "$PLAN_BINARY" render "$record" --format github --output "$folder/annotations" ||
    fail "the step summary was not written; see the log"
  if jq -e '.pull.comments | . != "posted" and . != "failed"' "$record" >/dev/null; then
    cat "$folder/annotations"
  fi
  read -ra formats <<<"${INPUT_FORMATS//[$',\n']/ }"
  for format in ${formats[@]+"${formats[@]}"}; do
    [[ $format == json ]] ||
      "$PLAN_BINARY" render "$record" "--format=$format" --output "$folder/review.$format" ||
      fail "one of the formats was not written; see the log"
  done
}

skip_if_unwanted() {
  if is_on skip-drafts "$INPUT_SKIP_DRAFTS" && event_has '.pull_request.draft'; then
    skip "the pull request is a draft"
  fi
  if is_on skip-bots "$INPUT_SKIP_BOTS" && event_has '.pull_request.user.type == "Bot"'; then
    skip "a bot opened the pull request"
  fi
  if event_has '[.pull_request.labels[]?.name | ascii_downcase] | . != . -
      [env.INPUT_SKIP_LABELS | ascii_downcase | splits("[,\n]") | gsub("^\\s+|\\s+$"; "")]'; then
    skip "the pull request has one of the skip-labels"
  fi
}

# A fork's job, and Dependabot's, get no key and a read-only token.
lacks_secrets() {
  [[ $GITHUB_ACTOR == 'dependabot[bot]' ]] ||
    event_has '.pull_request.head.repo.full_name != env.GITHUB_REPOSITORY'
}

skip_unless_commanded() {
  event_has '.action == "created" and .issue.pull_request != null and
      (.comment.body // "" | test("\\A/proofmark review(\\s|\\z)"))' ||
    skip "this is not a '/proofmark review' comment on a pull request"
  local login code answer
  login=$(jq -r '.comment.user.login | @uri' "$GITHUB_EVENT_PATH")
  answer=$(mktemp "$RUNNER_TEMP/proofmark.XXXXXX")
  code=$(ask_github "collaborators/$login/permission" "$answer") ||
    fail "the commenter's access could not be checked; run the job again"
  [[ $code == 200 || $code == 404 ]] ||
    fail "the commenter's access could not be checked (HTTP $code); check the token"
  jq -e '.permission | IN("write", "maintain", "admin")' "$answer" >/dev/null ||
    skip "only someone with write access can ask for a review"
}

# Whether the request's branch is in this repository, where only those with write access can push. A
# comment's event does not tell, so GitHub is asked.
is_from_this_repository() {
  local number=$INPUT_PULL_REQUEST code answer
  [[ $number ]] || number=$(jq -r '.pull_request.number // .issue.number | numbers' "$GITHUB_EVENT_PATH")
  answer=$(mktemp "$RUNNER_TEMP/proofmark.XXXXXX")
  code=$(ask_github "pulls/$number" "$answer") || code=none
  [[ $code == 200 ]] || fail "the request's origin could not be checked (HTTP $code); check the token"
  jq -e '.head.repo.full_name == env.GITHUB_REPOSITORY and .user.login != "dependabot[bot]"' \
    "$answer" >/dev/null
}

# Writes the answer for a path below the repository to a file, and prints its HTTP status. The token
# goes by standard input, since arguments can be seen.
ask_github() {
  curl --silent --show-error --max-time 30 --retry 2 --header @- --output "$2" \
    --write-out '%{http_code}' <<<"Authorization: Bearer $GH_TOKEN" \
    "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$1"
}

source_digest() {
  cd "$action_root"
  find Cargo.toml Cargo.lock src examples docs -type f | LC_ALL=C sort |
    while read -r path; do echo "$path" && cat "$path"; done | git hash-object --stdin
}

# An event that cannot be read is an error, and not a "no".
event_has() {
  local answer
  answer=$(jq "($1) == true" "$GITHUB_EVENT_PATH") || fail "the event could not be read"
  [[ $answer == true ]]
}

is_on() {
  [[ $2 == true || $2 == false ]] || fail "$1 must be true or false"
  [[ $2 == true ]]
}

output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }

# Only for our own words: the runner would obey a command in anyone else's.
say() { echo "::$1 title=Proofmark::$2"; }

skip() {
  output status skipped
  say notice "not reviewed: $1"
  exit 0
}

fail() {
  output status error
  say error "$1"
  exit 2
}

case ${1-} in
  plan) plan ;;
  install) install ;;
  sandbox) sandbox ;;
  review) review ;;
  *) fail "usage: run.sh plan|install|sandbox|review" ;;
esac
