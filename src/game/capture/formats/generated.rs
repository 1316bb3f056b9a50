//! Rows that PresentMon writes for frames which a driver generated. They are pictures on the
//! screen, but not frames of the game.

use crate::base::frames::Frames;
use crate::library::time::Nanos;

/// No driver generates this many frames in a row, so such rows are all that the stream has.
const LONGEST_RUN: usize = 8;

/// The generated rows of one stream since its last frame.
#[derive(Default)]
pub struct GeneratedRows {
    /// Their own frame times, where they have one.
    intervals: Vec<Nanos>,
    displayed: Nanos,
    /// The frame time in the row of the game's last frame.
    last_frame: Nanos,
}

impl GeneratedRows {
    pub fn add(&mut self, interval: Option<Nanos>, displayed: Option<Nanos>, frames: &mut Frames) {
        self.intervals.extend(interval);
        self.displayed = self.displayed.saturating_add(displayed.unwrap_or(0));
        if self.intervals.len() >= LONGEST_RUN {
            std::mem::take(self).intervals.into_iter().for_each(|interval| frames.push(interval));
        }
    }

    /// The length of the game's frame whose row comes next. A generated row either repeats the
    /// frame time of the game's row, or is a present of its own and so holds a part of that time.
    pub fn frame_time(&mut self, interval: Nanos, displayed: Option<Nanos>) -> Nanos {
        let repeats = |other: &Nanos| [interval, self.last_frame].contains(other);
        let whole = interval + self.intervals.iter().sum::<Nanos>();
        let on_screen = self.displayed.saturating_add(displayed.unwrap_or(0));
        let is_whole = self.intervals.iter().all(repeats)
            && (on_screen == 0 || interval.abs_diff(on_screen) <= whole.abs_diff(on_screen));
        self.intervals.clear();
        (self.displayed, self.last_frame) = (0, interval);
        if is_whole { interval } else { whole }
    }
}
