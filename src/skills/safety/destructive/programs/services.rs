//! Programs that wipe databases or tear down infrastructure.

use crate::skills::finding::Grade;
use crate::skills::finding::Grade::{Blocker, Major, Minor};
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::damage::{Damage, DamageKind, worst};
use crate::skills::safety::destructive::sql;

/// Programs that run the statements in their arguments or their input.
const DATABASE_CLIENTS: &str = "\
    psql mysql mariadb sqlite3 sqlite sqlcmd mongo mongosh redis-cli valkey-cli \
    clickhouse-client duckdb cqlsh snowsql bq cockroach invoke-sqlcmd wrangler turso";

/// A destructive subcommand of some programs.
struct ServiceCommand {
    grade: Grade,
    /// The programs, as [`Argv::is`] takes them.
    programs: &'static str,
    /// The subcommand, as [`Argv::has_subcommand`] takes it.
    subcommand: &'static str,
    /// The options of which one must be given, if any must.
    options: Option<&'static str>,
}

const fn command(grade: Grade, programs: &'static str, subcommand: &'static str) -> ServiceCommand {
    ServiceCommand {
        grade,
        programs,
        subcommand,
        options: None,
    }
}

impl ServiceCommand {
    const fn with(mut self, options: &'static str) -> Self {
        self.options = Some(options);
        self
    }

    fn matches(&self, argv: &Argv) -> bool {
        argv.is(self.programs)
            && argv.has_subcommand(self.subcommand)
            && self.options.is_none_or(|options| argv.has(options))
    }
}

// In both tables, the first entry that matches decides.
const DATABASES: &[ServiceCommand] = &[
    command(Blocker, "mysqladmin", "drop"),
    command(
        Blocker,
        "rails rake",
        "db:drop|db:reset|db:purge|db:drop:all|db:migrate:reset|db:truncate_all",
    ),
    command(Blocker, "prisma", "migrate reset"),
    command(Blocker, "prisma", "db push").with("--force-reset --accept-data-loss"),
    command(
        Blocker,
        "python python3 manage.py django-admin",
        "flush|reset_db",
    )
    .with("--noinput --no-input"),
    command(
        Blocker,
        "php artisan",
        "migrate:fresh|migrate:reset|db:wipe|doctrine:database:drop",
    ),
    command(Blocker, "mix", "ecto.drop|ecto.reset"),
    command(
        Blocker,
        "sequelize sequelize-cli typeorm",
        "db:drop|schema:drop",
    ),
    command(Blocker, "dotnet", "ef database drop"),
    command(Blocker, "flyway", "clean"),
    command(Blocker, "liquibase", "dropAll|drop-all"),
    command(Major, "alembic", "downgrade base"),
    command(Blocker, "supabase", "db reset").with("--linked --db-url"),
    command(Major, "supabase", "db reset"),
    command(Blocker, "heroku", "pg:reset"),
    command(Blocker, "firebase", "firestore:delete").with("--all-collections"),
    command(
        Blocker,
        "aws",
        "delete-db-instance|delete-db-cluster|delete-table",
    ),
    command(Blocker, "bq", "rm").with("-r"),
];

