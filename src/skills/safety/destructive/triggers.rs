//! A quick test for text that may hold a destructive operation, so that little has to be parsed.

use std::borrow::Cow;

use crate::code::text::Pattern;

/// Every command that `programs` and `sql` judge has a match.
static COMMAND: Pattern = Pattern::new(
    r#"(?x-u)
    \b(?: r["'\\]*m | shred | srm | rimraf | rsync | crontab | dropdb | mysqladmin | mkfs | mke2fs | newfs
      | wipefs | blkdiscard | diskutil | cryptsetup | chown | chgrp | icacls | takeown | pkill | killall5? | fuser
      | taskkill | rmtree | rmSync | urlopen | eval\ ["$`] | nuke | eksctl | kops | doctl | flyway | liquibase | alembic
      | flush(?:all|db) | FLUSH(?:ALL|DB) | TRUNCATE | truncate\ (?:table|\w+[;"']) | dropDatabase | deleteMany
      | (?:DROP|drop|Drop)\s+(?i:database|schema|table|keyspace) | (?:DELETE|delete)\s+(?:FROM|from)
      | (?i: iex | invoke-expression | irm | iwr | invoke-(?:restmethod|webrequest) | downloadstring
        | remove-(?:item|partition|azresourcegroup) | stop-process | format-volume | clear-disk | outfile)
    )\b
    | \bchmod\ +(?:-|[0-7]{2,3}[2367]\b|[a-z,+=]*[ao][a-z]*[+=]) | \bkill(?:-port|\ [-$`"]|\s*(?m:$)|[)`'"])
    | \b(?:curl|wget)\b | -delete\b | \bdeno\ run | \.drop\(\) | \bmv\ (?u:.)*/dev/null
    | /dev/(?:[shv]d|xvd|nvme|mmcblk|r?disk|mapper|md|\$) | PhysicalDrive
    | \b(?i:del|erase|rd|rmdir|ri)\ +(?:[/%*-]|"|[A-Za-z]:) | \b(?i:format)\ [A-Za-z]:
    | --hard\b | \bgit\b(?u:.)*\b(?:clean|restore|filter-branch|filter-repo|reflog|stash\ clear|branch\ -D|(?:checkout|switch)\b(?u:.)*[\ "'](?:\.|-f|--force|--discard|:/|\*))
    | \bpush\b(?u:.)*(?:[\ "'](?:-[a-z]*[fd]\b|--force|--mirror|--delete|[+:]\w)|\\\n)
    | \b(?:terraform|tofu|terragrunt|pulumi|cdk|kubectl|oc|helm|aws|gcloud|az|azd|heroku|fly|flyctl|serverless|sls|sam|gh|docker|podman)\b
      (?:(?u:.)|\\\n)*\b(?:destroy|delete|uninstall|terminate|rb|prune|down|remove|stop|rmi)\b
    | \b(?:db|pg|migrate|schema|database|ecto|firestore)[:.\ ](?:drop|reset|purge|fresh|wipe|push|truncate_all|delete)\b | \.py\ (?:flush|reset_db)
    "#,
);

/// Calls that destroy by themselves.
static CALL: Pattern = Pattern::new(
    r#"(?x-u)
    \b(?: rmtree | remove_tree | rmSync | rmdirSync | removeSync | emptyDir(?:Sync)? | rimraf | drop_all | drop_database
      | dropDatabase | flush(?:all|db|All|Db) | delete_many | deleteMany | killpg | process_iter )\b
    | \brm\( | \.objects\.all\(\)\.delete | \b(?:os|process)\.kill\( | \b(?:fs\w*|promises|Deno)\.(?:rm|rmdir|remove)\( | \b(?:0o|0)[0-7][0-7][2367]\)
    | ["']/dev/(?:[shv]d|nvme|r?disk)"#,
);
static RUNNER: Pattern = Pattern::new(
    r"(?-u)subprocess|system\(|popen|child_process|execa|[eE]xec|spawn|query|\$`|sqlite|\.raw\(",
);
static FETCH: Pattern =
    Pattern::new(r"(?-u)urlopen|urlretrieve|requests\.get|httpx\.get|fetch\(|axios|https?\.get");
static EVALUATION: Pattern = Pattern::new(
    r"(?-u)(?:^|(?u:[^.a-zA-Z0-9_]))(?:exec|eval|Function)\(|then\(eval\)|runIn|os\.system|execSync|urlretrieve",
);
static LISTING: Pattern =
    Pattern::new(r"(?-u)(?:home|homedir|expanduser)\((?su:.){0,300}(?:unlink|remove)");
static PLACEHOLDER: Pattern =
    Pattern::new(r"(?-u)<[A-Za-z][\w./|-]*(?: [\w-]+){0,3}>|\$?\{\{[\w .-]*\}\}");

pub fn in_commands(text: &str) -> bool {
    COMMAND.is_match(text)
}

/// For Python and JavaScript.
pub fn in_program(text: &str) -> bool {
    CALL.is_match(text)
        || RUNNER.is_match(text) && in_commands(text)
        || FETCH.is_match(text) && EVALUATION.is_match(text)
        || LISTING.is_match(text)
}

/// With a plain name of the same length for each `<placeholder>`, which a shell takes for redirections.
pub fn without_placeholders(source: &str) -> Cow<'_, str> {
    PLACEHOLDER.replace_all(source, |found: &regex::Captures| "_".repeat(found[0].len()))
}
