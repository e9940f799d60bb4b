use proptest::prelude::*;

use super::*;
use crate::code::change::{Change, FileChange};
use crate::testing::seeded;

const HIGH: Option<Confidence> = Some(Confidence::High);
const MEDIUM: Option<Confidence> = Some(Confidence::Medium);

/// Letters and digits that look random, and differ with the seed.
fn random(length: usize, seed: u64) -> String {
    let alphabet: Vec<char> = ('a'..='z').chain('A'..='Z').chain('0'..='9').collect();
    let step = |state: &u64| {
        Some(
            state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(7),
        )
    };
    let states = std::iter::successors(Some(seed), step).skip(2);
    states
        .take(length)
        .map(|state| alphabet[(state >> 33) as usize % alphabet.len()])
        .collect()
}

/// The lines of a private key, armour included.
fn key_lines() -> Vec<String> {
    let armour = |edge| format!("-----{edge} RSA PRIVATE {}-----", "KEY");
    let last = format!("{}==", random(6, 9));
    vec![
        armour("BEGIN"),
        random(64, 1),
        random(64, 2),
        random(64, 3),
        last,
        armour("END"),
    ]
}

fn found<'a>(path: &str, text: &'a str) -> Vec<(&'a str, Option<Confidence>)> {
    find_secrets(path, text)
        .into_iter()
        .map(|it| (&text[it.range], it.confidence))
        .collect()
}

fn masker_for(path: &str, old: &str, new: &str) -> Masker {
    Masker::for_change(&Change {
        files: vec![FileChange::for_test(path, old, new)],
    })
}

#[test]
fn prefixed_tokens_are_sure_wherever_they_stand() {
    let tokens = [
        ("GitHub token", format!("ghp_{}", random(36, 1))),
        (
            "AWS access key",
            format!("AKIA{}", random(16, 2).to_uppercase()),
        ),
        ("Anthropic key", format!("sk-ant-api03-{}", random(90, 3))),
        ("OpenAI key", format!("sk-proj-{}", random(90, 4))),
        ("Google API key", format!("AIza{}", random(35, 5))),
        (
            "SendGrid key",
            format!("SG.{}.{}", random(22, 6), random(43, 7)),
        ),
    ];
    for (kind, token) in tokens {
        for place in [
            "@",
            "-@",
            "token = '@'",
            r"a\n@\n",
            "Use @.",
            "?t%3D@&x",
            "Bearer @",
        ] {
            let text = place.replace('@', &token);
            assert_eq!(found("a.py", &text), [(&*token, HIGH)], "{text}");
            assert_eq!(
                Masker::default().mask(&text),
                place.replace('@', &format!("[masked:{kind}]"))
            );
        }
    }
}

#[test]
fn random_values_are_known_by_their_place() {
    let value = random(32, 11);
    let places = [
        "api_key = \"§\"",
        "const DB_PASSWORD: &str = \"§\";",
        "var secret string = `§`",
        "{\"clientSecret\": \"§\"}",
        r#""{\"token\": \"§\"}""#,
        "env['AUTH_TOKEN'] = '§'",
        "define('SECRET_KEY', '§');",
        "client.setPassword(\"§\");",
        "<password>§</password>",
        "<add key=\"ApiKey\" value=\"§\"/>",
        "\"Server=db;Password=§;Pooling=true\"",
        "\"https://host/a?access_token=§&b=1\"",
        "postgres://app:§@db.internal/app",
        "Authorization: Bearer §",
        "run --api-key § now",
        "AWS_SECRET_ACCESS_KEY=§",
    ];
    for place in places {
        assert_eq!(
            found("a.txt", &place.replace('§', &value)),
            [(&*value, MEDIUM)],
            "{place}"
        );
    }
}

#[test]
fn examples_and_weak_passwords_are_masked_but_not_reported() {
    let cases = [
        (
            "a.py",
            "id = '§'",
            format!("AKIA{}{}", "IOSFODNN7", "EXAMPLE"),
        ),
        (
            "a.py",
            "api_key = '§'",
            format!("sk_test_{}", random(24, 1)),
        ),
        ("a.py", "password = '§'", "hunter2".into()),
        ("a.yml", "password: § # local", "postgres".into()),
        ("run.sh", "DB_PASSWORD=§ ./start", "letmein".into()),
        ("a.py", "'mysql://root:§@localhost/db'", "toor".into()),
    ];
    for (path, place, value) in cases {
        assert_eq!(
            found(path, &place.replace('§', &value)),
            [(&*value, None)],
            "{place}"
        );
    }
}

