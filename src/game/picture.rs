//! A game's frames as a picture shows them. It is small however long the log, so that a bug report
//! can store it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::causes::Cause;
use crate::base::frames::{Frames, Part, total};
use crate::base::stats::median;
use crate::library::time::Nanos;

/// How much a picture keeps.
struct Size {
    columns: usize,
    /// So many of the longest hitches stay.
    marks: usize,
    /// In each of so many equal stretches the longest hitch stays too. Otherwise the hitches would
    /// seem to stop wherever they are shorter than elsewhere.
    stretches: usize,
    close_ups: usize,
}

/// A column for each pixel of a wide window.
const WHOLE: Size = Size { columns: 1_600, marks: 1_000, stretches: 400, close_ups: 1_400 };
/// Some tens of kB of JSON.
const STORED: Size = Size { columns: 500, marks: 100, stretches: 100, close_ups: 12 };
/// A lane shows a trend, so it is smoother than the frames.
const LANE_COLUMNS: usize = 200;
/// The frames on each side of a hitch that show what was usual there.
const NEIGHBOURS: usize = 30;
/// A longer hitch has only its start in its close-up.
const MOST_CLOSE_FRAMES: usize = 240;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Picture {
    /// The start of the first frame.
    pub from_s: f64,
    /// The end of the last frame.
    pub to_s: f64,
    /// The longest frame in each of equal stretches of that time.
    pub longest_us: Vec<u32>,
    /// The shortest frame in each of the same stretches.
    pub shortest_us: Vec<u32>,
    /// In the order of their times. Of very many, only the longest are here, and the longest of each
    /// stretch of time.
    pub hitches: Vec<Mark>,
    /// The parts that are not play.
    pub left_out: Vec<Shade>,
    pub lanes: Vec<Lane>,
}

/// A hitch.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Mark {
    pub at_s: f64,
    pub length_ms: f64,
    pub cause: Cause,
    /// The thread, function, library or program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Where the time of its longest frame went, if the log says.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<FramePart>,
    /// Its longest frame.
    pub frame_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub close_up: Option<CloseUp>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FramePart {
    pub name: String,
    pub ms: f64,
    /// The median of this part in the frames around it.
    pub usual_ms: f64,
}

/// Every frame of a hitch and around it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CloseUp {
    pub from_s: f64,
    pub frames_us: Vec<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Shade {
    pub from_s: f64,
    pub to_s: f64,
    pub why: String,
}

/// A figure that changes over the picture's time, such as the GPU's load.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Lane {
    pub name: String,
    pub unit: String,
    /// The mean in each of equal stretches, or null where the log has no value.
    pub values: Vec<Option<f64>>,
}

fn micros(time: Nanos) -> u32 {
    u32::try_from(time.max(0).saturating_add(500) / 1_000).unwrap_or(u32::MAX)
}

fn millis(time: Nanos) -> f64 {
    f64::from(micros(time)) / 1e3
}

/// Each frame's start and end in seconds, and its length.
fn timed(intervals: &[Nanos], from_s: f64) -> impl Iterator<Item = ([f64; 2], Nanos)> {
    intervals.iter().scan(0.0, move |passed: &mut f64, &length| {
        let start = std::mem::replace(passed, *passed + length as f64);
        Some(([start, *passed].map(|ns| from_s + ns / 1e9), length))
    })
}

impl Picture {
    /// The frames, of which the first begins at `from_s`. A mark needs only what a verdict knows:
    /// its `frame_ms` and its close-up are filled in here.
    pub fn of(intervals: &[Nanos], from_s: f64, hitches: Vec<Mark>, left_out: Vec<Shade>) -> Self {
        let to_s = from_s + total(intervals) / 1e9;
        let mut picture = Self { from_s, to_s, hitches, left_out, ..Self::default() };
        let mut columns = vec![[0, u32::MAX]; WHOLE.columns];
        for (ends, length) in timed(intervals, from_s) {
            let [first, end] = ends.map(|at_s| picture.along(at_s) * WHOLE.columns as f64);
            let first = (first as usize).min(WHOLE.columns - 1);
            for [longest, shortest] in &mut columns[first..(end as usize).max(first + 1)] {
                (*longest, *shortest) =
                    (micros(length).max(*longest), micros(length).min(*shortest));
            }
        }
        (picture.longest_us, picture.shortest_us) =
            columns.into_iter().map(|[longest, shortest]| (longest, shortest.min(longest))).unzip();
        picture.keep_longest(&WHOLE);
        picture.add_close_ups(intervals);
        picture
    }

    /// Adds a lane from samples, each a time in seconds and a value. No samples give no lane.
    pub fn add_lane(&mut self, name: &str, unit: &str, samples: impl Iterator<Item = (f64, f64)>) {
        let mut sums = [(0.0, 0.0); LANE_COLUMNS];
        let inside = self.from_s..=self.to_s;
        for (at_s, value) in samples.filter(|it| inside.contains(&it.0) && it.1.is_finite()) {
            let sum = &mut sums[self.column(at_s, LANE_COLUMNS)];
            *sum = (sum.0 + value, sum.1 + 1.0);
        }
        self.push_lane(name, unit, &sums);
    }

