//! A program that uses every public item of the first release, 6df0b48. It must keep compiling and
//! passing, so add to it and never change it. It asserts nothing about speed.
#![expect(clippy::disallowed_methods, reason = "the API takes an `Instant`")]

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;
use std::time::{Duration, Instant};

use tickscope::{
    FixedTimestep, LatePolicy, Limiter, Method, Rate, RateError, Sleeper, Stats, Unavailable,
    UnknownMethod,
};

// Each function has the signature that it was released with.
const _: fn(u64, u64) -> Result<Rate, RateError> = Rate::new;
const _: fn(Rate) -> f64 = Rate::as_f64;
const _: fn(Rate) -> Duration = Rate::period;
const _: fn(f64) -> Result<Rate, RateError> = Rate::try_from;
const _: fn(&str) -> Result<Rate, RateError> = Rate::from_str;
const _: fn(&str) -> Result<Method, UnknownMethod> = Method::from_str;
const _: fn(Rate) -> Limiter = Limiter::new;
const _: fn(Rate, Method) -> Result<Limiter, Unavailable> = Limiter::with_method;
const _: fn(&mut Limiter) -> Duration = Limiter::wait;
const _: fn(&Limiter) -> Rate = Limiter::rate;
const _: fn(&mut Limiter, Rate) = Limiter::set_rate;
const _: fn(&mut Limiter, f64) = Limiter::set_cpu_budget;
const _: fn(&mut Limiter, LatePolicy) = Limiter::set_late_policy;
const _: fn(&mut Limiter, Duration) = Limiter::set_margin;
const _: fn(&Limiter) -> Stats = Limiter::stats;
const _: fn(&mut Limiter) = Limiter::reset_stats;
const _: fn() -> Sleeper = Sleeper::new;
const _: fn(&mut Sleeper, Instant) = Sleeper::sleep_until;
const _: fn(&mut Sleeper, f64) = Sleeper::set_cpu_budget;
const _: fn(&Sleeper) -> bool = Sleeper::budget_limited;
const _: fn(Rate) -> FixedTimestep = FixedTimestep::new;
const _: fn(&mut FixedTimestep, Duration) -> u32 = FixedTimestep::advance;
const _: fn(&FixedTimestep) -> Duration = FixedTimestep::step;
const _: fn(&FixedTimestep) -> f64 = FixedTimestep::blend;
const _: fn(&mut FixedTimestep, Duration) = FixedTimestep::set_max_catch_up;

/// Compiles only if each type has the traits listed after it.
macro_rules! implements {
    ($($type:ty: $($bound:path),+;)*) => {$(
        const _: () = {
            const fn check<T: Debug + Send + Unpin + 'static $(+ $bound)+>() {}
            check::<$type>();
        };
    )*};
}

implements! {
    Rate: Copy, Ord, Hash, Display, Sync, UnwindSafe, RefUnwindSafe;
    RateError: Copy, Eq, Error, Sync, UnwindSafe, RefUnwindSafe;
    Method: Copy, Eq, Hash, Display, Sync, UnwindSafe, RefUnwindSafe;
    UnknownMethod: Clone, Eq, Error, Sync, UnwindSafe, RefUnwindSafe;
    Unavailable: Clone, Eq, Error, Sync, UnwindSafe, RefUnwindSafe;
    LatePolicy: Copy, Eq, Default, Sync, UnwindSafe, RefUnwindSafe;
    Stats: Copy, PartialEq, Default, Sync, UnwindSafe, RefUnwindSafe;
    FixedTimestep: Clone, Sync, UnwindSafe, RefUnwindSafe;
    Sleeper: Default, Sync, UnwindSafe, RefUnwindSafe;
    Limiter: Sized;
}

const NTSC: Result<Rate, RateError> = Rate::new(60_000, 1_001);

