//! What the library tells the recorder about one frame.

use super::figures::figures;
use crate::library::ids::enum_with_ids;
use crate::library::time::{Nanos, Rate};

/// The longest name of a program, in bytes.
pub const NAME_BYTES: usize = 48;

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

figures! {
    /// Where the time of the game's thread went. What the parts leave of a frame is its work.
    Spent {
        /// In the present call, and in the driver's calls that wait for the GPU or the display.
        present,
        /// In our own cap.
        held,
        /// Off the CPU, in none of the other parts. Only the `checks` measure this.
        unseen,
        checks,
        spun,
        slept,
        /// What the sleeps asked for.
        asked,
        sleeps,
        /// The sleeps that asked for a whole number of milliseconds.
        whole_ms_sleeps,
        /// The sleeps that named an instant, and not a length.
        deadline_sleeps,
    }
}

figures! {
    /// What the presenting thread did, and the rest of its process. Times are nanoseconds.
    Counters {
        cpu,
        /// The part of `cpu` that was in the kernel. The kernel only samples this.
        system,
        /// It was ready to run, and had no core.
        queued,
        /// How often it gave up its core to wait for something.
        blocks,
        /// Page faults that needed no disk.
        faults,
        major_faults,
        /// Bytes that came from a disk, and not from the cache.
        read,
        written,
        /// In calls that make shaders and pipelines.
        compiling,
        /// In OpenGL's draw calls, by a coarse clock.
        drawing,
        draws,
        /// As in [`Spent`], which under a translator is about another thread.
        present,
        others_cpu,
        others_faults,
        others_read,
        others_compiling,
    }
}

/// One frame: from one present call of a window to its next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sample {
    /// The window, numbered from 1 across all processes.
    pub stream: u64,
    /// The process and its presenting thread, by the ids that they have inside their container.
    pub process: u32,
    pub thread: u32,
    /// The program's name, padded with zeros.
    pub name: [u8; NAME_BYTES],
    pub path: Path,
    pub translator: Option<Translator>,
    /// When it ended, on the monotonic clock.
    pub end: Nanos,
    pub interval: Nanos,
    /// The number of the setting in force, or none if the cap changed during the frame.
    pub setting: Option<u64>,
    /// The cap that holds where the setting has none.
    pub standing_cap: Option<Rate>,
    /// Whether the waits of the game's thread were in our view. If not, `spent` is empty.
    pub is_split: bool,
    pub spent: Spent,
    /// What one of its sleeps, picked at random, asked for and got.
    pub one_sleep: [Nanos; 2],
    /// What they grew by since they were last read. Very short frames share one reading.
    pub counters: Option<Counters>,
}

const FACTS: usize = 10;
const COUNTERS: usize = FACTS + Spent::COUNT;
const NAME: usize = COUNTERS + Counters::COUNT;

impl Sample {
    pub(super) const WORDS: usize = NAME + NAME_BYTES / 8;

    pub(super) fn encode(&self) -> [u64; Self::WORDS] {
        let translator = self.translator.map_or(u8::MAX, |translator| translator as u8);
        let (is_split, is_counted) = (self.is_split.into(), self.counters.is_some().into());
        let (above, below) = self.standing_cap.map_or((0, 0), Rate::fraction);
        let mut words = [0; Self::WORDS];
        words[..FACTS].copy_from_slice(&[
            self.stream,
            u64::from(self.thread) << 32 | u64::from(self.process),
            u32::from_le_bytes([self.path as u8, translator, is_split, is_counted]).into(),
            self.end as u64,
            self.interval as u64,
            self.setting.unwrap_or(u64::MAX),
            self.one_sleep[0] as u64,
            self.one_sleep[1] as u64,
            above,
            below,
        ]);
        words[FACTS..COUNTERS].copy_from_slice(&self.spent.to_array().map(i64::cast_unsigned));
        let counters = self.counters.unwrap_or_default().to_array();
        words[COUNTERS..NAME].copy_from_slice(&counters.map(i64::cast_unsigned));
        for (word, bytes) in words[NAME..].iter_mut().zip(self.name.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        words
    }

    pub(super) fn decode(words: &[u64; Self::WORDS]) -> Self {
        let [path, translator, is_split, is_counted, ..] = words[2].to_le_bytes();
        let counters = || std::array::from_fn(|at| words[COUNTERS + at] as i64);
        Self {
            stream: words[0],
            process: words[1] as u32,
            thread: (words[1] >> 32) as u32,
            name: std::array::from_fn(|at| words[NAME + at / 8].to_le_bytes()[at % 8]),
            path: Path::ALL.get(usize::from(path)).copied().unwrap_or_default(),
            translator: Translator::ALL.get(usize::from(translator)).copied(),
            end: words[3] as Nanos,
            interval: words[4] as Nanos,
            setting: Some(words[5]).filter(|&number| number != u64::MAX),
            standing_cap: Rate::new(words[8], words[9]).ok(),
            is_split: is_split == 1,
            spent: Spent::from_array(std::array::from_fn(|at| words[FACTS + at] as i64)),
            one_sleep: [words[6] as Nanos, words[7] as Nanos],
            counters: (is_counted == 1).then(|| Counters::from_array(counters())),
        }
    }
}
