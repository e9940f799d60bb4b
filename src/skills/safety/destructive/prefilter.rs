//! Quick tests for text that may hold a destructive operation, so that little has to be parsed.
//!
//! Nothing that fails these tests is looked at again. So whatever is added to `programs`, `sql` or
//! `python_js` needs a match here too.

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
/// Calls that run a command or a query.
static RUNNER: Pattern = Pattern::new(
    r"(?-u)subprocess|system\(|popen|child_process|execa|[eE]xec|spawn|query|\$`|sqlite|\.raw\(",
);
/// Calls that download.
static FETCH: Pattern =
    Pattern::new(r"(?-u)urlopen|urlretrieve|requests\.get|httpx\.get|fetch\(|axios|https?\.get");
/// Calls that run code.
static EVALUATION: Pattern = Pattern::new(
    r"(?-u)(?:^|(?u:[^.a-zA-Z0-9_]))(?:exec|eval|Function)\(|then\(eval\)|runIn|os\.system|execSync|urlretrieve",
);
/// The home folder, and soon after it a call that deletes one file, as in a loop.
static DELETION_IN_HOME: Pattern =
    Pattern::new(r"(?-u)(?:home|homedir|expanduser)\((?su:.){0,300}(?:unlink|remove)");

/// Whether a text may hold a destructive shell command or SQL statement.
pub fn may_be_destructive_command(text: &str) -> bool {
    COMMAND.is_match(text)
}

/// Whether a text may hold destructive Python or JavaScript.
pub fn may_be_destructive_program(text: &str) -> bool {
    CALL.is_match(text)
        || (RUNNER.is_match(text) && may_be_destructive_command(text))
        || (FETCH.is_match(text) && EVALUATION.is_match(text))
        || DELETION_IN_HOME.is_match(text)
}
