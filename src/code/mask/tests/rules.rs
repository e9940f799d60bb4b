//! What the rules recognise, and what they leave alone.

use super::samples::{found, key_lines, random};
use crate::code::finding::Confidence;
use crate::code::mask::{Masker, find_secrets};

const HIGH: Option<Confidence> = Some(Confidence::High);
const MEDIUM: Option<Confidence> = Some(Confidence::Medium);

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
