//! The `lexfill` program. All of it is in `cli/`, which calls the library.

mod cli;

// Proposing candidates makes many small strings, and the system's allocator would take a tenth of that time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
