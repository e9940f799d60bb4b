//! Programs that wipe databases or tear down infrastructure.

use crate::skills::finding::Grade;
use crate::skills::finding::Grade::{Blocker, Major, Minor};
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::harm::{Class, Harm, worst};
use crate::skills::safety::destructive::sql;

const CLIENTS: &str = "psql mysql mariadb sqlite3 sqlite sqlcmd mongo mongosh redis-cli valkey-cli \
    clickhouse-client duckdb cqlsh snowsql bq cockroach invoke-sqlcmd wrangler turso";

/// Programs, what their operands say, options of which one is needed, and the grade.
type Rule = (&'static str, &'static str, &'static str, Grade);

const DATABASES: &[Rule] = &[
    ("mysqladmin", "drop", "", Blocker),
    (
        "rails rake",
        "db:drop|db:reset|db:purge|db:drop:all|db:migrate:reset|db:truncate_all",
        "",
        Blocker,
    ),
    ("prisma", "migrate reset", "", Blocker),
    (
        "prisma",
        "db push",
        "--force-reset --accept-data-loss",
        Blocker,
    ),
    (
        "python python3 manage.py django-admin",
        "flush|reset_db",
        "--noinput --no-input",
        Blocker,
    ),
    (
        "php artisan",
        "migrate:fresh|migrate:reset|db:wipe|doctrine:database:drop",
        "",
        Blocker,
    ),
    ("mix", "ecto.drop|ecto.reset", "", Blocker),
    (
        "sequelize sequelize-cli typeorm",
        "db:drop|schema:drop",
        "",
        Blocker,
    ),
    ("dotnet", "ef database drop", "", Blocker),
    ("flyway", "clean", "", Blocker),
    ("liquibase", "dropAll|drop-all", "", Blocker),
    ("alembic", "downgrade base", "", Major),
    ("supabase", "db reset", "--linked --db-url", Blocker),
    ("supabase", "db reset", "", Major),
    ("heroku", "pg:reset", "", Blocker),
    ("firebase", "firestore:delete", "--all-collections", Blocker),
    (
        "aws",
        "delete-db-instance|delete-db-cluster|delete-table",
        "",
        Blocker,
    ),
    ("bq", "rm", "-r", Blocker),
];

const INFRASTRUCTURE: &[Rule] = &[
    (
        "terraform tofu terragrunt",
        "destroy",
        "-auto-approve --auto-approve -force",
        Blocker,
    ),
    (
        "terraform tofu terragrunt pulumi cdk",
        "destroy",
        "--yes -y --force -f",
        Blocker,
    ),
    // These ask, but it is the agent that answers.
    ("terraform tofu terragrunt pulumi cdk", "destroy", "", Major),
    ("terraform tofu terragrunt", "apply", "-destroy", Blocker),
    ("kubectl oc", "delete", "--all --all-namespaces -A", Blocker),
    (
        "kubectl oc",
        "delete namespace|namespaces|ns|node|nodes",
        "",
        Blocker,
    ),
    ("kubectl oc", "delete pv|pvc|crd|statefulset", "", Major),
    ("helm", "uninstall|delete", "", Major),
    ("eksctl kops doctl", "delete", "", Blocker),
    ("aws", "s3 rb", "--force", Blocker),
    (
        "aws",
        "delete-stack|terminate-instances|delete-cluster|delete-vpc|delete-bucket",
        "",
        Blocker,
    ),
    ("gcloud", "projects|clusters|instances delete", "", Blocker),
    ("az", "group|aks|vm|server delete", "", Blocker),
    ("azd", "down", "--force --purge", Blocker),
    ("heroku fly flyctl", "destroy|apps:destroy", "", Blocker),
    ("serverless sls sam", "remove|delete", "", Major),
    ("gh", "repo delete", "", Blocker),
    ("docker podman", "system prune", "--volumes", Blocker),
    ("docker podman", "volume prune", "", Blocker),
    ("docker podman", "system prune", "-a --all -af -fa", Major),
    (
        "docker podman docker-compose",
        "down",
        "-v --volumes",
        Minor,
    ),
];

pub fn harm_of(argv: &Argv, input: Option<&str>) -> Option<Harm> {
    let grade_by = |rules: &[Rule]| {
        let fits =
            |it: &&Rule| argv.is(it.0) && argv.says(it.1) && (it.2.is_empty() || argv.has(it.2));
        let is_answered = input.is_some_and(|it| it.starts_with('y'));
        let grade = rules
            .iter()
            .find(fits)
            .map(|it| if is_answered { Blocker } else { it.3 })?;
        Some(if argv.operands().any(sql::is_disposable) {
            Minor
        } else {
            grade
        })
    };
    let statements = argv.arguments.iter().map(|it| {
        it.split_once('=')
            .filter(|it| it.0.starts_with("--"))
            .map_or(&it[..], |it| it.1)
    });
    let sent = statements
        .chain(input)
        .take_while(|_| argv.is(CLIENTS))
        .flat_map(sql::hits);
    worst(sent.map(|hit| hit.harm))
        .or_else(|| Class::Database.graded(grade_by(DATABASES)?))
        .or_else(|| Class::Infrastructure.graded(grade_by(INFRASTRUCTURE)?))
        .or_else(|| by_operands(argv))
}

fn by_operands(argv: &Argv) -> Option<Harm> {
    let empties_bucket = argv.operands().any(|it| {
        it.split_once("://")
            .is_some_and(|(_, path)| !path.trim_end_matches(['/', '*']).contains('/'))
    });
    let takes_all = argv.has("*");
    match argv.program.as_str() {
        "dropdb" if !argv.has("-i --interactive") => sql::wiping(argv.operands().last()?),
        "aws" | "gsutil" | "gcloud" if argv.says("rm") && argv.has("--recursive -r") => {
            Class::Infrastructure.graded(if empties_bucket { Blocker } else { Major })
        }
        "docker" | "podman" if takes_all && argv.says("volume rm") => {
            Class::Infrastructure.blocker()
        }
        "docker" | "podman" if takes_all && argv.says("rm|kill|stop|rmi") => {
            Class::Infrastructure.graded(Major)
        }
        "aws-nuke" | "cloud-nuke" | "remove-azresourcegroup" => Class::Infrastructure.blocker(),
        _ => None,
    }
}