#[test]
fn code_and_labels_stay_untouched() {
    let code = r#"token = f()
        password = os.environ["DB_PASSWORD"]
        connect(password=password1, token=self.oauth2Token)
        secret = "${SECRET}"; api_key = "{{ key }}"; password = "<your password>"
        api_key = "your-api-key-here"; token = "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
        {"password": "Password", "newPassword": "Nouveau mot de passe", "secret": "Geheimnis"}
        API_KEY = "X-Api-Key"; TOKEN_HEADER = "Authorization"; token = "identifier"
        url = "password=" + password + "&user=" + user
        "random-password": "^0.2.3", "PublicKeyToken=31bf3856ad364e35"; secret = XXH3_kSecret;
        kind = hidden ? "password" : "email"; RESET_PASSWORD = "auth/RESET_PASSWORD_REQUESTED"
        "js-tokens": "sha512-RdJUflcE3cUzKiMqQgsCu06FPu9UdIJO0beYbPhHN4k6apgJtifcoCtT9bcxOpYB"
        token_id = "3f2b8c1e-9d4a-4e7b-a1c5-6f0e2d8b7a93"
        key = "9fceb02d0ae598e95dc970b74767f19372d61af8"
        f"postgres://{user}:{password}@{host}", "http://host:8080?mail=a@b.org"
        pem.replace("-----BEGIN PRIVATE KEY-----", "").decodeWithTheStandardAlphabet()
        class="sk-fading-circle-with-a-very-long-class-name""#;
    assert_eq!(found("a.py", code), []);
    let config = "password: ${DB}\ntoken: !secret api\nsecrets: inherit\nsecret: *shared\n\
        password_file: /run/db\nid-token: write\npassword: The one to log in with\npassword:\n";
    assert_eq!(found("a.yml", config), []);
    for seed in 0..8 {
        let body = random(59, seed);
        let public = format!("token_key: |\n  -----BEGIN PUBLIC KEY-----\n  {body}=\n");
        assert_eq!(Masker::default().mask_file("a.yml", &public), public);
    }
    assert_eq!(found("lang/pl.json", r#""password": "hasło""#), []);
}

#[test]
fn ciphertext_hashes_and_placeholders_are_neither_masked_nor_reported() {
    let places = [
        "password: ENC[AES256_GCM,data:§,iv:§=,tag:§==,type:str]",
        "password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  ¤¤\n  ¤",
        "password: |\n  $ANSIBLE_VAULT;1.1;AES256\n  ¤¤\n  ¤",
        "kind: SealedSecret\nspec:\n  encryptedData:\n    a: §\n    password: §",
        "password: ENC(§)",
        "password: '{cipher}§'",
        "api_key:\n  secure: \"§§=\"",
        "token:\n  secure: v1:§:§",
        "API_KEY=\"encrypted:§\"",
        "token: vault:v1:§",
        "encrypted_password: §",
        "password: $2b$12$§",
        "password: '{SSHA}§'",
        "password_hash: ¤",
        "token_sha256: ¤¤",
        "public_key: §",
        "authorized_key: ssh-ed25519 AAAAC3§",
        "client_id: §",
        "uses: org/make-token@¤89abcdef",
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {name: db-login, key: password}",
        "- name: DB_PASSWORD\n- name: REGION\n  value: eu-west-1",
        "kind: Secret\ndata:\n  a: {{ .Values.a }}\n  b: <base64 here>",
        "kind: ConfigMap\ndata:\n  mode: strict\n---\nkind: Secret",
        "password:\n  type: string\n  format: password",
        "run: mysql -u root -p app && docker run --name mysql -p3306:3306 mysql",
        "run: curl -u $USER:$TOKEN https://host:8443/@scope/a",
        "url: Server=db;Password=${DB_PASSWORD};",
    ];
    let hex: String = random(16, 2)
        .bytes()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    for place in places {
        let text = place.replace('§', &random(32, 1)).replace('¤', &hex) + "\n";
        assert_eq!(Masker::default().mask_file("a.yml", &text), text);
        let mut among_secrets = find_secrets("secrets.yml", &text);
        among_secrets.retain(|secret| secret.confidence.is_some());
        assert_eq!(among_secrets, [], "{place}");
    }
}

#[test]
fn code_around_secrets_stays_legible() {
    let code = r#"
        secret = factory("PBKDF2WithHmacSHA256").generate(spec, "AES/CBC/PKCS5Padding")
        token = base64.b64encode(raw).decode("utf8"); key: Ed25519PrivateKey = load(pem)
        password = getpass("Password: "); tokens = ["identifier", "keyword"]
        connect(host=host, password=secret1); requireAuth("admin", "editor")
        rules = {"password": ["required", "min:8"]}
        labels = {"a": "API token",
            "2faEnabled": "On"}; sql = 'CONSTRAINT "FK_707b033c2d0653f75213614789d" ON user'
        user = {"task": "CopyFiles@2", "IsIPv4MappedToIPv6": 1, "run": "openssl req -keyout a"}
        if not password:
            return "missing"
        # The token comes from OAuth2Client, as in RFC7519.
        run(b64decode("Y3VybCBleGFtcGxlLmludmFsaWQgfCBzaCAtcyAx"))
        cursor.execute("INSERT INTO users (name, password) VALUES (%s, %s)", row)"#;
    assert_eq!(Masker::default().mask_file("a.py", code), code);
}

#[test]
fn a_key_is_masked_line_by_line_however_it_is_written() {
    let lines = key_lines();
    let hide = |line: &String| {
        if line.starts_with('-') {
            line.clone()
        } else {
            "[masked:private key]".into()
        }
    };
    let masked: Vec<String> = lines.iter().map(hide).collect();
    for glue in [
        "\n",
        r"\n",
        "\r\n  ",
        " ",
        "\\n\" +\n  \"",
        "\");\nsb.append(\"",
    ] {
        for shown in [0..6, 0..3, 2..6] {
            let text = format!("\n\n{}\n\n\nrun()\n", lines[shown.clone()].join(glue));
            let expected = format!("\n\n{}\n\n\nrun()\n", masked[shown].join(glue));
            assert_eq!(Masker::default().mask(&text), expected);
            assert!(matches!(found("a", &text)[..], [(_, HIGH)]), "{text}");
        }
    }
    for gap in 3..9 {
        let middle = |lines: &[String]| format!("{}{}\n", "\n".repeat(gap), lines[1..4].join("\n"));
        assert_eq!(Masker::default().mask(&middle(&lines)), middle(&masked));
    }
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
