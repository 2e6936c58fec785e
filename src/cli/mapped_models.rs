//! A command maps its model, so that it starts at once. If another program overwrites the model
//! meanwhile, the command ends with an error message, and not with a crash.
//!
//! A stream does not use this. It may run for days and must go on, so it keeps a copy of its model.

use std::io::{self, Write};
use std::{panic, process};

pub fn switch_on() {
    lexfill::map_models();

    // Another model's bytes are full of indices that are out of bounds in this one.
    let usual_report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| match lexfill::check_mapped_models() {
        Ok(()) => usual_report(panic),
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

/// The system sends SIGBUS for a read beyond the end of a mapped file that has become shorter.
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
