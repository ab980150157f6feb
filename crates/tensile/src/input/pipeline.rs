//! Works on chunks in parallel, and consumes the results in order.
//!
//! Each thread takes a chunk, works on it, and waits its turn to consume it. So a chunk stays in
//! one core's cache from reading to writing, and memory holds one chunk for each thread.

use std::sync::{Condvar, Mutex};
use std::thread;

/// Writing is serial, and takes about a third of the time.
const MOST_THREADS: usize = 4;
const POISONED: &str = "no worker panics";

struct Turn<C, E> {
    next: usize,
    consume: C,
    outcome: Result<(), E>,
}

pub(super) fn run<I: Send, T, E: Send>(
    chunks: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> T + Sync,
    consume: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let chunks = Mutex::new(chunks.enumerate());
    let turn = Mutex::new(Turn { next: 0, consume, outcome: Ok(()) });
    let turn_changed = Condvar::new();
    let take = || chunks.lock().expect(POISONED).next();
    let process = |(number, chunk)| {
        let result = work(chunk);
        let waiting = turn.lock().expect(POISONED);
        let mut turn =
            turn_changed.wait_while(waiting, |turn| turn.next != number).expect(POISONED);
        if turn.outcome.is_ok() {
            turn.outcome = (turn.consume)(result);
        }
        turn.next += 1;
        turn_changed.notify_all();
        turn.outcome.is_ok()
    };
    let work_to_end = || while take().is_some_and(process) {};
    // An input of one chunk is not worth a thread.
    if take().is_some_and(process)
        && let Some(second) = take()
    {
        thread::scope(|scope| {
            for _ in 1..thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS) {
                // Without a helper, the work is only slower.
                drop(thread::Builder::new().spawn_scoped(scope, work_to_end));
            }
            if process(second) {
                work_to_end();
            }
        });
    }
    turn.into_inner().expect(POISONED).outcome
}
