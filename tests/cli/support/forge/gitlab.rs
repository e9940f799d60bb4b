//! GitLab's REST API, as strict about a position as the real one.

use serde_json::{Value, json};

use super::{
    Kind, Place, Post, Request, Response, State, TOKEN, origin, page, refusal, route, time_of,
    user_id,
};

pub(super) const KIND: Kind = Kind {
    api: "/api/v4",
    head_ref: "refs/merge-requests/7/head",
    token_variable: "GITLAB_TOKEN",
    answer,
};

fn answer(state: &mut State, request: &Request) -> Response {
    let token = request.header("private-token");
    match (&*request.method, &route(request, KIND.api)[..]) {
        _ if token.is_some_and(|token| token != TOKEN) => refusal(401, "401 Unauthorized"),
        ("POST", _) | (_, ["user"]) if token.is_none() => refusal(401, "401 Unauthorized"),
        _ if token.is_none() && state.is_private => refusal(404, "404 Project Not Found"),
        ("GET", ["user"]) => Response::json(200, &json!({"username": state.account})),
        ("GET", ["projects", "o%2Fr", rest @ ..]) => read(state, request, rest),
        ("POST", ["projects", "o%2Fr", "merge_requests", "7", "notes"]) => {
            state.write(|state| note(state, request, Place::Conversation))
        }
        ("POST", ["projects", "o%2Fr", "merge_requests", "7", "discussions"]) => {
            state.write(|state| match place(state, &request.body["position"]) {
                Some(place) => note(state, request, place),
                None => refusal(
                    400,
                    "400 Bad request - Note {:line_code=>[\"must be a valid line code\"]}",
                ),
            })
        }
        _ => refusal(404, "404 Not Found"),
    }
}

fn read(state: &State, request: &Request, route: &[&str]) -> Response {
    let found = |value| Response::json(200, &value);
    let list = |items: Vec<Value>| {
        let (items, next) = page(request, 20, items.into_iter());
        found(items).with_header(
            "x-next-page",
            &next.map_or(String::new(), |next| next.to_string()),
        )
    };
    match route {
        ["merge_requests", "7"] => found(json!({
            "iid": 7, "title": "Add things", "description": state.description, "state": "opened", "sha": state.head(),
            "web_url": format!("{}/o/r/-/merge_requests/7", origin(request)),
            "source_branch": "feature", "target_branch": state.base_branch,
        })),
        ["merge_requests", "7", "versions"] => {
            let [base, start, head] = shas(state);
            list(vec![
                json!({"base_commit_sha": base, "start_commit_sha": start, "head_commit_sha": head}),
            ])
        }
        ["merge_requests", "7", "discussions"] => list(
            state
                .posts
                .iter()
                .enumerate()
                .map(|(id, post)| json!({"notes": [note_json(id, post)]}))
                .collect(),
        ),
        ["issues", "1"] if state.issue.is_some() => {
            found(json!({"title": "Averages", "description": state.issue}))
        }
        ["repository", "commits", commit, "statuses"] => list(
            state
                .failed_on(commit)
                .map(|name| json!({"name": name, "status": "failed"}))
                .collect(),
        ),
        ["members", "all", "0" | "1"] => found(json!({"access_level": 30})),
        _ => refusal(404, "404 Not found"),
    }
}

/// The merge base, the target's tip and the head.
fn shas(state: &State) -> [String; 3] {
    [
        state.bare.merge_base(&state.base(), &state.head()),
        state.base(),
        state.head(),
    ]
}

/// An added line has only its new number, a removed one only its old, and context has both.
fn place(state: &State, position: &Value) -> Option<Place> {
    let diff = state.bare.diff(&state.base(), &state.head());
    let file = diff
        .iter()
        .find(|it| position["new_path"] == it.path && position["old_path"] == it.old_path)?;
    let row = (position["old_line"].as_u64(), position["new_line"].as_u64());
    let is_sound = position["position_type"] == "text"
        && ["base_sha", "start_sha", "head_sha"]
            .iter()
            .zip(shas(state))
            .all(|(key, id)| position[key] == id)
        && file.hunks.iter().any(|hunk| hunk.contains(&row));
    let (line, side) = (
        row.1.or(row.0)?,
        if row.1.is_some() { "RIGHT" } else { "LEFT" },
    );
    is_sound.then(|| Place::Inline {
        path: file.path.clone(),
        side,
        first: line,
        last: line,
    })
}

/// The real one would run a quick action. Here it fails the note, so that no test can miss it.
fn note(state: &mut State, request: &Request, place: Place) -> Response {
    let body = request.body["body"].as_str().unwrap_or_default();
    let is_action = |line: &str| {
        line.strip_prefix('/')
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    };
    if body.lines().any(is_action) {
        return refusal(418, "a quick action ran");
    }
    if !(1..=1_000_000).contains(&body.chars().count()) {
        return refusal(400, "400 Bad request - Note is blank or too long");
    }
    let id = state.store(&request.body["body"], place);
    Response::json(201, &note_json(id, &state.posts[id]))
}

fn note_json(id: usize, post: &Post) -> Value {
    let position = match &post.place {
        Place::Inline {
            path, side, last, ..
        } => {
            json!({"new_path": path, "new_line": (*side == "RIGHT").then_some(last)})
        }
        _ => Value::Null,
    };
    json!({"id": id, "body": post.body, "system": false, "created_at": time_of(id), "position": position,
           "author": {"username": post.author, "id": user_id(post.author)}})
}
