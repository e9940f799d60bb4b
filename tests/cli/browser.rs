//! The page in headless Chromium.

use std::os::unix::fs::MetadataExt;
use std::{env, fs, thread};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use crate::formats::{MARKUP, ODD_PATH, hostile_change, review_as};
use crate::support::{Run, Sandbox};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --no-proxy-server \
    --disable-background-networking --disable-component-update --disable-sync --dump-dom";

/// Serves `page` on loopback, in a frame of `browser.html`, and returns what that saw.
fn observe(sandbox: &Sandbox, page: String) -> Value {
    let server = Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", server.server_addr());
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let body = if request.url() == "/page" {
                &page
            } else {
                include_str!("browser.html")
            };
            let kind = Header::from_bytes("Content-Type", "text/html").unwrap();
            request
                .respond(Response::from_string(body).with_header(kind))
                .unwrap();
        }
    });
    let mut browser = sandbox.command(&env::var("CHROMIUM").unwrap_or("chromium".into()));
    let is_root = fs::metadata(&sandbox.repo).unwrap().uid() == 0;
    browser
        .args(FLAGS.split(' '))
        .args(is_root.then_some("--no-sandbox"));
    browser.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    browser.arg(format!(
        "--user-data-dir={}",
        sandbox.outside("profile").display()
    ));
    let dom = Run::of(browser.arg(url)).exits(0).stdout;
    let seen = dom
        .split_once("<body>")
        .unwrap()
        .1
        .split_once("</body>")
        .unwrap()
        .0;
    let seen: Vec<u8> = percent_encoding::percent_decode_str(seen).collect();
    serde_json::from_slice(&seen).unwrap_or_else(|error| panic!("{error}: {dom}"))
}

#[test]
#[ignore = "needs Chromium, which .ci/run provides"]
fn markup_stays_text_and_the_filters_work() {
    let (sandbox, seat) = hostile_change();
    let seen = observe(
        &sandbox,
        Run::of(&mut review_as(&sandbox, "html", &seat))
            .exits(1)
            .stdout,
    );

    assert_eq!(
        (&seen["injected"], &seen["scripts"]),
        (&json!(0), &json!(1))
    );
    assert_eq!(seen["path"], ODD_PATH);
    for place in ["title", "diff", "suggestion", "rejected"] {
        assert!(
            seen[place].as_str().unwrap().contains(MARKUP),
            "{place}: {seen}"
        );
    }
    assert_eq!(seen["policyHolds"], true);
    assert_eq!(seen["overflows"], false);
    assert_eq!(
        seen["filtered"],
        json!({"none": "f1 f2 f3 f4", "severity": "f2 f3 f4", "source": "f1 f3 f4", "text": "f4"})
    );
}
