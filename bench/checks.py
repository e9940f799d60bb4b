"""The checks beside git and ast-grep, and how they scale."""

from pathlib import Path

from harness import Job, commit, git, measure, repository, write

RULE = 'id: empty-catch\nlanguage: java\nrule:\n  pattern: "try { $$$ } catch ($T $E) {}"\n'

PRODUCT = """
def save_N(request, db):
    global total
    total += 1
    print("db", db)
    try:
        db.execute("SELECT a FROM t WHERE b = " + request.args["b"])
    except Exception:
        pass
"""
TEST = """
def helper_N():
    return N

def test_N():
    helper_N()
"""


def beside_peers(
    binary: str, ast_grep: str, clone: Path, revisions: str, scratch: Path, runs: int
) -> None:
    """`clone` is a Java project with the end of `revisions` checked out."""
    base, _, head = revisions.partition("..")
    changed = git(clone, "diff", "-z", "--name-only", "--diff-filter=d", base, head)
    java = [path for path in changed.split("\0") if path.endswith(".java")]
    rule = scratch / "rule.yml"
    rule.write_text(RULE)
    commands = [
        [binary, "review", revisions],
        ["git", "diff-tree", "-r", "-p", "-M", base, head],
        [ast_grep, "scan", "-r", str(rule), *java],
    ]
    ours, diff, scan = measure([Job(it, clone) for it in commands], runs)
    for label, cost in (("proofmark", ours), ("git diff-tree", diff), ("ast-grep", scan)):
        print(f"{label:16} {cost}")
    print(f"proofmark / (git + ast-grep): {ours.wall / (diff.wall + scan.wall):.2f} in wall time")


def dense_change(binary: str, scratch: Path, files: int, units: int) -> Job:
    """A commit that adds so many product and test files, with findings in every unit."""
    folder = repository(scratch)
    for file in range(files):
        for name, unit in ((f"part{file}.py", PRODUCT), (f"test_part{file}.py", TEST)):
            numbered = (unit.replace("N", str(file * units + at)) for at in range(units))
            write(folder, {name: "".join(numbered)})
    commit(folder, "Add")
    return Job([binary, "review", "HEAD", "--format", "json"], folder)


def scaling(binary: str, scratch: Path, runs: int) -> None:
    for label, sizes in (("files", ((30, 10), (300, 10))), ("file size", ((1, 300), (1, 3000)))):
        small, large = measure([dense_change(binary, scratch, *size) for size in sizes], runs)
        print(f"10x {label}: {large.wall / small.wall:.1f}x wall, {large.cpu / small.cpu:.1f}x CPU")
