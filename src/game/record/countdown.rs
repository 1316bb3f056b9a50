//! When a recording has the length that was asked for.
//!
//! The length is that of one window's play, so that a splash screen or a launcher does not use it
//! up. Of the windows that present, the newest is taken for the game.

use crate::library::time::{MILLISECOND, Nanos, SECOND};

/// A frame this long among a window's first few is a picture shown while the game loads. The
/// length counts from its end.
const LOADING: Nanos = 250 * MILLISECOND;
const FIRST_FEW: u64 = 5;
/// A later frame this long is loading too, and not a freeze that the person wants to measure.
const PAUSE: Nanos = 5 * SECOND;
/// A window that has shown nothing for this long, while another did, is out of the running.
const IDLE: Nanos = SECOND;
/// More than any game has at once.
const MOST_WINDOWS: usize = 64;

/// How long a recording of a given length waits for a frame.
pub fn patience(length: Nanos) -> Nanos {
    30 * SECOND + 2 * length
}

struct Window {
    number: u64,
    frames: u64,
    counts_from: Nanos,
    last_frame: Nanos,
}

#[derive(Default)]
pub struct Countdown {
    length: Option<Nanos>,
    /// In the order in which they began.
    windows: Vec<Window>,
    /// When the first frame began, and when the last one ended.
    span: Option<[Nanos; 2]>,
    is_full: bool,
}

impl Countdown {
    pub fn new(length: Option<Nanos>) -> Self {
        Self { length, ..Self::default() }
    }

    /// Notes a frame of a window, and says whether it still belongs to the recording.
    pub fn note(&mut self, number: u64, [start, end]: [Nanos; 2]) -> bool {
        if self.is_full {
            return false;
        }
        let span = self.span.get_or_insert([start, end]);
        span[1] = span[1].max(end);
        let known = self.windows.iter().position(|window| window.number == number);
        let at = known.unwrap_or_else(|| {
            self.windows.drain(..self.windows.len().saturating_sub(MOST_WINDOWS));
            self.windows.push(Window { number, frames: 0, counts_from: start, last_frame: end });
            self.windows.len() - 1
        });
        let window = &mut self.windows[at];
        if window.frames < FIRST_FEW && end - start > LOADING {
            window.counts_from = end;
        } else if end - start > PAUSE {
            window.counts_from += end - start;
        }
        (window.frames, window.last_frame) = (window.frames + 1, end);
        self.is_full = self.length.is_some_and(|length| self.played() >= length);
        true
    }

    fn newest(&self) -> Option<&Window> {
        let latest = self.span?[1];
        self.windows.iter().rfind(|window| latest - window.last_frame < IDLE)
    }

    /// The number of the window that is taken for the game, once it has loaded.
    pub fn game(&self) -> Option<u64> {
        self.newest().filter(|window| window.frames >= FIRST_FEW).map(|window| window.number)
    }

    /// For how long that window has played.
    pub fn played(&self) -> Nanos {
        self.newest().map_or(0, |window| window.last_frame - window.counts_from)
    }

    pub fn is_complete(&self, now: Nanos) -> bool {
        self.is_full || self.has_run_dry(now)
    }

    /// Whether it ends short, because the frames have stopped or no window ever lasts.
    pub fn has_run_dry(&self, now: Nanos) -> bool {
        let Some((length, [first, last])) = self.length.zip(self.span) else { return false };
        !self.is_full && (now - last > patience(length) || now - first > 3 * patience(length))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The second at which a recording of 5 s ends, when these windows present from and until these
    /// seconds, at 100 fps.
    fn end_of(windows: &[(u64, Nanos, Nanos)]) -> Nanos {
        const FRAME: Nanos = 10 * MILLISECOND;
        let (mut countdown, mut last) = (Countdown::new(Some(5 * SECOND)), [None; 100]);
        let mut times = (0..100_000).map(|frame| frame * FRAME);
        let end = times.find(|&now| {
            for &(window, from, until) in windows {
                if (from * SECOND..until * SECOND).contains(&now)
                    && let Some(before) = last[window as usize].replace(now)
                {
                    countdown.note(window, [before, now]);
                }
            }
            countdown.is_complete(now)
        });
        end.unwrap() / SECOND
    }

    #[test]
    fn only_the_games_own_play_uses_up_the_seconds() {
        assert_eq!(end_of(&[(1, 0, 99)]), 5);
        assert_eq!(end_of(&[(1, 0, 2), (2, 22, 99)]), 27, "a splash, and a gap");
        assert_eq!(end_of(&[(1, 0, 99), (2, 3, 99)]), 8, "a launcher that stays open");
        assert_eq!(end_of(&[(1, 0, 2), (1, 22, 99)]), 25, "a gap in one window");
        assert_eq!(end_of(&[(1, 0, 99), (2, 1, 2)]), 5, "a dialog");
    }

    #[test]
    fn a_recording_ends_even_if_no_window_lasts() {
        assert_eq!(end_of(&[(1, 0, 2)]), 42);
        let restless: Vec<_> = (0..99).map(|at| (at as u64, 2 * at, 2 * at + 2)).collect();
        assert_eq!(end_of(&restless), 120);
    }
}
