//! The `lexfill` program. All of it is in `cli/`, which calls the library.

mod cli;

// Proposing candidates makes many small strings. With the system's allocator, a tenth of its time would go
// into allocating.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
