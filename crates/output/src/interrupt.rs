//! Ending the process on a signal, at a moment when the outputs are all old or all new.

use std::process;
use std::sync::{Condvar, Mutex, MutexGuard, Once, OnceLock, PoisonError};

use crate::temporary;

/// How many [`Uninterrupted`] there are.
static AT_WORK: Mutex<usize> = Mutex::new(0);
static WORK_ENDED: Condvar = Condvar::new();
static CATCH_SIGNALS: OnceLock<fn()> = OnceLock::new();

fn at_work() -> MutexGuard<'static, usize> {
    AT_WORK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Names the function that makes signals call [`exit_cleanly`].
///
/// It runs before the first change to the disk, so a run that is up to date does not pay for it.
pub fn on_first_write(catch_signals: fn()) {
    CATCH_SIGNALS.get_or_init(|| catch_signals);
}

/// While one of these lives, [`exit_cleanly`] waits.
#[derive(Debug)]
pub struct Uninterrupted(());

impl Uninterrupted {
    /// Starts work that must not be left half done.
    pub fn begin() -> Self {
        static FIRST: Once = Once::new();
        if let Some(catch_signals) = CATCH_SIGNALS.get() {
            FIRST.call_once(catch_signals);
        }
        *at_work() += 1;
        Self(())
    }
}

impl Drop for Uninterrupted {
    fn drop(&mut self) {
        *at_work() -= 1;
        WORK_ENDED.notify_all();
    }
}

/// Ends the process without leaving a temporary file, or a batch half in place.
pub fn exit_cleanly(code: i32) -> ! {
    let _no_new_work = WORK_ENDED.wait_while(at_work(), |count| *count > 0);
    temporary::remove_all();
    process::exit(code)
}