    /// Adds the lane of the rate, from the frames that the picture was made of.
    pub fn add_rate(&mut self, intervals: &[Nanos]) {
        let mut sums = [(0.0, 0.0); LANE_COLUMNS];
        for ([at_s, _], length) in timed(intervals, self.from_s) {
            let sum = &mut sums[self.column(at_s, LANE_COLUMNS)];
            *sum = (sum.0 + 1.0, sum.1 + length as f64 / 1e9);
        }
        self.push_lane("Rate", "fps", &sums);
    }

    /// A copy with less detail, as a preset stores it.
    pub fn thinned(&self) -> Self {
        let (longest_us, shortest_us) = self.columns(STORED.columns).map(Into::into).unzip();
        let mut thinned = Self { longest_us, shortest_us, ..self.clone() };
        thinned.keep_longest(&STORED);
        thinned.left_out.truncate(STORED.marks);
        thinned
    }

    /// The longest and the shortest frame in each of at most `most` equal stretches.
    pub fn columns(&self, most: usize) -> impl ExactSizeIterator<Item = [u32; 2]> {
        let own = self.longest_us.len().min(self.shortest_us.len());
        let count = own.min(most);
        (0..count).map(move |column| {
            let joined = column * own / count..(column + 1) * own / count;
            let longest = self.longest_us[joined.clone()].iter().max();
            [longest, self.shortest_us[joined].iter().min()].map(|us| us.copied().unwrap_or(0))
        })
    }

    /// The places of the hitches, the longest first.
    pub fn longest_first(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.hitches.len()).collect();
        places.sort_by(|&a, &b| self.hitches[b].length_ms.total_cmp(&self.hitches[a].length_ms));
        places
    }

    pub fn is_left_out(&self, at_s: f64) -> bool {
        self.left_out.iter().any(|shade| (shade.from_s..=shade.to_s).contains(&at_s))
    }

    /// Where a time falls, from 0 to 1.
    fn along(&self, at_s: f64) -> f64 {
        ((at_s - self.from_s) / (self.to_s - self.from_s).max(1e-9)).clamp(0.0, 1.0)
    }

    fn column(&self, at_s: f64, columns: usize) -> usize {
        ((self.along(at_s) * columns as f64) as usize).min(columns - 1)
    }

    /// Each of the `quotients` is a column's dividend and divisor.
    fn push_lane(&mut self, name: &str, unit: &str, quotients: &[(f64, f64)]) {
        let mean = |&(sum, of): &(f64, f64)| (of > 0.0).then(|| (sum / of * 10.0).round() / 10.0);
        let values: Vec<_> = quotients.iter().map(mean).collect();
        if values.iter().any(Option::is_some) {
            self.lanes.push(Lane { name: name.to_owned(), unit: unit.to_owned(), values });
        }
    }

    fn keep_longest(&mut self, size: &Size) {
        let mut all = std::mem::take(&mut self.hitches);
        all.sort_by(|a, b| b.length_ms.total_cmp(&a.length_ms));
        let mut is_marked = vec![false; size.stretches];
        for (rank, mark) in all.into_iter().enumerate() {
            let stretch = self.column(mark.at_s, size.stretches);
            if !std::mem::replace(&mut is_marked[stretch], true) || rank < size.marks {
                self.hitches.push(mark);
            }
        }
        self.hitches.iter_mut().skip(size.close_ups).for_each(|mark| mark.close_up = None);
        self.hitches.sort_by(|a, b| a.at_s.total_cmp(&b.at_s));
    }

    fn add_close_ups(&mut self, intervals: &[Nanos]) {
        // A frame's middle decides whose it is, so that a rounded time finds the same frames.
        let middle = |([start, end], _): &([f64; 2], Nanos)| start.midpoint(*end);
        let mut frames = timed(intervals, self.from_s).enumerate().peekable();
        for mark in &mut self.hitches {
            while frames.next_if(|(_, frame)| middle(frame) < mark.at_s).is_some() {}
            let Some(&(first, ([start_s, _], _))) = frames.peek() else { break };
            let own = timed(&intervals[first..], start_s);
            let own = own.take_while(|it| middle(it) < mark.at_s + mark.length_ms / 1e3);
            let end = first + own.count().max(1);
            mark.frame_ms = millis(intervals[first..end].iter().copied().max().unwrap_or(0));
            let from = first.saturating_sub(NEIGHBOURS);
            let shown =
                intervals[from..].iter().take(MOST_CLOSE_FRAMES.min(end + NEIGHBOURS - from));
            mark.close_up = Some(CloseUp {
                from_s: ((start_s - total(&intervals[from..first]) / 1e9) * 1e6).round() / 1e6,
                frames_us: shown.copied().map(micros).collect(),
            });
        }
    }
}

