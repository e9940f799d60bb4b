//! The `proofmark` command.

fn main() -> std::process::ExitCode {
    proofmark::main()
}
