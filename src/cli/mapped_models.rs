//! Lets a command memory-map its model, so that it starts at once.
//!
//! If another program overwrites a mapped file, its bytes change under the command, which may then panic or
//! get the signal SIGBUS. A panic hook and, on Unix, a signal handler turn those crashes into an error
//! message and a failing exit status.
//!
//! A stream, such as `augment --stream`, does not call [`enable`], and so does not map its model. It may run
//! for days and must not stop, so it keeps a copy in memory.

use std::io::{self, Write};
use std::{panic, process};

/// Makes the library map the models that it opens from here on, and installs the panic hook and the signal
/// handler.
pub fn enable() {
    lexfill::map_models();

    // The bytes of another model may hold indices that are out of bounds in this one, which causes a panic.
    // If no mapped file has changed, the panic has another cause, and is reported as usual.
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| match lexfill::check_mapped_models() {
        Ok(()) => default_hook(panic),
        Err(error) => {
            _ = writeln!(io::stderr(), "{}", error.with_help());
            process::exit(error.exit_status().into());
        }
    }));

    // SAFETY: the handler calls only functions that are allowed in a signal handler.
    #[cfg(unix)]
    #[allow(unsafe_code)]
    unsafe {
        libc::signal(libc::SIGBUS, report_bus_error as extern "C" fn(_) as libc::sighandler_t);
    }
}

/// Reports SIGBUS, which the operating system sends for a read beyond the end of a mapped file that has
/// become shorter, or for a read from a failed disk. It ends the process.
#[cfg(unix)]
extern "C" fn report_bus_error(_signal: libc::c_int) {
    const MESSAGE: &str = "error: the model was overwritten while lexfill was using it, or its disk failed\n\
        help: run lexfill again; to replace a model in use, copy the new one beside it and rename it with mv\n";
    // SAFETY: both calls are async-signal-safe, and the message is static.
    #[allow(unsafe_code)]
    unsafe {
        libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
        libc::_exit(1);
    }
}
