//! The `proofmark` command.

/// It takes over C's `malloc` too, in which tree-sitter spends much of its time.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    proofmark::main()
}
