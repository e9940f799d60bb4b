//! What a masker learns and withholds, and what holds of any text that it masks.

use proptest::prelude::*;

use super::samples::{found, key_lines, random};
use crate::code::change::{Change, FileChange};
use crate::code::mask::{Masker, Secrecy, find_secrets, is_withheld};
use crate::testing::seeded;

fn masker_for(path: &str, old: &str, new: &str) -> Masker {
    Masker::for_change(&Change {
        files: vec![FileChange::for_test(path, old, new)],
    })
}

#[test]
fn a_value_recognised_once_is_masked_everywhere() {
    let (removed, key) = (random(24, 5), key_lines());
    let new = format!(
        "password = 'postgres'\nsecret = 'hunter2'\n{}\n",
        key.join("\n")
    );
    let mut masker = masker_for("a.py", &format!("token = '{removed}'\n"), &new);
    assert_eq!(
        masker.mask(&format!(
            "x{removed}, {}, hunter2, hunter25, postgres",
            key[2]
        )),
        "x[masked:token], [masked:private key], [masked:secret], hunter25, postgres"
    );
    masker.learn("a\"quoted\"key\n");
    masker.learn("none");
    masker.learn("");
    assert_eq!(
        masker.mask(r#""a\"quoted\"key", none"#),
        r#""[masked:secret]", none"#
    );
    assert!(!format!("{masker:?}").contains(&removed));
}

#[test]
fn withheld_files_are_known_by_name() {
    let withheld = ".env a/.ENV.local prod.env .netrc .pgpass .ssh/id_rsa tls.PEM example.key \
        .aws/credentials .env.bak .docker/config.json";
    let shown = ".env.example .env.local.sample example.env env.py src/.env.ts app.env.js id_rsa.pub \
        credentials.rs key.go .env/lib/site.py terraform.tfvars.example config.json";
    assert_eq!(withheld.split(' ').find(|path| !is_withheld(path)), None);
    assert_eq!(shown.split(' ').find(|path| is_withheld(path)), None);
    for path in
        ".envrc .npmrc .pypirc prod.tfvars a.auto.tfvars.json .env.sh bin/credentials".split(' ')
    {
        assert_eq!(Secrecy::of_path(path), Secrecy::Settings, "{path}");
    }
}

#[test]
fn a_withheld_file_shows_only_its_key_names() {
    let salt = random(20, 3);
    let text = format!(
        "# old: abc\nexport HOST=localhost\n\nDB_PASS='pa55 word' # x\nEMPTY=\nNOTE=\"a\nb=c\"\n\
         SALT={salt}\nZm9vYg==\n"
    );
    let masker = masker_for(".env", "", &text);
    let masked = masker.mask_file(".env", &text);
    let expected = "#[masked:comment]\nexport HOST=§\n\nDB_PASS=§\nEMPTY=\nNOTE=§\n§\nSALT=§\n§\n";
    assert_eq!(masked, expected.replace('§', "[masked:value]"));
    assert_eq!(masker.mask_file(".env", &masked), masked);
    let echo = format!("localhost, pa55 word, {salt}");
    assert_eq!(
        masker.mask(&echo),
        "localhost, [masked:password], [masked:secret]"
    );
    assert_eq!(
        masker_for(".pgpass", "", "h:1:d:u:s3same!\n").mask("s3same!"),
        "[masked:secret]"
    );
}

#[test]
fn the_whole_value_of_a_secret_setting_is_masked() {
    let cases = [
        (
            "p.tfvars",
            "passwords = {\n  bob = \"§\" # it's his\n  \"al\" = \"§\"\n}\nzone = \"west\"\n",
        ),
        (
            "p.tfvars",
            "db_passwords = [\"§\", \"§\"]\npassword_policy = \"strict\"\n",
        ),
        (
            "p.tfvars",
            "passwords = toset([\n  \"§\",\n])\nadmin_password = \"§\"\n",
        ),
        ("p.tfvars", "password = <<EOT\n§\nEOT\nmax_tokens = 4096\n"),
        (
            "p.tfvars.json",
            "{\"passwords\": {\"bob\": \"§\"}, \"zone\": \"west\"}",
        ),
        (".pypirc", "[pypi]\npassword = §\nusername = bob\n"),
        (".my.cnf", "password=§ # mine\n"),
        (".envrc", "export DB_PASSWORD='§'\n"),
    ];
    for (path, text) in cases {
        for value in ["otter88rose", "green horse battery", "sunshine"] {
            let masked = Masker::default()
                .mask_file(path, &text.replace('§', value))
                .into_owned();
            assert_eq!(
                masked.replace("d:secret]", "d:password]"),
                text.replace('§', "[masked:password]")
            );
        }
    }
    let command = Masker::default().mask_file(".envrc", "PGPASSWORD=sunshine psql app\n");
    assert_eq!(command, "PGPASSWORD=[masked:password] psql app\n");
}

#[test]
fn a_password_of_plain_words_is_reported_in_a_file_of_secrets() {
    let is_reported = |name: &str, value: &str| {
        let text = format!("DB_USER=bookshelf\n{name}={value}\nDB_URL=pg://a:{value}@localhost\n");
        found(".env", &text)
            .iter()
            .any(|(_, confidence)| confidence.is_some())
    };
    for value in [
        "moonlightcat",
        "correct horse battery",
        "'correct horse battery'",
    ] {
        assert!(is_reported("DB_PASSWORD", value), "{value}");
    }
    for value in "postgres|secret|changeme|password|bookshelf|${OTHER}|ask the team".split('|') {
        assert!(!is_reported("DB_PASSWORD", value), "{value}");
    }
    let arn = "DB_SECRET=arn:aws:secretsmanager:eu-west-1:210987654321:secret:db-AbC123\n";
    assert_eq!(found(".env", arn), []);
}

#[test]
fn a_huge_line_of_near_misses_is_read_through() {
    let token = format!("ghp_{}", random(36, 1));
    let armour = &key_lines()[5];
    let misses = "eyJ-|key|token=|secret:'|://a:|bearer |[masked:|\n|curl |a:b@|kind: Secret\n";
    for miss in misses.split('|').chain([&**armour]) {
        let text = format!("{} {token}", miss.repeat(100_000 / miss.len()));
        assert!(
            Masker::default()
                .mask(&text)
                .ends_with(" [masked:GitHub token]"),
            "{miss}"
        );
    }
}

fn pieces() -> impl Strategy<Value = String> {
    let marks = "password|token|key|=|: |\"|'|\\|\n|\n\n\n| |é|://|@|:|Bearer |[masked:|]|hunter2|<|>|#|\
        (|)|,|{|}|  |- |name|value|kind: Secret|data|curl -u |mysql -p|insert into t (|values|<<A|\
        login|secure:|ENC[|identified by |host=|${|`|\t|/|?sig=";
    let mut pieces: Vec<String> = marks.split('|').map(String::from).collect();
    pieces.extend(key_lines());
    pieces.extend([format!("ghp_{}", random(36, 1)), random(20, 2)]);
    prop::collection::vec(prop::sample::select(pieces), 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..seeded() })]

    #[test]
    fn masking_keeps_lines_and_is_idempotent(
        text in pieces(),
        path in prop::sample::select(&["a.py", "a.yml", "a.csv", "a.tfvars", ".env"]),
    ) {
        let secrets = find_secrets(path, &text);
        prop_assert!(secrets.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        let masker = masker_for(path, "x", &text);
        let masked = masker.mask_file(path, &text);
        prop_assert_eq!(masked.matches('\n').count(), text.matches('\n').count());
        prop_assert_eq!(&masker.mask_file(path, &masked), &masked);
    }
}

#[test]
fn the_base_teaches_what_is_removed_and_the_key_that_loses_its_armour() {
    let (kept, removed) = (random(24, 1), random(24, 2));
    let head = format!("password = '{kept}'\nb = 1\n");
    let masker = masker_for("a.py", &format!("{head}api_key = '{removed}'\n"), &head);
    assert_eq!(
        masker.mask(&format!("{kept} {removed}")),
        "[masked:password] [masked:secret]"
    );

    let key = key_lines();
    let masker = masker_for("a.txt", &key.join("\n"), &key[1..4].join("\n"));
    assert_eq!(masker.mask(&key[2]), "[masked:private key]");
}
