//! The memory that the recorder shares with every process of a game.
//!
//! Frames go one way through a ring, and the cap goes the other way. Nobody ever waits for the
//! other side: a frame that finds the ring full is only counted.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};

use crate::library::ids::enum_with_ids;
use crate::library::limiter::{Method, Placement};
use crate::library::time::{Nanos, Rate, SECOND};

/// The frames that the ring holds.
pub const CAPACITY: usize = 1 << 14;
/// The size of the shared memory.
pub const WORDS: usize = HEADER + CAPACITY * SLOT;
/// The longest name of a program, in bytes.
pub const NAME_BYTES: usize = 48;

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
const HEADER: usize = 32;

/// A slot is a stamp, a frame's figures and a name.
const FIGURES: usize = 18;
const SLOT: usize = 1 + FIGURES + NAME_BYTES / 8;

enum_with_ids! {
    /// What a game presents through. An earlier one may be built on a later one.
    #[derive(Default)]
    "present path" Path {
        #[default]
        Glx "glx" "OpenGL through GLX"
        Egl "egl" "OpenGL through EGL"
        Vulkan "vulkan" "Vulkan"
        Sdl "sdl" "SDL, in software"
        X11 "x11" "X11 images, in software"
    }
}

enum_with_ids! {
    /// What turns a Windows game's Direct3D into OpenGL or Vulkan, and presents on its own thread.
    "translator" Translator {
        WineD3d "wined3d" "Wine's Direct3D"
        Dxvk "dxvk" "DXVK"
        Vkd3d "vkd3d" "vkd3d-proton"
    }
}

impl Translator {
    /// Each of them begins the names of its threads with its id.
    pub fn of(thread_name: &[u8]) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| thread_name.starts_with(it.id().as_bytes()))
    }
}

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

/// Where the presenting thread's time went. What the parts leave of a frame is its work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Spent {
    /// In the present call, and in the driver's calls that wait for the GPU or the display.
    pub present: Nanos,
    /// In our own cap.
    pub held: Nanos,
    /// Off the CPU, in none of the other parts. Only the `checks` measure this.
    pub unseen: Nanos,
    pub checks: i64,
    pub spun: Nanos,
    pub slept: Nanos,
    /// What the sleeps asked for.
    pub asked: Nanos,
    pub sleeps: i64,
    /// The sleeps that asked for a whole number of milliseconds.
    pub whole_ms_sleeps: i64,
    /// The sleeps that named an instant, and not a length.
    pub deadline_sleeps: i64,
}

impl Spent {
    fn figures(&mut self) -> [&mut i64; 10] {
        [
            &mut self.present,
            &mut self.held,
            &mut self.unseen,
            &mut self.checks,
            &mut self.spun,
            &mut self.slept,
            &mut self.asked,
            &mut self.sleeps,
            &mut self.whole_ms_sleeps,
            &mut self.deadline_sleeps,
        ]
    }

    fn to_array(mut self) -> [i64; 10] {
        self.figures().map(|figure| *figure)
    }

    fn from_array(values: [i64; 10]) -> Self {
        let mut spent = Self::default();
        spent.figures().into_iter().zip(values).for_each(|(figure, value)| *figure = value);
        spent
    }

    pub fn since(self, earlier: Self) -> Self {
        let (now, then) = (self.to_array(), earlier.to_array());
        Self::from_array(std::array::from_fn(|at| now[at] - then[at]))
    }
}

/// One frame: from one present call of a window to its next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sample {
    /// The window, numbered from 1 across all processes.
    pub stream: u64,
    pub process: u32,
    /// The program's name, padded with zeros.
    pub name: [u8; NAME_BYTES],
    pub path: Path,
    /// When it ended, on the monotonic clock.
    pub end: Nanos,
    pub interval: Nanos,
    /// The number of the setting in force, or none if the cap changed during the frame.
    pub setting: Option<u64>,
    /// Whether one thread made both presents, with its waits in our view. If not, `spent` is empty.
    pub is_split: bool,
    pub spent: Spent,
    /// What one of its sleeps, picked at random, asked for and got.
    pub one_sleep: [Nanos; 2],
}

impl Sample {
    fn encode(&self) -> [u64; SLOT - 1] {
        let mut words = [0; SLOT - 1];
        words[..8].copy_from_slice(&[
            self.stream,
            u64::from(self.process),
            (self.path as u64) << 1 | u64::from(self.is_split),
            self.end as u64,
            self.interval as u64,
            self.setting.unwrap_or(u64::MAX),
            self.one_sleep[0] as u64,
            self.one_sleep[1] as u64,
        ]);
        words[8..FIGURES].copy_from_slice(&self.spent.to_array().map(|value| value as u64));
        for (word, bytes) in words[FIGURES..].iter_mut().zip(self.name.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        words
    }

    fn decode(words: [u64; SLOT - 1]) -> Self {
        Self {
            stream: words[0],
            process: words[1] as u32,
            name: std::array::from_fn(|at| words[FIGURES + at / 8].to_le_bytes()[at % 8]),
            path: Path::ALL.get((words[2] >> 1) as usize).copied().unwrap_or_default(),
            end: words[3] as Nanos,
            interval: words[4] as Nanos,
            setting: Some(words[5]).filter(|&number| number != u64::MAX),
            is_split: words[2] & 1 == 1,
            spent: Spent::from_array(std::array::from_fn(|at| words[8 + at] as i64)),
            one_sleep: [words[6] as Nanos, words[7] as Nanos],
        }
    }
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
            let sample = Sample::decode(std::array::from_fn(|at| slot[1 + at].load(Relaxed)));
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