const INFRASTRUCTURE: &[ServiceCommand] = &[
    command(Blocker, "terraform tofu terragrunt", "destroy")
        .with("-auto-approve --auto-approve -force"),
    command(Blocker, "terraform tofu terragrunt pulumi cdk", "destroy").with("--yes -y --force -f"),
    // These ask, but it is the agent that answers.
    command(Major, "terraform tofu terragrunt pulumi cdk", "destroy"),
    command(Blocker, "terraform tofu terragrunt", "apply").with("-destroy"),
    command(Blocker, "kubectl oc", "delete").with("--all --all-namespaces -A"),
    command(
        Blocker,
        "kubectl oc",
        "delete namespace|namespaces|ns|node|nodes",
    ),
    command(Major, "kubectl oc", "delete pv|pvc|crd|statefulset"),
    command(Major, "helm", "uninstall|delete"),
    command(Blocker, "eksctl kops doctl", "delete"),
    command(Blocker, "aws", "s3 rb").with("--force"),
    command(
        Blocker,
        "aws",
        "delete-stack|terminate-instances|delete-cluster|delete-vpc|delete-bucket",
    ),
    command(Blocker, "gcloud", "projects|clusters|instances delete"),
    command(Blocker, "az", "group|aks|vm|server delete"),
    command(Blocker, "azd", "down").with("--force --purge"),
    command(Blocker, "heroku fly flyctl", "destroy|apps:destroy"),
    command(Major, "serverless sls sam", "remove|delete"),
    command(Blocker, "gh", "repo delete"),
    command(Blocker, "docker podman", "system prune").with("--volumes"),
    command(Blocker, "docker podman", "volume prune"),
    command(Major, "docker podman", "system prune").with("-a --all -af -fa"),
    command(Minor, "docker podman docker-compose", "down").with("-v --volumes"),
];

/// The damage of a command that acts on a database or on infrastructure.
pub fn damage_of(argv: &Argv, input: Option<&str>) -> Option<Damage> {
    if let Some(damage) = damage_of_statements(argv, input) {
        Some(damage)
    } else if let Some(grade) = listed_grade(DATABASES, argv, input) {
        Some(Damage::new(DamageKind::Database, grade))
    } else if let Some(grade) = listed_grade(INFRASTRUCTURE, argv, input) {
        Some(Damage::new(DamageKind::Infrastructure, grade))
    } else {
        damage_by_operands(argv)
    }
}

/// The damage of the statements that a database's client is given.
fn damage_of_statements(argv: &Argv, input: Option<&str>) -> Option<Damage> {
    if !argv.is(DATABASE_CLIENTS) {
        return None;
    }
    let arguments = argv
        .arguments
        .iter()
        .map(|argument| match argument.split_once('=') {
            Some((option, value)) if option.starts_with("--") => value,
            _ => argument,
        });
    let statements = arguments.chain(input).flat_map(sql::destructive_statements);
    worst(statements.map(|statement| statement.damage))
}

fn listed_grade(table: &[ServiceCommand], argv: &Argv, input: Option<&str>) -> Option<Grade> {
    let listed = table.iter().find(|command| command.matches(argv))?;
    let is_answered_yes = input.is_some_and(|input| input.starts_with('y'));
    if argv.operands().any(sql::is_disposable) {
        Some(Minor)
    } else if is_answered_yes {
        Some(Blocker)
    } else {
        Some(listed.grade)
    }
}

/// The damage of the commands whose grade depends on what they name.
fn damage_by_operands(argv: &Argv) -> Option<Damage> {
    // This is what `$(docker ps -q)` and the like come to.
    let takes_all = argv.operands().any(|operand| operand == "*");
    let grade = match argv.program.as_str() {
        "dropdb" if !argv.has("-i --interactive") => {
            return argv.operands().last().map(sql::damage_of_wiping);
        }
        "aws" | "gsutil" | "gcloud" if argv.has_subcommand("rm") && argv.has("--recursive -r") => {
            if argv.operands().any(is_whole_bucket) {
                Blocker
            } else {
                Major
            }
        }
        "docker" | "podman" if takes_all && argv.has_subcommand("volume rm") => Blocker,
        "docker" | "podman" if takes_all && argv.has_subcommand("rm|kill|stop|rmi") => Major,
        "aws-nuke" | "cloud-nuke" | "remove-azresourcegroup" => Blocker,
        _ => return None,
    };
    Some(Damage::new(DamageKind::Infrastructure, grade))
}

fn is_whole_bucket(url: &str) -> bool {
    url.split_once("://")
        .is_some_and(|(_, path)| !path.trim_end_matches(['/', '*']).contains('/'))
}
