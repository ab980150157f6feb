//! Settings of the whole process, which only the C library can make.
#![cfg_attr(unix, expect(unsafe_code, reason = "these calls have no safe counterpart"))]

pub(crate) fn prepare() {
    // A write past `ulimit -f` is then an error, which can be rolled back, and not fatal.
    #[cfg(unix)]
    ignore(libc::SIGXFSZ);
    rocm_gen_output::on_first_write(clean_up_when_interrupted);
}

/// Lets Ctrl-C and its like remove temporary files before the process ends.
fn clean_up_when_interrupted() {
    /// The status by which a shell reports Ctrl-C.
    const INTERRUPTED: i32 = 130;
    // What `nohup` or a background job ignores has to stay ignored.
    #[cfg(unix)]
    let mut ignored = vec![libc::SIGINT, libc::SIGHUP, libc::SIGTERM];
    #[cfg(unix)]
    ignored.retain(|&signal| is_ignored(signal));
    // If this fails, a signal is like a kill, after which the next run cleans up.
    drop(ctrlc::set_handler(|| rocm_gen_output::exit_cleanly(INTERRUPTED)));
    #[cfg(unix)]
    for signal in ignored {
        ignore(signal);
    }
}

#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(unix)]
fn ignore(signal: i32) {
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(signal, libc::SIG_IGN) };
}
