//! GitHub's REST API, as strict about a review as the real one.

use std::fs::File;
use std::io::Write;

use serde_json::{Value, json};

use super::bare::FileDiff;
use super::{
    Kind, Place, Post, Request, Response, State, TOKEN, origin, page, refusal, route, time_of,
    user_id,
};

pub(super) const KIND: Kind = Kind {
    api: "/api/v3",
    head_ref: "refs/pull/7/head",
    token_variable: "GITHUB_TOKEN",
    answer,
};

const MOST_CHARACTERS: usize = 65_536;

/// Keeps the request for `.ci/github_requests.py` to hold against GitHub's own description.
pub(super) fn log(request: &Request) {
    let Some(file) = std::env::var_os("GITHUB_REQUESTS") else {
        return;
    };
    let entry = json!({"method": request.method, "path": request.path.strip_prefix(KIND.api), "body": request.body});
    File::options()
        .create(true)
        .append(true)
        .open(file)
        .unwrap()
        .write_all(format!("{entry}\n").as_bytes())
        .unwrap();
}

fn answer(state: &mut State, request: &Request) -> Response {
    let token = request
        .header("authorization")
        .map(|value| value.strip_prefix("Bearer "));
    match (&*request.method, &route(request, KIND.api)[..]) {
        _ if request.header("user-agent").is_none() => {
            refusal(403, "Please make sure your request has a User-Agent header")
        }
        _ if token.is_some_and(|token| token != Some(TOKEN)) => refusal(401, "Bad credentials"),
        ("POST", _) | (_, ["user"]) if token.is_none() => refusal(401, "Requires authentication"),
        _ if token.is_none() && state.is_private => refusal(404, "Not Found"),
        ("GET", ["user"]) if state.account.ends_with("[bot]") => {
            refusal(403, "Resource not accessible by integration")
        }
        ("GET", ["user"]) => Response::json(200, &json!({"login": state.account})),
        ("GET", ["repos", "o", "r", rest @ ..]) => read(state, request, rest),
        ("POST", ["repos", "o", "r", "pulls", "7", "reviews"]) => state.write(|state| {
            review(state, request).unwrap_or_else(|error| {
                Response::json(
                    422,
                    &json!({"message": "Unprocessable Entity", "errors": [error]}),
                )
            })
        }),
        _ => refusal(404, "Not Found"),
    }
}

fn read(state: &State, request: &Request, route: &[&str]) -> Response {
    let found = |value| Response::json(200, &value);
    let list = |items: Vec<Value>| match page(request, 30, items.into_iter()) {
        (items, None) => found(items),
        (items, Some(next)) => found(items).with_header(
            "link",
            &format!("<{}/next?page={next}>; rel=\"next\"", origin(request)),
        ),
    };
    let posts = |is_wanted: fn(&Place) -> bool| {
        let wanted = state
            .posts
            .iter()
            .enumerate()
            .filter(|(_, post)| is_wanted(&post.place));
        list(
            wanted
                .map(|(id, post)| post_json(request, id, post))
                .collect(),
        )
    };
    let diff = || state.bare.diff(&state.base(), &state.head());
    match route {
        ["pulls", "7"]
            if request
                .header("accept")
                .is_some_and(|it| it.ends_with("diff")) =>
        {
            Response::json(
                406,
                &json!({"errors": [{"resource": "PullRequest", "field": "diff", "code": "too_large"}]}),
            )
        }
        ["pulls", "7"] => found(json!({
            "number": 7, "title": "Add things", "body": state.description, "html_url": format!("{}/o/r/pull/7", origin(request)),
            "state": if state.merged_from.is_some() { "closed" } else { "open" }, "user": {"login": super::US},
            "head": {"sha": state.head(), "ref": "feature", "repo": null},
            "base": {"sha": state.base(), "ref": state.base_branch, "repo": {"full_name": "o/r"}},
        })),
        ["pulls", "7", "files"] => list(
            diff()
                .iter()
                .take(3000)
                .map(|it| json!({"filename": it.path, "patch": it.patch}))
                .collect(),
        ),
        ["pulls", "7", "reviews"] => posts(|place| matches!(place, Place::Review { .. })),
        ["pulls", "7", "comments"] => posts(|place| matches!(place, Place::Inline { .. })),
        ["issues", "7", "comments"] => posts(|place| *place == Place::Conversation),
        ["issues", "1"] if state.issue.is_some() => {
            found(json!({"title": "Averages", "body": state.issue}))
        }
        ["commits", commit, "check-runs"] => {
            let runs = state
                .failed_on(commit)
                .map(|name| json!({"name": name, "conclusion": "failure"}));
            found(json!({"check_runs": page(request, 30, runs).0}))
        }
        ["commits", _, "status"] => {
            found(json!({"statuses": [{"context": "licence", "state": "success"}]}))
        }
        ["collaborators", name, "permission"] => {
            found(json!({"permission": if user_id(name) < 2 { "write" } else { "read" }}))
        }
        _ => refusal(404, "Not Found"),
    }
}

