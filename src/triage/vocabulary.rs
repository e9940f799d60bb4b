//! The words that point to a sensitive surface or a shape.
//!
//! A cue is one word, or several joined by `-`. It matches whole words of a name in any spelling:
//! `set-cookie` matches `setCookie` and `SET_COOKIE`, and `auth` does not match `author`.

use super::shape::ChangeShape;
use super::surface::SurfaceKind;

/// What a cue points to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CueTopic {
    Surface(SurfaceKind),
    Shape(ChangeShape),
}

/// The cues of one topic, by where each is enough alone.
pub struct TopicCues {
    pub topic: CueTopic,
    /// The cues that count in a file's path.
    pub paths: &'static str,
    /// The cues that count in an import.
    pub imports: &'static str,
    /// The cues that count on any changed line.
    pub text: &'static str,
    /// Words with innocent meanings too. It takes three different ones in a file.
    pub weak: &'static str,
}

/// The cues of every topic.
pub const VOCABULARY: &[TopicCues] = &[
    TopicCues {
        topic: CueTopic::Surface(SurfaceKind::Authentication),
        paths: "auth authn authz authentication authenticator authorization authorisation oauth \
            oidc saml sso jwt login logout signin sign-in signup password passwords passwd \
            credentials permissions rbac acl mfa totp sasl ldap crypto",
        imports: "jsonwebtoken jose passport authlib oauthlib passlib itsdangerous devise omniauth \
            next-auth flask-login express-session contrib-auth springframework-security",
        text: "jwt oauth oidc saml bcrypt argon scrypt pbkdf hmac totp webauthn authenticate \
            authenticated authorize authorized authorization access-token refresh-token \
            auth-token session-token bearer-token session-cookie password-hash hash-password \
            hashed-password check-password verify-password reset-password verify-token \
            login-required require-login require-auth requires-auth is-admin require-admin \
            is-superuser has-permission check-permission has-role client-secret compare-digest",
        weak: "auth password session token login logout credentials permission cookie bearer",
    },
    TopicCues {
        topic: CueTopic::Surface(SurfaceKind::WebProtocol),
        paths: "cors csrf xsrf csp cookies http-parser",
        imports: "helmet httparse http-proxy",
        text: "cors csrf xsrf set-cookie same-site samesite http-only httponly x-forwarded \
            access-control-allow content-security-policy strict-transport-security \
            x-frame-options transfer-encoding redirect-uri redirect-url return-url trust-proxy \
            insecure-skip-verify reject-unauthorized verify-false accept-invalid-certs",
        weak: "redirect cookie origin referer proxy webhook content-length",
    },
    TopicCues {
        topic: CueTopic::Surface(SurfaceKind::Payments),
        paths: "payment payments refund refunds payout payouts stripe paypal rate-limit ratelimit \
            rate-limiter captcha fraud",
        imports: "stripe paypal braintree adyen razorpay chargebee",
        text: "payment-intent payment-method card-number credit-card cvv refund payout chargeback \
            captcha recaptcha rate-limit rate-limiter ratelimit",
        weak: "billing payment invoice charge checkout coupon discount wallet currency",
    },
    TopicCues {
        topic: CueTopic::Surface(SurfaceKind::ClientSink),
        paths: "xss",
        imports: "dompurify sanitize-html bleach",
        text: "inner-html outer-html insert-adjacent-html document-write v-html srcdoc \
            bypass-security-trust mark-safe html-safe window-post-message window-eval",
        weak: "eval post-message local-storage location-href location-hash iframe",
    },
    TopicCues {
        topic: CueTopic::Surface(SurfaceKind::Llm),
        paths: "llm llms openai anthropic mcp",
        imports: "openai anthropic langchain llama-index litellm ollama genai ai-sdk \
            modelcontextprotocol",
        text: "system-prompt chat-completion chat-completions prompt-template tool-calls",
        weak: "llm prompt max-tokens embeddings assistant",
    },
    TopicCues {
        topic: CueTopic::Surface(SurfaceKind::SupplyChain),
        paths: "",
        imports: "",
        text: "postinstall preinstall extra-index-url npm-publish cargo-publish twine-upload",
        weak: "",
    },
    TopicCues {
        topic: CueTopic::Surface(SurfaceKind::Infrastructure),
        paths: "",
        imports: "pulumi aws-cdk",
        text: "security-context host-network privileged-true cluster-role assume-role",
        weak: "",
    },
    TopicCues {
        topic: CueTopic::Surface(SurfaceKind::PersonalData),
        paths: "gdpr pii privacy",
        imports: "",
        text: "gdpr pii ssn social-security date-of-birth birth-date birthdate passport-number \
            national-id personal-data anonymize anonymise pseudonymize data-retention \
            retention-policy delete-account",
        weak: "retention consent phone-number home-address last-name dob",
    },
    TopicCues {
        topic: CueTopic::Shape(ChangeShape::Schema),
        paths: "migrations migration alembic liquibase flyway schema-sql schema-rb schema-prisma",
        imports: "",
        text: "create-table alter-table drop-table drop-column rename-column",
        weak: "",
    },
    TopicCues {
        topic: CueTopic::Shape(ChangeShape::ApiContract),
        paths: "openapi swagger asyncapi graphql proto thrift wsdl",
        imports: "",
        text: "app-route request-mapping get-mapping post-mapping router-post router-put \
            router-delete app-post",
        weak: "",
    },
    TopicCues {
        topic: CueTopic::Shape(ChangeShape::PerformancePath),
        paths: "perf performance simd allocator hot-path hotpath fast-path fastpath",
        imports: "numba rayon",
        text: "inline-always aggressive-inlining simd builtin-expect",
        weak: "",
    },
];