impl Mark {
    /// Whether it is made of several frames.
    pub fn is_a_run(&self) -> bool {
        self.frame_ms > 0.0 && self.length_ms > 1.2 * self.frame_ms
    }

    pub fn end_s(&self) -> f64 {
        self.at_s + self.length_ms / 1e3
    }
}

impl FramePart {
    /// The parts that the log gives for the frame at this place.
    pub fn all_of(frames: &Frames, place: usize) -> Vec<Self> {
        let named: [(&str, &[Part]); 5] = [
            ("Work", &[Part::Work]),
            ("GPU", &[Part::Gpu]),
            ("Present", &[Part::Present]),
            ("Own wait", &[Part::Sleep, Part::Spin]),
            ("Our cap", &[Part::Held]),
        ];
        let around =
            place.saturating_sub(NEIGHBOURS)..frames.intervals().len().min(place + NEIGHBOURS);
        let part = |(name, parts): (&str, &[Part])| {
            let time = |at| {
                parts.iter().filter_map(|&it| frames.part(it, at)).reduce(Nanos::saturating_add)
            };
            let usual = median(around.clone().map(|at| time(at).unwrap_or(0)))?;
            let own = time(place).unwrap_or(0);
            (own > 0 || usual > 0).then(|| Self {
                name: name.to_owned(),
                ms: millis(own),
                usual_ms: millis(usual),
            })
        };
        named.into_iter().filter_map(part).collect()
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::library::time::MILLISECOND as MS;

    /// 100 fps for 20 s after a second of loading, with a hitch of 62 ms and one of two frames.
    pub fn two_hitches() -> Picture {
        let mut frames = vec![10 * MS; 2_000];
        (frames[0], frames[500], frames[1_200], frames[1_201]) =
            (1_000 * MS, 62 * MS, 25 * MS, 30 * MS);
        let shader = Mark {
            at_s: 5.99,
            length_ms: 62.0,
            cause: Cause::Shader,
            detail: Some("glLinkProgram".to_owned()),
            parts: vec![FramePart { name: "Work".to_owned(), ms: 61.0, usual_ms: 4.0 }],
            ..Mark::default()
        };
        let disk = Mark { at_s: 13.042, length_ms: 55.0, cause: Cause::Disk, ..Mark::default() };
        let loading = Shade { from_s: 0.0, to_s: 1.0, why: "loading".to_owned() };
        let mut picture = Picture::of(&frames, 0.0, vec![disk, shader], vec![loading]);
        picture.add_rate(&frames);
        picture
    }

    #[test]
    fn a_close_up_holds_the_real_frames_of_its_hitch() {
        let [shader, disk] = &two_hitches().hitches[..] else { panic!() };
        assert_eq!((shader.frame_ms, disk.frame_ms), (62.0, 30.0));
        let close_up = disk.close_up.as_ref().unwrap();
        assert_eq!((close_up.from_s, close_up.frames_us.len()), (12.742, 62));
        assert_eq!(close_up.frames_us[29..33], [10_000, 25_000, 30_000, 10_000]);
    }

    #[test]
    fn a_stored_picture_of_a_long_rough_log_is_small_and_keeps_the_worst() {
        let length = |at: i64| if at % 100 == 99 { 50 * MS + at * 100 } else { 7 * MS };
        let frames: Vec<Nanos> = (0..300_000).map(length).collect();
        let long = timed(&frames, 0.0).filter(|frame| frame.1 > 7 * MS);
        let marks =
            long.map(|([at_s, _], ns)| Mark { at_s, length_ms: millis(ns), ..Mark::default() });
        let stored = Picture::of(&frames, 0.0, marks.collect(), Vec::new()).thinned();
        let json = serde_json::to_string(&stored).unwrap();
        assert!(json.len() < 30_000, "{}", json.len());
        assert_eq!(serde_json::from_str::<Picture>(&json).unwrap(), stored);
        assert_eq!(stored.longest_us.iter().max(), Some(&80_000));
        // The hitches grow longer all the time, and the early ones must still show.
        let gaps = stored.hitches.array_windows().map(|[a, b]| b.at_s - a.at_s);
        let widest = gaps.fold(stored.hitches[0].at_s, f64::max);
        assert!(widest < stored.to_s / 50.0, "{widest} s without a mark");
        let worst = &stored.hitches[stored.longest_first()[0]];
        assert!(worst.close_up.as_ref().unwrap().frames_us.contains(&80_000));
    }

    #[test]
    fn a_frames_parts_stand_beside_those_of_its_neighbours() {
        let mut frames = Frames::default();
        for at in 0..100 {
            frames.push(16 * MS);
            frames.set(Part::Work, if at == 50 { 60 * MS } else { 4 * MS });
            if at != 50 {
                frames.set(Part::Sleep, 12 * MS);
            }
        }
        let parts = FramePart::all_of(&frames, 50);
        let parts: Vec<_> = parts.iter().map(|it| (&*it.name, it.ms, it.usual_ms)).collect();
        assert_eq!(parts, [("Work", 60.0, 4.0), ("Own wait", 0.0, 12.0)]);
    }
}
