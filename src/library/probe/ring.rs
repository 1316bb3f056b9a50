//! The memory that the recorder shares with every process of a game.
//!
//! Frames go one way through a ring, and the cap goes the other way. Nobody ever waits for the
//! other side: a frame that finds the ring full is only counted.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};

#[allow(unused_imports, reason = "each side uses its own")]
pub use super::sample::{Counters, NAME_BYTES, Path, Sample, Spent, Translator};
use crate::library::limiter::{Method, Placement};
use crate::library::time::{Nanos, Rate, SECOND};

/// The frames that the ring holds.
pub const CAPACITY: usize = 1 << 14;
/// The size of the shared memory.
pub const WORDS: usize = HEADER + CAPACITY * SLOT;

/// A cap ends this long after the recorder's last sign of life.
const LEASE: Nanos = 3 * SECOND;

// The header. What the games write and what the recorder writes lie in different cache lines.
const HEAD: usize = 0;
const LOST: usize = 1;
const LOADS: usize = 2;
const STREAMS: usize = 3;
const TAIL: usize = 8;
const ALIVE_AT: usize = 9;
/// The number of the setting in force. Its lowest bit says which of two places holds it.
const SETTING: usize = 16;
const SETTINGS: usize = 17;
/// When each of the latest windows last presented.
const PULSES: usize = 32;
const PULSE_COUNT: usize = 16;
/// The names of the GPU and of its driver, after a count that is odd while they are written.
const DESCRIBED: usize = PULSES + PULSE_COUNT;
const NAME_WORDS: usize = 12;
const HEADER: usize = 80;

/// A slot is a stamp and a sample.
const SLOT: usize = 1 + Sample::WORDS;

/// How the library paces the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cap {
    pub rate: Rate,
    pub method: Method,
    pub placement: Placement,
}

/// Writes the rate, the method and the placement, with spaces between them.
impl std::fmt::Display for Cap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {} {}", self.rate, self.method, self.placement)
    }
}

/// The placement may be left out, and then the method too.
impl std::str::FromStr for Cap {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let mut words = text.split_whitespace();
        let cap = Self {
            rate: words.next().ok_or(())?.parse().map_err(drop)?,
            method: words.next().map_or(Ok(Method::Adaptive), str::parse).map_err(drop)?,
            placement: words.next().map_or(Ok(Placement::default()), str::parse).map_err(drop)?,
        };
        words.next().is_none().then_some(cap).ok_or(())
    }
}

/// A cap or none, with a number that grows at each change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Setting {
    pub number: u64,
    pub cap: Option<Cap>,
}

/// Many processes write frames, and one reads them.
#[derive(Clone, Copy)]
pub struct Ring<'a>(&'a [AtomicU64]);

impl<'a> Ring<'a> {
    /// Zeroed memory is an empty ring. None if the size is not [`WORDS`].
    pub fn new(words: &'a [AtomicU64]) -> Option<Self> {
        (words.len() == WORDS).then_some(Self(words))
    }

    pub fn words(self) -> &'a [AtomicU64] {
        self.0
    }

    fn slot(self, index: u64) -> &'a [AtomicU64] {
        &self.0[HEADER + index as usize % CAPACITY * SLOT..][..SLOT]
    }

    fn pulse(self, stream: u64) -> &'a AtomicU64 {
        &self.0[PULSES + stream as usize % PULSE_COUNT]
    }

    fn device_name(self, which: usize) -> &'a [AtomicU64] {
        &self.0[DESCRIBED + 1 + which * NAME_WORDS..][..NAME_WORDS]
    }

    fn place_of_setting(self, number: u64) -> &'a [AtomicU64] {
        &self.0[SETTINGS + (number % 2) as usize * 4..][..4]
    }
}

