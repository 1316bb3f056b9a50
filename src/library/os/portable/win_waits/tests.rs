use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::*;

/// A Windows whose clock stands at zero, and which writes down each call.
#[derive(Default)]
struct Log {
    calls: RefCell<Vec<String>>,
    priority: Cell<i32>,
    lacks_timer: bool,
    refuses_period: bool,
}

impl Log {
    fn note(&self, call: impl Into<String>) {
        self.calls.borrow_mut().push(call.into());
    }

    fn waits(&self) -> Waits<&Self> {
        Waits::new(self)
    }

    /// The calls of one round, in which `primitive` sleeps to each deadline.
    fn round(&self, primitive: Primitive, deadlines: &[Nanos]) -> Vec<String> {
        let mut waits = self.waits();
        waits.open(primitive).unwrap();
        for &deadline in deadlines {
            waits.sleep_until(primitive, deadline);
        }
        drop(waits);
        self.calls.take()
    }
}

impl Calls for &Log {
    type Timer = ();

    fn now(&self) -> Nanos {
        0
    }

    fn standard_sleep(&self, span: Nanos) {
        self.note(format!("standard {span}"));
    }

    fn sleep(&self, millis: u32) {
        self.note(format!("Sleep {millis}"));
    }

    fn create_timer(&self) -> io::Result<()> {
        if self.lacks_timer { Err(io::Error::other("bad parameter")) } else { Ok(()) }
    }

    fn wait(&self, (): &(), units: i64) {
        self.note(format!("timer {units}"));
    }

    fn begin_period(&self) -> bool {
        self.note("begin");
        !self.refuses_period
    }

    fn end_period(&self) {
        self.note("end");
    }

    fn priority(&self) -> i32 {
        self.priority.get()
    }

    fn set_priority(&self, priority: i32) -> bool {
        self.priority.set(priority);
        true
    }
}

#[test]
fn timeouts_are_rounded_up_and_are_never_zero_or_endless() {
    let log = Log::default();
    let calls = log.round(Primitive::WinSleep, &[-1, 0, 1, 16_000_000, 16_666_667, Nanos::MAX]);
    assert_eq!(calls, ["Sleep 1", "Sleep 16", "Sleep 17", "Sleep 4294967294"]);
    assert_eq!(log.round(Primitive::WaitableTimer, &[0, 1, 250_001]), ["timer 1", "timer 2501"]);
    assert_eq!(log.round(Primitive::Deadline, &[0, 1_234]), ["standard 1234"]);
}

#[test]
fn a_raised_resolution_lasts_for_its_round_and_no_longer() {
    let log = Log::default();
    assert_eq!(log.round(Primitive::WinSleep1ms, &[1, 1]), ["begin", "Sleep 1", "Sleep 1", "end"]);
    assert_eq!(log.round(Primitive::WinSleep, &[1]), ["Sleep 1"]);
}

#[test]
fn the_default_sleep_is_not_flattered_by_a_raised_one_on_the_same_clock() {
    let log = Log::default();
    let mut waits = log.waits();
    for primitive in [Primitive::WinSleep, Primitive::WinSleep1ms, Primitive::WinSleep1ms] {
        waits.open(primitive).unwrap();
    }
    waits.sleep_until(Primitive::WinSleep, 1);
    waits.sleep_until(Primitive::WinSleep1ms, 2_000_000);
    drop(waits);
    assert_eq!(log.calls.take(), ["begin", "end", "Sleep 1", "begin", "Sleep 2", "end"]);
}

#[test]
fn a_panic_still_ends_the_period() {
    let log = Log::default();
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let mut waits = log.waits();
        waits.open(Primitive::WinSleep1ms).unwrap();
        panic!("in a frame");
    }));
    assert!(outcome.is_err());
    assert_eq!(log.calls.take(), ["begin", "end"]);
}

#[test]
fn a_refused_period_makes_its_method_unavailable_and_is_not_ended() {
    let log = Log { refuses_period: true, ..Log::default() };
    let reason = log.waits().open(Primitive::WinSleep1ms).unwrap_err();
    assert_eq!(reason.to_string(), "Windows refused a timer resolution of 1 ms");
    assert_eq!(log.calls.take(), ["begin"]);
}

#[test]
fn the_precise_wait_takes_the_best_there_is_and_the_named_timer_never_falls_back() {
    assert_eq!(Log::default().round(Primitive::Precise, &[1_000]), ["timer 10"]);
    let old = Log { lacks_timer: true, ..Log::default() };
    assert_eq!(old.round(Primitive::Precise, &[1_000]), ["begin", "Sleep 1", "end"]);
    let reason = old.waits().open(Primitive::WaitableTimer).unwrap_err();
    assert!(reason.to_string().contains("Windows 10 1803"));
    let bare = Log { lacks_timer: true, refuses_period: true, ..Log::default() };
    assert_eq!(bare.waits().open(Primitive::Precise), Ok(()));
}

#[test]
fn a_precise_wait_lifts_an_ordinary_thread_and_puts_it_back() {
    for (before, during) in [(0, 2), (-1, 2), (15, 15), (-15, -15), (i32::MAX, i32::MAX)] {
        let log = Log { priority: Cell::new(before), ..Log::default() };
        let mut waits = log.waits();
        waits.begin_precise(false);
        assert_eq!(log.priority.get(), during);
        waits.end_precise();
        assert_eq!(log.priority.get(), before);
    }
}

#[test]
fn a_priority_that_someone_else_sets_during_a_wait_stays() {
    let log = Log::default();
    let mut waits = log.waits();
    waits.begin_precise(false);
    log.priority.set(-2);
    waits.release_thread();
    assert_eq!(log.priority.get(), -2);
}