/// One bad comment fails the whole review, and the error does not say which.
fn review(state: &mut State, request: &Request) -> Result<Response, &'static str> {
    let review = &request.body;
    if state.has_pending_review {
        return Err("User can only have one pending review per pull request");
    }
    match review["event"].as_str() {
        Some("COMMENT") => check_body(&review["body"])?,
        None => {
            state.has_pending_review = true;
            return Ok(Response::json(200, &json!({"state": "PENDING"})));
        }
        Some(_) => return Err("Can not approve or request changes on your own pull request"),
    }
    let commit = review["commit_id"]
        .as_str()
        .map_or_else(|| state.head(), Into::into);
    if !state.bare.has_commit(&commit) {
        return Err("The commitOID is not part of the pull request");
    }
    let diff = state.bare.diff(&state.base(), &commit);
    let comments = review["comments"].as_array().cloned().unwrap_or_default();
    let places: Vec<Place> = comments
        .iter()
        .map(|it| place(it, &diff))
        .collect::<Result<_, _>>()?;
    let id = state.store(&review["body"], Place::Review { commit });
    for (comment, place) in comments.iter().zip(places) {
        state.store(&comment["body"], place);
    }
    Ok(Response::json(
        200,
        &post_json(request, id, &state.posts[id]),
    ))
}

fn place(comment: &Value, diff: &[FileDiff]) -> Result<Place, &'static str> {
    check_body(&comment["body"])?;
    let file = diff
        .iter()
        .find(|file| comment["path"] == file.path)
        .ok_or("path is invalid")?;
    let hunk_of = |line: u64, side: &Value| {
        let has_line = |&(old, new): &_| {
            side == "RIGHT" && new == Some(line)
                || side == "LEFT" && (old, new) == (Some(line), None)
        };
        file.hunks
            .iter()
            .position(|hunk| hunk.iter().any(has_line))
            .ok_or("Line could not be resolved")
    };
    let last = comment["line"]
        .as_u64()
        .ok_or("line must be part of the diff")?;
    let (hunk, first) = (
        hunk_of(last, &comment["side"])?,
        comment["start_line"].as_u64(),
    );
    if first
        .is_some_and(|first| first >= last || hunk_of(first, &comment["start_side"]) != Ok(hunk))
    {
        return Err("start line must be part of the same hunk as the line");
    }
    let side = if comment["side"] == "LEFT" {
        "LEFT"
    } else {
        "RIGHT"
    };
    Ok(Place::Inline {
        path: file.path.clone(),
        side,
        first: first.unwrap_or(last),
        last,
    })
}

fn check_body(body: &Value) -> Result<(), &'static str> {
    match body.as_str().unwrap_or_default().chars().count() {
        0 => Err("Body can't be blank"),
        1..=MOST_CHARACTERS => Ok(()),
        _ => Err("Body is too long (maximum is 65536 characters)"),
    }
}

fn post_json(request: &Request, id: usize, post: &Post) -> Value {
    let mut json = json!({
        "id": id, "body": post.body, "user": {"login": post.author, "id": user_id(post.author)},
        "html_url": format!("{}/o/r/pull/7#post-{id}", origin(request)),
    });
    let time = if matches!(post.place, Place::Review { .. }) {
        "submitted_at"
    } else {
        "created_at"
    };
    json[time] = time_of(id).into();
    if let Place::Inline { path, last, .. } = &post.place {
        (json["path"], json["line"]) = (json!(path), json!(last));
    }
    json
}
