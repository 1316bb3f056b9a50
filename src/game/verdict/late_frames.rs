//! Whose doing each late frame of a recording was: the game's work, its wait, or the machine.

use serde::Serialize;

use crate::base::frames::is_slow;
use crate::game::capture::Excerpt;
use crate::game::causes::{Cause, Causes};
use crate::library::time::Nanos;

/// The frames that are both a quarter and 2 ms longer than usual, counted by cause.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct LateFrames {
    pub work: usize,
    pub wait: usize,
    pub machine: usize,
    /// The present call took longer: the GPU, the display or the driver.
    pub present: usize,
    /// The frame could not be split, or our own cap held it.
    pub unknown: usize,
    /// The programs behind the machine's share, where the recording has their names.
    pub programs: Vec<String>,
}

impl LateFrames {
    /// None if no frame was late.
    pub fn of(excerpt: &Excerpt<'_>) -> Option<Self> {
        let (causes, usual) = (Causes::new(excerpt), super::typical(excerpt.presented) as Nanos);
        let mut counted = Self::default();
        for at in (0..excerpt.presented.len()).filter(|&at| is_slow(excerpt.presented[at], usual)) {
            let found = causes.of(at..at + 1);
            *match found.cause {
                Cause::OwnWait => &mut counted.wait,
                Cause::Gpu => &mut counted.present,
                Cause::Unknown => &mut counted.unknown,
                Cause::Machine => {
                    let new = found.detail.filter(|name| !counted.programs.contains(name));
                    counted.programs.extend(new.filter(|_| counted.programs.len() < 8));
                    &mut counted.machine
                }
                _ => &mut counted.work,
            } += 1;
        }
        (counted.total() > 0).then_some(counted)
    }

    pub fn total(&self) -> usize {
        self.work + self.wait + self.machine + self.present + self.unknown
    }
}
