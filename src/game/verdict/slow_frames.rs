//! What held each slow frame, where the log has the parts of its frames.

use serde::Serialize;

use crate::base::frames::{Part, is_slow};
use crate::base::stats::median;
use crate::game::capture::Excerpt;
use crate::library::time::Nanos;

/// The slow frames that are listed one by one.
const MOST_LISTED: usize = 1_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HeldBy {
    Cpu,
    Gpu,
    /// Neither was busy for longer: the game waited, in its present call or elsewhere.
    Wait,
    /// The log lacks the parts that would tell.
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct SlowFrame {
    pub at_s: f64,
    pub length_ms: f64,
    pub held_by: HeldBy,
    pub cpu_ms: Option<f64>,
    pub gpu_ms: Option<f64>,
    pub present_ms: Option<f64>,
}

/// The presented frames that are both a quarter and 2 ms longer than usual, counted by cause.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct SlowFrames {
    pub cpu: usize,
    pub gpu: usize,
    pub wait: usize,
    pub unknown: usize,
    /// The longest come first.
    pub longest: Vec<SlowFrame>,
}

impl SlowFrames {
    /// None where no slow frame can be explained.
    pub fn of(excerpt: &Excerpt<'_>) -> Option<Self> {
        let (frames, first) = (&excerpt.stream.frames, excerpt.first);
        let places = first..first + excerpt.presented.len();
        let usual_of = |part| {
            let picked = places.clone().step_by((places.len() / 4_096) | 1);
            median(picked.filter_map(|at| frames.part(part, at)))
        };
        let usual_parts = [Part::Work, Part::Gpu, Part::Present].map(usual_of);
        // With frame generation, presents come in bursts, and the gap between two is no slow frame.
        if usual_parts.iter().all(Option::is_none) || excerpt.generated {
            return None;
        }
        let usual = super::typical(excerpt.presented) as Nanos;
        // A present call falls in the interval after it, and the GPU runs behind the CPU.
        let recent = |part, back: usize, at: usize| {
            (at.saturating_sub(back)..=at).filter_map(|at| frames.part(part, at)).max()
        };
        let mut counted = Self::default();
        let timed =
            frames.starts().zip(frames.intervals()).enumerate().skip(first).take(places.len());
        for (at, (start, &length)) in timed.filter(|(_, (_, length))| is_slow(**length, usual)) {
            let parts =
                [recent(Part::Work, 0, at), recent(Part::Gpu, 2, at), recent(Part::Present, 1, at)];
            let own_gpu = frames.part(Part::Gpu, at);
            let held_by = held_by(length, usual, parts, usual_parts, own_gpu);
            *match held_by {
                HeldBy::Cpu => &mut counted.cpu,
                HeldBy::Gpu => &mut counted.gpu,
                HeldBy::Wait => &mut counted.wait,
                HeldBy::Unknown => &mut counted.unknown,
            } += 1;
            let [cpu_ms, gpu_ms, present_ms] = parts.map(|part| part.map(|time| time as f64 / 1e6));
            let (at_s, length_ms) = (start as f64 / 1e9, length as f64 / 1e6);
            counted.longest.push(SlowFrame {
                at_s,
                length_ms,
                held_by,
                cpu_ms,
                gpu_ms,
                present_ms,
            });
            if counted.longest.len() >= 4 * MOST_LISTED {
                counted.keep_longest();
            }
        }
        counted.keep_longest();
        (counted.cpu + counted.gpu + counted.wait > 0).then_some(counted)
    }

    fn keep_longest(&mut self) {
        self.longest.sort_by(|a, b| b.length_ms.total_cmp(&a.length_ms));
        self.longest.truncate(MOST_LISTED);
    }
}

/// The parts are the CPU's work, the GPU's and the present call.
fn held_by(
    length: Nanos,
    usual: Nanos,
    parts: [Option<Nanos>; 3],
    usual_parts: [Option<Nanos>; 3],
    own_gpu: Option<Nanos>,
) -> HeldBy {
    let [cpu_grew, _, present_grew] = [0, 1, 2].map(|part| {
        parts[part]
            .zip(usual_parts[part])
            .is_some_and(|(now, before)| now - before >= (length - usual) / 2)
    });
    let fills = |gpu: Option<Nanos>| gpu.is_some_and(|gpu| gpu >= length / 4 * 3);
    // A CPU that waits for the GPU counts as busy, so a full GPU comes first.
    match parts {
        _ if fills(own_gpu) => HeldBy::Gpu,
        _ if cpu_grew => HeldBy::Cpu,
        [_, gpu, _] if fills(gpu) => HeldBy::Gpu,
        _ if present_grew => HeldBy::Wait,
        [Some(_), Some(_), _] => HeldBy::Wait,
        _ => HeldBy::Unknown,
    }
}
