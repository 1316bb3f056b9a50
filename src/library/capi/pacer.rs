//! [`Pacer`] for C.

use std::mem::MaybeUninit;

use super::edge::{
    TickscopeId, TickscopeStatus, create, free, offer, percentage, rate, read, span, with,
};
use crate::library::limiter::Pacer;
use crate::library::time::to_nanos;

/// Presents frames evenly and keeps their input fresh, although their work varies.
pub struct TickscopePacer(Pacer);

/// Makes a `just-in-time` pacer with the `adaptive` wait.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_new(
    fps: f64,
    pacer: Option<&mut MaybeUninit<*mut TickscopePacer>>,
) -> TickscopeStatus {
    create(pacer, || Ok(TickscopePacer(Pacer::new(rate(fps)?))))
}

/// Makes a pacer that waits with another method, such as "hybrid".
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_with_method(
    fps: f64,
    method: TickscopeId,
    pacer: Option<&mut MaybeUninit<*mut TickscopePacer>>,
) -> TickscopeStatus {
    create(pacer, || {
        let made = Pacer::with_method(rate(fps)?, method.parse()?);
        made.map(TickscopePacer).map_err(|_| TickscopeStatus::Unavailable)
    })
}

/// Frees a pacer. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_free(pacer: Option<Box<TickscopePacer>>) {
    free(pacer);
}

/// Waits until the frame's work should start. Read input after it. `elapsed_ns`, which may be NULL,
/// gets the time by which to advance the game.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_begin_frame(
    pacer: Option<&mut TickscopePacer>,
    elapsed_ns: Option<&mut MaybeUninit<i64>>,
) -> TickscopeStatus {
    with(pacer, |pacer| {
        offer(elapsed_ns, to_nanos(pacer.0.begin_frame()));
        Ok(())
    })
}

/// Waits until the frame should be presented. A frame that is late is not held.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_before_present(
    pacer: Option<&mut TickscopePacer>,
) -> TickscopeStatus {
    with(pacer, |pacer| {
        pacer.0.before_present();
        Ok(())
    })
}

/// Sets where it waits, from the next frame: "just-in-time", "before-present" or "after-present".
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_set_placement(
    pacer: Option<&mut TickscopePacer>,
    placement: TickscopeId,
) -> TickscopeStatus {
    with(pacer, |pacer| {
        pacer.0.set_placement(placement.parse()?);
        Ok(())
    })
}

/// Sets how many presents `just-in-time` may miss, from 0 to 100 percent. The default is 1.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_set_miss_budget(
    pacer: Option<&mut TickscopePacer>,
    percent: f64,
) -> TickscopeStatus {
    with(pacer, |pacer| {
        pacer.0.set_miss_budget(percentage(percent)?);
        Ok(())
    })
}

/// Changes the rate, from the frame under way. What was learnt is kept.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_set_rate(
    pacer: Option<&mut TickscopePacer>,
    fps: f64,
) -> TickscopeStatus {
    with(pacer, |pacer| {
        pacer.0.set_rate(rate(fps)?);
        Ok(())
    })
}

/// Turns the cap off, as for fast-forward, or on again. While it is off, no call waits.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_set_uncapped(
    pacer: Option<&mut TickscopePacer>,
    uncapped: bool,
) -> TickscopeStatus {
    with(pacer, |pacer| {
        pacer.0.set_uncapped(uncapped);
        Ok(())
    })
}

/// Call it after a pause or a loading screen in which the loop did not run. `elapsed_ns` and the
/// statistics then leave the pause out.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_resume(pacer: Option<&mut TickscopePacer>) -> TickscopeStatus {
    with(pacer, |pacer| {
        pacer.0.resume();
        Ok(())
    })
}

/// Sets how much of one core `adaptive` may spin away, from 0 to 100 percent. The default is 10.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_set_cpu_budget(
    pacer: Option<&mut TickscopePacer>,
    percent: f64,
) -> TickscopeStatus {
    with(pacer, |pacer| {
        pacer.0.set_cpu_budget(percentage(percent)?);
        Ok(())
    })
}

/// Sets how early `hybrid` wakes in order to spin. The default is 250,000 ns.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_set_margin(
    pacer: Option<&mut TickscopePacer>,
    margin_ns: i64,
) -> TickscopeStatus {
    with(pacer, |pacer| {
        pacer.0.set_margin(span(margin_ns)?);
        Ok(())
    })
}

/// Sets how `hybrid` spins: "pause", which is the default, or "yield".
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_set_spin(
    pacer: Option<&mut TickscopePacer>,
    spin: TickscopeId,
) -> TickscopeStatus {
    with(pacer, |pacer| {
        pacer.0.set_spin(spin.parse()?);
        Ok(())
    })
}

/// Sets whether `adaptive` may change the waiting thread's settings. By default it may.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_allow_thread_settings(
    pacer: Option<&mut TickscopePacer>,
    allowed: bool,
) -> TickscopeStatus {
    with(pacer, |pacer| {
        pacer.0.allow_thread_settings(allowed);
        Ok(())
    })
}

/// Locks the presents to a display, so that each comes `ahead_ns` before a vblank.
///
/// `vblank_ns` is the time of any recent vblank, on the clock of `tickscope_now_ns`. Call it on every
/// frame; the lock ends 5 s after the last vblank that it was given. `locked`, which may be NULL, gets
/// whether it can lock: the period must be within 2% of whole refreshes, and the method must wait for
/// deadlines.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_lock_to_vblank(
    pacer: Option<&mut TickscopePacer>,
    vblank_ns: i64,
    refresh_hz: f64,
    ahead_ns: i64,
    locked: Option<&mut MaybeUninit<bool>>,
) -> TickscopeStatus {
    with(pacer, |pacer| {
        let vblank = to_nanos(span(vblank_ns)?);
        offer(locked, pacer.0.lock_to(vblank, rate(refresh_hz)?, span(ahead_ns)?));
        Ok(())
    })
}

/// Figures that a game can show. All are zero before the first frame ends.
#[repr(C)]
pub struct TickscopePacerStats {
    /// Frames that have been presented.
    frames: u64,
    /// Frames whose work ended after their deadline.
    missed_frames: u64,
    /// Presents a second, from the first present to the last.
    average_fps: f64,
    /// The time from the start of the last frame's work to its present.
    last_input_age_ns: i64,
    /// The mean of that time.
    mean_input_age_ns: i64,
    /// The largest such time.
    max_input_age_ns: i64,
}

/// Gives the figures since the pacer was made or its statistics were reset.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_stats(
    pacer: Option<&TickscopePacer>,
    stats: Option<&mut MaybeUninit<TickscopePacerStats>>,
) -> TickscopeStatus {
    read(pacer, stats, |pacer| {
        let stats = pacer.0.stats();
        TickscopePacerStats {
            frames: stats.frames,
            missed_frames: stats.missed_frames,
            average_fps: stats.average_fps,
            last_input_age_ns: to_nanos(stats.last_input_age),
            mean_input_age_ns: to_nanos(stats.mean_input_age),
            max_input_age_ns: to_nanos(stats.max_input_age),
        }
    })
}

/// Starts the statistics afresh. The schedule goes on as it was.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_pacer_reset_stats(
    pacer: Option<&mut TickscopePacer>,
) -> TickscopeStatus {
    with(pacer, |pacer| {
        pacer.0.reset_stats();
        Ok(())
    })
}
