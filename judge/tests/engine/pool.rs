use std::{
    num::NonZero,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    thread,
};

use anyhow::bail;
use judge::{
    cancel::{self, Cancel, Cancelled, NEVER},
    engine::Pool,
};

fn pool(jobs: usize) -> Pool {
    Pool::new(NonZero::new(jobs).unwrap(), true)
}

fn wait_until(condition: impl Fn() -> bool) {
    while !condition() {
        thread::yield_now();
    }
}

fn wait_to_be_cancelled(cancel: Cancel<'_>) -> anyhow::Error {
    wait_until(|| cancel().is_err());
    cancel().unwrap_err().into()
}

#[test]
fn the_lowest_index_wins_even_if_it_ends_last() {
    for (is_error_first, is_error_later) in
        [(false, false), (true, false), (false, true), (true, true)]
    {
        let later_ended = AtomicBool::new(false);
        let found = pool(3).first_in_order(100, NEVER, |_, index| {
            match index {
                1 => wait_until(|| later_ended.load(SeqCst)),
                7 => later_ended.store(true, SeqCst),
                _ => return Ok(None),
            }
            if if index == 1 { is_error_first } else { is_error_later } {
                bail!("at {index}");
            }
            Ok(Some(index))
        });
        let expected = if is_error_first { Err("at 1".to_owned()) } else { Ok(Some((1, 1))) };
        assert_eq!(found.map_err(|error| error.to_string()), expected);
    }
}

#[test]
fn a_find_cancels_later_work_and_starts_no_more() {
    let started = AtomicUsize::new(0);
    let found = pool(3).first_in_order(usize::MAX, NEVER, |cancel, index| {
        started.fetch_add(1, SeqCst);
        if index > 0 {
            let error = wait_to_be_cancelled(cancel);
            assert_eq!(error.downcast_ref(), Some(&Cancelled::NotNeeded));
            return Err(error);
        }
        wait_until(|| started.load(SeqCst) == 3);
        Ok(Some(()))
    });
    assert_eq!((found.unwrap(), started.into_inner()), (Some((0, ())), 3));
}

#[test]
fn with_nothing_found_every_index_is_done_once() {
    for jobs in [1, 2, 50] {
        let done: Vec<_> = (0..20).map(|_| AtomicUsize::new(0)).collect();
        let work =
            |_: Cancel<'_>, index: usize| Ok((done[index].fetch_add(1, SeqCst) > 0).then_some(()));
        assert_eq!(pool(jobs).first_in_order(done.len(), NEVER, work).unwrap(), None);
        assert!(done.iter().all(|count| count.load(SeqCst) == 1));
    }
}

#[test]
fn an_interruption_is_not_taken_for_work_that_is_not_needed() {
    let interrupted = AtomicBool::new(false);
    let outer = || if interrupted.load(SeqCst) { Err(Cancelled::Interrupted) } else { Ok(()) };
    assert_eq!(cancel::unless(&outer, || true, |_| Ok(1)).unwrap(), None);
    let error = pool(2).first_in_order::<()>(usize::MAX, &outer, |cancel, _| {
        interrupted.store(true, SeqCst);
        cancel::unless(cancel, || false, |cancel| Err(wait_to_be_cancelled(cancel)))
    });
    assert_eq!(error.unwrap_err().downcast_ref(), Some(&Cancelled::Interrupted));
}

#[test]
fn work_may_spread_more_work_while_it_holds_a_runner() {
    let pool = pool(1);
    let inner = || {
        pool.first_in_order(3, NEVER, |_, index| {
            Ok(pool.with_runner(|_| (index == 2).then_some(())))
        })
    };
    assert_eq!(pool.with_runner(|_| inner()).unwrap(), Some((2, ())));
}
