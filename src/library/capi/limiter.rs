//! [`Limiter`] for C.

use std::mem::MaybeUninit;

use super::edge::{
    TickscopeId, TickscopeStatus, create, free, offer, percentage, rate, read, span, with,
};
use crate::library::limiter::Limiter;
use crate::library::time::to_nanos;

/// Holds a loop to a frame rate.
pub struct TickscopeLimiter(Limiter);

/// Makes an `adaptive` limiter, whose first frame starts now.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_new(
    fps: f64,
    limiter: Option<&mut MaybeUninit<*mut TickscopeLimiter>>,
) -> TickscopeStatus {
    create(limiter, || Ok(TickscopeLimiter(Limiter::new(rate(fps)?))))
}

/// Makes a limiter that waits with another method, such as "hybrid".
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_with_method(
    fps: f64,
    method: TickscopeId,
    limiter: Option<&mut MaybeUninit<*mut TickscopeLimiter>>,
) -> TickscopeStatus {
    create(limiter, || {
        let made = Limiter::with_method(rate(fps)?, method.parse()?);
        made.map(TickscopeLimiter).map_err(|_| TickscopeStatus::Unavailable)
    })
}

/// Frees a limiter. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_free(limiter: Option<Box<TickscopeLimiter>>) {
    free(limiter);
}

/// Waits until the next frame is due. `elapsed_ns`, which may be NULL, gets the time since the last
/// frame started.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_wait(
    limiter: Option<&mut TickscopeLimiter>,
    elapsed_ns: Option<&mut MaybeUninit<i64>>,
) -> TickscopeStatus {
    with(limiter, |limiter| {
        offer(elapsed_ns, to_nanos(limiter.0.wait()));
        Ok(())
    })
}

/// Changes the rate, from the frame under way. What was learnt is kept.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_set_rate(
    limiter: Option<&mut TickscopeLimiter>,
    fps: f64,
) -> TickscopeStatus {
    with(limiter, |limiter| {
        limiter.0.set_rate(rate(fps)?);
        Ok(())
    })
}

/// Turns the cap off, as for fast-forward, or on again. While it is off, no call waits.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_set_uncapped(
    limiter: Option<&mut TickscopeLimiter>,
    uncapped: bool,
) -> TickscopeStatus {
    with(limiter, |limiter| {
        limiter.0.set_uncapped(uncapped);
        Ok(())
    })
}

/// Call it after a pause or a loading screen in which the loop did not run. `elapsed_ns` and the
/// statistics then leave the pause out.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_resume(
    limiter: Option<&mut TickscopeLimiter>,
) -> TickscopeStatus {
    with(limiter, |limiter| {
        limiter.0.resume();
        Ok(())
    })
}

/// Sets how much of one core `adaptive` may spin away, from 0 to 100 percent. The default is 10.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_set_cpu_budget(
    limiter: Option<&mut TickscopeLimiter>,
    percent: f64,
) -> TickscopeStatus {
    with(limiter, |limiter| {
        limiter.0.set_cpu_budget(percentage(percent)?);
        Ok(())
    })
}

/// Sets how early `hybrid` wakes in order to spin. The default is 250,000 ns.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_set_margin(
    limiter: Option<&mut TickscopeLimiter>,
    margin_ns: i64,
) -> TickscopeStatus {
    with(limiter, |limiter| {
        limiter.0.set_margin(span(margin_ns)?);
        Ok(())
    })
}

/// Sets how `hybrid` spins: "pause", which is the default, or "yield".
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_set_spin(
    limiter: Option<&mut TickscopeLimiter>,
    spin: TickscopeId,
) -> TickscopeStatus {
    with(limiter, |limiter| {
        limiter.0.set_spin(spin.parse()?);
        Ok(())
    })
}

/// Sets whether `adaptive` may change the waiting thread's settings. By default it may.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_allow_thread_settings(
    limiter: Option<&mut TickscopeLimiter>,
    allowed: bool,
) -> TickscopeStatus {
    with(limiter, |limiter| {
        limiter.0.allow_thread_settings(allowed);
        Ok(())
    })
}

/// Sets what follows a late frame. With "repay", the default, the next frame is shorter. With
/// "restart" it gets a whole period, and with "skip" it waits for the next slot of the schedule.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_set_late_policy(
    limiter: Option<&mut TickscopeLimiter>,
    policy: TickscopeId,
) -> TickscopeStatus {
    with(limiter, |limiter| {
        limiter.0.set_late_policy(policy.parse()?);
        Ok(())
    })
}

/// Figures that a game can show. All are zero before the first frame ends.
#[repr(C)]
pub struct TickscopeLimiterStats {
    /// Frames that have ended.
    frames: u64,
    /// Frames that ran more than a tenth over their period.
    late_frames: u64,
    /// Frames over total time.
    average_fps: f64,
    /// The mean distance between a frame's length and the period.
    mean_error_ns: i64,
    /// The largest such distance.
    max_error_ns: i64,
    /// Time spent spinning, in percent of all time.
    spin_percent: f64,
    /// Sleeps in a frame, on average.
    wakeups_per_frame: f64,
    /// Whether frames have lately been late because the CPU budget is too small for this machine.
    budget_limited: bool,
}

/// Gives the figures since the limiter was made or its statistics were reset.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_stats(
    limiter: Option<&TickscopeLimiter>,
    stats: Option<&mut MaybeUninit<TickscopeLimiterStats>>,
) -> TickscopeStatus {
    read(limiter, stats, |limiter| {
        let stats = limiter.0.stats();
        TickscopeLimiterStats {
            frames: stats.frames,
            late_frames: stats.late_frames,
            average_fps: stats.average_fps,
            mean_error_ns: to_nanos(stats.mean_error),
            max_error_ns: to_nanos(stats.max_error),
            spin_percent: stats.spin_percent,
            wakeups_per_frame: stats.wakeups_per_frame,
            budget_limited: stats.budget_limited,
        }
    })
}

/// Starts the statistics afresh. The schedule goes on as it was.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_limiter_reset_stats(
    limiter: Option<&mut TickscopeLimiter>,
) -> TickscopeStatus {
    with(limiter, |limiter| {
        limiter.0.reset_stats();
        Ok(())
    })
}
