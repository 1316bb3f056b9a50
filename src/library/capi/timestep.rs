//! [`FixedTimestep`] for C.

use std::mem::MaybeUninit;

use super::edge::{TickscopeStatus, create, free, rate, read, span, with};
use crate::library::time::to_nanos;
use crate::library::timestep::FixedTimestep;

/// Turns frame times into fixed logic steps and a blend weight.
pub struct TickscopeTimestep(FixedTimestep);

/// Makes a timestep of `hz` steps a second, with no time owed.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_timestep_new(
    hz: f64,
    timestep: Option<&mut MaybeUninit<*mut TickscopeTimestep>>,
) -> TickscopeStatus {
    create(timestep, || Ok(TickscopeTimestep(FixedTimestep::new(rate(hz)?))))
}

/// Frees a timestep. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_timestep_free(timestep: Option<Box<TickscopeTimestep>>) {
    free(timestep);
}

/// Adds the time since the last frame, and gives how many steps to run now.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_timestep_advance(
    timestep: Option<&mut TickscopeTimestep>,
    elapsed_ns: i64,
    steps: Option<&mut MaybeUninit<u32>>,
) -> TickscopeStatus {
    with(timestep.zip(steps), |(timestep, steps)| {
        steps.write(timestep.0.advance(span(elapsed_ns)?));
        Ok(())
    })
}

/// Gives the length of one step.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_timestep_step(
    timestep: Option<&TickscopeTimestep>,
    step_ns: Option<&mut MaybeUninit<i64>>,
) -> TickscopeStatus {
    read(timestep, step_ns, |timestep| to_nanos(timestep.0.step()))
}

/// Gives how far the frame is into the next step, from 0 up to 1. Draw
/// `previous + (current - previous) * blend`.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_timestep_blend(
    timestep: Option<&TickscopeTimestep>,
    blend: Option<&mut MaybeUninit<f64>>,
) -> TickscopeStatus {
    read(timestep, blend, |timestep| timestep.0.blend())
}

/// Changes the number of steps a second. The blend weight stays, so nothing that is drawn jumps.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_timestep_set_rate(
    timestep: Option<&mut TickscopeTimestep>,
    hz: f64,
) -> TickscopeStatus {
    with(timestep, |timestep| {
        timestep.0.set_rate(rate(hz)?);
        Ok(())
    })
}

/// Sets the most time that one frame may add, up to a day. The rest is dropped. The default is 250 ms.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_timestep_set_max_catch_up(
    timestep: Option<&mut TickscopeTimestep>,
    limit_ns: i64,
) -> TickscopeStatus {
    with(timestep, |timestep| {
        timestep.0.set_max_catch_up(span(limit_ns)?);
        Ok(())
    })
}