#[test]
fn rates_read_print_and_fail_as_they_did() {
    assert_eq!(NTSC.unwrap().to_string(), "60000/1001");
    assert_eq!(NTSC.unwrap().period(), Duration::from_nanos(16_683_333));
    assert_eq!(Rate::try_from(59.94), "59.94".parse());
    assert_eq!(Rate::new(125, 2).unwrap().as_f64().to_string(), "62.5");
    assert_eq!(
        ["fast".parse(), "0".parse(), Rate::new(u64::MAX, u64::MAX - 1)],
        [RateError::Malformed, RateError::OutOfRange, RateError::TooFine].map(Err)
    );
}

#[test]
fn methods_keep_their_ids_and_their_numbers() {
    let methods = [
        (Method::MsRounded, "ms-rounded"),
        (Method::MsTruncated, "ms-truncated"),
        (Method::MsPattern, "ms-pattern"),
        (Method::Counter, "counter"),
        (Method::Sleep, "sleep"),
        (Method::SleepCarry, "sleep-carry"),
        (Method::SleepDeadline, "sleep-deadline"),
        (Method::Yield, "yield"),
        (Method::Spin, "spin"),
        (Method::SpinSleep, "spin-sleep"),
        (Method::Sliced, "sliced"),
        (Method::Hybrid, "hybrid"),
        (Method::Adaptive, "adaptive"),
        (Method::Timerfd, "timerfd"),
        (Method::WinSleep, "win-sleep"),
        (Method::WinSleep1ms, "win-sleep-1ms"),
        (Method::WaitableTimer, "waitable-timer"),
        (Method::MachWait, "mach-wait"),
    ];
    for (number, (method, id)) in methods.into_iter().enumerate() {
        assert_eq!((id.parse(), method.to_string().as_str()), (Ok(method), id));
        assert_eq!(method as usize, number);
    }
    let error: tickscope::UnknownMethod = "vsync".parse::<Method>().unwrap_err();
    assert!(error.to_string().starts_with("unknown method \"vsync\""));
}

#[test]
fn a_game_loop_runs() {
    let mut limiter = Limiter::with_method("500".parse().unwrap(), Method::Hybrid).unwrap();
    limiter.set_rate("1000".parse().unwrap());
    limiter.set_cpu_budget(5.0);
    limiter.set_margin(Duration::from_micros(100));
    for policy in [LatePolicy::Repay, LatePolicy::Restart, LatePolicy::Skip] {
        limiter.set_late_policy(policy);
        limiter.wait();
    }
    assert_eq!((limiter.stats().frames, limiter.rate().to_string().as_str()), (3, "1000"));
    assert_eq!(LatePolicy::default(), LatePolicy::Repay);

    limiter.reset_stats();
    let stats = limiter.stats();
    let counts: [u64; 2] = [stats.frames, stats.late_frames];
    let figures: [f64; 3] = [stats.average_fps, stats.spin_percent, stats.wakeups_per_frame];
    assert_eq!((counts, figures, stats.budget_limited), ([0; 2], [0.0; 3], false));
    assert_eq!([stats.mean_error, stats.max_error], [Duration::ZERO; 2]);
}

#[test]
fn a_sleeper_is_never_early() {
    let mut sleeper = Sleeper::default();
    sleeper.set_cpu_budget(20.0);
    assert!(!sleeper.budget_limited());
    let deadline = Instant::now() + Duration::from_millis(1);
    sleeper.sleep_until(deadline);
    assert!(Instant::now() >= deadline);
}

#[test]
fn a_timestep_steps_blends_and_caps() {
    let mut timestep = FixedTimestep::new("50".parse().unwrap());
    assert_eq!(timestep.advance(Duration::from_millis(50)), 2);
    assert_eq!((timestep.step(), timestep.blend()), (Duration::from_millis(20), 0.5));
    timestep.set_max_catch_up(Duration::from_millis(100));
    assert_eq!(timestep.advance(Duration::from_secs(5)), 5);
}
