//! [`Sleeper`] for C.

use std::mem::MaybeUninit;

use super::edge::{TickscopeStatus, create, free, percentage, read, with};
use crate::library::limiter::Sleeper;

/// The `adaptive` wait alone. Keep one for many waits: it learns the machine.
pub struct TickscopeSleeper(Sleeper);

/// Makes a sleeper that knows nothing of the machine yet.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_sleeper_new(
    sleeper: Option<&mut MaybeUninit<*mut TickscopeSleeper>>,
) -> TickscopeStatus {
    create(sleeper, || Ok(TickscopeSleeper(Sleeper::new())))
}

/// Frees a sleeper. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_sleeper_free(sleeper: Option<Box<TickscopeSleeper>>) {
    free(sleeper);
}

/// Returns when `tickscope_now_ns` reaches `deadline_ns`: never before, and at once if it has passed.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_sleeper_sleep_until(
    sleeper: Option<&mut TickscopeSleeper>,
    deadline_ns: i64,
) -> TickscopeStatus {
    with(sleeper, |sleeper| {
        sleeper.0.sleep_until_ns(deadline_ns);
        Ok(())
    })
}

/// Sets how much of one core `adaptive` may spin away, from 0 to 100 percent. The default is 10.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_sleeper_set_cpu_budget(
    sleeper: Option<&mut TickscopeSleeper>,
    percent: f64,
) -> TickscopeStatus {
    with(sleeper, |sleeper| {
        sleeper.0.set_cpu_budget(percentage(percent)?);
        Ok(())
    })
}

/// Sets whether `adaptive` may change the waiting thread's settings. By default it may.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_sleeper_allow_thread_settings(
    sleeper: Option<&mut TickscopeSleeper>,
    allowed: bool,
) -> TickscopeStatus {
    with(sleeper, |sleeper| {
        sleeper.0.allow_thread_settings(allowed);
        Ok(())
    })
}

/// Gives whether waits have lately ended late because the CPU budget is too small for this machine.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_sleeper_budget_limited(
    sleeper: Option<&TickscopeSleeper>,
    limited: Option<&mut MaybeUninit<bool>>,
) -> TickscopeStatus {
    read(sleeper, limited, |sleeper| sleeper.0.budget_limited())
}
