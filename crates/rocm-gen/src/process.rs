//! Settings of the whole process, which only the C library can make.
#![cfg_attr(unix, expect(unsafe_code, reason = "these calls have no safe counterpart"))]

pub(crate) fn prepare() {
    // A write past `ulimit -f` is then an error, which can be rolled back, and not fatal.
    #[cfg(unix)]
    ignore(libc::SIGXFSZ);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    avoid_page_faults();
}

/// Lets Ctrl-C and its like remove temporary files before the process ends.
pub(crate) fn clean_up_when_interrupted() {
    /// The status by which a shell reports Ctrl-C.
    const INTERRUPTED: i32 = 130;
    // What `nohup` or a background job ignores has to stay ignored.
    #[cfg(unix)]
    let ignored = [libc::SIGINT, libc::SIGHUP, libc::SIGTERM]
        .map(|signal| is_ignored(signal).then_some(signal));
    // This fails if another job of a manifest has done it already.
    drop(ctrlc::set_handler(|| rocm_gen_output::exit_cleanly(INTERRUPTED)));
    #[cfg(unix)]
    ignored.into_iter().flatten().for_each(ignore);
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

/// Puts the start of the heap on huge pages, and keeps freed memory for reuse.
///
/// In a virtual machine, faults on fresh memory otherwise take up to a third of a run. Every step
/// is advice: where one fails, the program is only slower.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn avoid_page_faults() {
    const HUGE_PAGE: usize = 2 << 20;
    /// Clearing a huge page costs more than faulting in this much, which is all that a small run
    /// needs.
    const SMALL_RUN: usize = 320 << 10;
    /// The largest block that glibc can be told to take from the heap.
    const HEAP: usize = 32 << 20;
    // SAFETY: these only tune the allocator, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, HEAP as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * HEAP as i32);
    }
    let mut block = Vec::<u8>::new();
    if block.try_reserve_exact(HEAP - HUGE_PAGE).is_ok() {
        let start = block.as_ptr().addr();
        let gap = (start + SMALL_RUN + 1).next_multiple_of(HUGE_PAGE) - start;
        // SAFETY: the range lies within `block`, and the advice does not change its content.
        unsafe {
            libc::madvise(
                block.as_mut_ptr().add(gap).cast(),
                block.capacity() - gap,
                libc::MADV_HUGEPAGE,
            )
        };
        // What is kept is never touched; it only moves later allocations up to the huge pages.
        block.shrink_to(gap - SMALL_RUN);
        std::hint::black_box(block.leak());
    }
}