/// The game's end.
impl Ring<'_> {
    pub fn count_load(self) {
        self.0[LOADS].fetch_add(1, Relaxed);
    }

    pub fn new_stream(self) -> u64 {
        self.0[STREAMS].fetch_add(1, Relaxed) + 1
    }

    pub fn count_lost(self) {
        self.0[LOST].fetch_add(1, Relaxed);
    }

    pub fn note_present(self, stream: u64, at: Nanos) {
        self.pulse(stream).store(at as u64, Relaxed);
    }

    /// Names the GPU and its driver. The window that opens last is likeliest to be the game's.
    pub fn describe(self, names: [&[u8]; 2]) {
        self.0[DESCRIBED].fetch_or(1, SeqCst);
        for (which, name) in names.into_iter().enumerate() {
            for (at, word) in self.device_name(which).iter().enumerate() {
                let bytes = std::array::from_fn(|byte| *name.get(8 * at + byte).unwrap_or(&0));
                word.store(u64::from_le_bytes(bytes), SeqCst);
            }
        }
        self.0[DESCRIBED].update(SeqCst, SeqCst, |count| (count | 1).wrapping_add(1));
    }

    pub fn push(self, sample: &Sample) {
        let has_room =
            |head: u64| head.saturating_sub(self.0[TAIL].load(Acquire)) < CAPACITY as u64;
        let claim = |head: u64| has_room(head).then_some(head.wrapping_add(1));
        let Ok(index) = self.0[HEAD].try_update(Relaxed, Relaxed, claim) else {
            return self.count_lost();
        };
        let slot = self.slot(index);
        for (word, value) in slot[1..].iter().zip(sample.encode()) {
            word.store(value, Relaxed);
        }
        slot[0].store(index.wrapping_add(1), Release);
    }

    /// The setting in force, given the one that was. With the recorder gone, there is no cap.
    pub fn setting(self, known: Setting, now: Nanos) -> Setting {
        if now.saturating_sub(self.0[ALIVE_AT].load(Relaxed) as Nanos) > LEASE {
            return Setting::default();
        }
        let number = self.0[SETTING].load(SeqCst);
        if number == known.number {
            return known;
        }
        let [above, below, method, placement] =
            std::array::from_fn(|at| self.place_of_setting(number)[at].load(SeqCst));
        let cap = || {
            Some(Cap {
                rate: Rate::new(above, below).ok()?,
                method: *Method::ALL.get(method as usize)?,
                placement: *Placement::ALL.get(placement as usize)?,
            })
        };
        if self.0[SETTING].load(SeqCst) == number { Setting { number, cap: cap() } } else { known }
    }
}

/// The recorder's end.
impl Ring<'_> {
    /// The processes that have loaded the library.
    pub fn loads(self) -> u64 {
        self.0[LOADS].load(Relaxed)
    }

    pub fn lost(self) -> u64 {
        self.0[LOST].load(Relaxed)
    }

    pub fn last_present(self, stream: u64) -> Nanos {
        self.pulse(stream).load(Relaxed) as Nanos
    }

    /// The names of the GPU and of its driver, once a game has told them.
    pub fn description(self) -> Option<[String; 2]> {
        let count = self.0[DESCRIBED].load(SeqCst);
        let names = [0, 1].map(|which| {
            let bytes = self.device_name(which).iter().flat_map(|it| it.load(SeqCst).to_le_bytes());
            String::from_utf8_lossy(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()).into()
        });
        (count > 0 && count.is_multiple_of(2) && self.0[DESCRIBED].load(SeqCst) == count)
            .then_some(names)
    }

    pub fn show_life(self, now: Nanos) {
        self.0[ALIVE_AT].store(now as u64, Relaxed);
    }

    /// Changes the cap, and returns the number of the new setting. The first is 1.
    pub fn set_cap(self, cap: Option<Cap>) -> u64 {
        let number = self.0[SETTING].load(SeqCst).wrapping_add(1);
        let values = cap.map_or([0; 4], |Cap { rate, method, placement }| {
            [rate.fraction().0, rate.fraction().1, method as u64, placement as u64]
        });
        for (word, value) in self.place_of_setting(number).iter().zip(values) {
            word.store(value, SeqCst);
        }
        self.0[SETTING].store(number, SeqCst);
        number
    }

    pub fn pop(self) -> Option<Sample> {
        let index = self.0[TAIL].load(Relaxed);
        let slot = self.slot(index);
        (slot[0].load(Acquire) == index.wrapping_add(1)).then(|| {
            let sample = Sample::decode(&std::array::from_fn(|at| slot[1 + at].load(Relaxed)));
            self.0[TAIL].store(index.wrapping_add(1), Release);
            sample
        })
    }

    /// Whether a frame has been begun that has not been read.
    pub fn is_behind(self) -> bool {
        self.0[HEAD].load(Relaxed) > self.0[TAIL].load(Relaxed)
    }

    /// Gives up on the next frame. A process that is killed while it writes one never finishes it.
    pub fn skip(self) {
        self.0[TAIL].fetch_add(1, Release);
        self.count_lost();
    }

    #[cfg(test)]
    pub fn begin_a_frame_and_die(self) {
        self.0[HEAD].fetch_add(1, Relaxed);
    }
}
