//! A game's frames in the Trace Event Format, which Perfetto and Chrome open.
//!
//! Each stream is a process with three tracks. Every event is a complete one (`X`) or a name (`M`).

use serde_json::{Value, json};

use crate::base::frames::Part;
use crate::game::capture::{Capture, Stream};
use crate::game::verdict::Analysis;
use crate::library::time::Nanos;

/// A recording knows how long each part of a frame took in all, but not when.
const TRACKS: [&str; 3] = ["Hitches", "Frames", "Parts of each frame (totals, not in order)"];
const HITCHES: usize = 1;
const FRAMES: usize = 2;
const PARTS: usize = 3;
const PART_NAMES: [(Part, &str); 5] = [
    (Part::Present, "present"),
    (Part::Held, "Tickscope's cap"),
    (Part::Sleep, "sleep"),
    (Part::Spin, "spin"),
    (Part::Work, "work"),
];

/// The events so far, each on a line, and the process that they go to.
struct Trace {
    text: String,
    process: usize,
}

impl Trace {
    fn add(&mut self, track: usize, mut event: Value) {
        (event["pid"], event["tid"]) = (self.process.into(), track.into());
        self.text += if self.text.ends_with('[') { "\n" } else { ",\n" };
        self.text += &event.to_string();
    }

    /// Times are whole microseconds, so that no viewer's rounding makes neighbours overlap.
    fn span(&mut self, track: usize, name: &str, [from, to]: [Nanos; 2], facts: Option<Value>) {
        let [from, to] = [from, to].map(|time| time / 1_000);
        let mut event = json!({"name": name, "ph": "X", "ts": from, "dur": to - from});
        if let Some(facts) = facts {
            event["args"] = facts;
        }
        if to > from {
            self.add(track, event);
        }
    }

    fn stream(&mut self, stream: &Stream, analysis: &Analysis) {
        let name =
            |what: &str, name: &str| json!({"name": what, "ph": "M", "args": {"name": name}});
        self.process = analysis.number;
        self.add(HITCHES, name("process_name", &analysis.label));
        for (track, title) in (HITCHES..).zip(TRACKS) {
            self.add(track, name("thread_name", title));
        }
        let nanos = |seconds: f64| (seconds * 1e9).round() as Nanos;
        for part in &analysis.judgement.left_out {
            self.span(
                HITCHES,
                &format!("not play: {}", part.why),
                [part.from_s, part.to_s].map(nanos),
                None,
            );
        }
        for hitch in analysis.judgement.hitches.list.iter() {
            let name = [Some(hitch.cause.label()), hitch.detail.as_deref()].into_iter().flatten();
            let span = [hitch.at_s, hitch.at_s + hitch.length_ms / 1e3].map(nanos);
            let facts =
                json!({"cause": hitch.cause, "detail": hitch.detail, "lost_ms": hitch.lost_ms});
            self.span(HITCHES, &name.collect::<Vec<_>>().join(": "), span, Some(facts));
        }
        let frames = &stream.frames;
        for (at, (start, length)) in frames.starts().zip(frames.intervals()).enumerate() {
            let (mut from, end) = (start, start.saturating_add(*length));
            self.span(FRAMES, "frame", [start, end], Some(json!({"number": at})));
            for (part, name) in PART_NAMES.into_iter().filter(|_| stream.recorded.is_some()) {
                let to = from.saturating_add(frames.part(part, at).unwrap_or(0)).min(end);
                self.span(PARTS, name, [std::mem::replace(&mut from, to), to], None);
            }
        }
    }
}

/// The JSON of the analysed streams of a capture.
pub fn of(capture: &Capture, streams: &[Analysis]) -> String {
    let mut trace =
        Trace { text: r#"{"displayTimeUnit":"ms","traceEvents":["#.to_owned(), process: 0 };
    for analysis in streams {
        trace.stream(&capture.streams[analysis.selection.stream], analysis);
    }
    trace.text + "\n]}\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::capture::{RecordingNotes, Selection};
    use crate::game::record::tests::{read, recording};
    use crate::game::verdict::Outcome;
    use crate::library::time::{Clock, MILLISECOND as MS};

    #[test]
    fn a_hitch_lies_on_its_frame_and_the_parts_fill_the_frames() {
        let capture = read(&recording(&RecordingNotes::default(), |game, count| {
            game.clock.work(if count == 300 { 54 * MS } else { 4 * MS + 333 });
            game.sleep(12 * MS, 0);
        }));
        let streams = Outcome::of(&capture, Selection::default()).unwrap().streams;
        let json: Value = serde_json::from_str(&of(&capture, &streams)).unwrap();
        let track = |track: usize| -> Vec<_> {
            let events = json["traceEvents"].as_array().unwrap().iter();
            let spans = events.filter(|it| it["ph"] == "X" && it["tid"] == track);
            spans
                .map(|it| (it["ts"].as_i64().unwrap(), it["dur"].as_i64().unwrap(), &it["name"]))
                .collect()
        };
        let (frames, parts) = (track(FRAMES), track(PARTS));
        assert_eq!(frames.len(), capture.streams[0].frames.intervals().len());
        assert_eq!(track(HITCHES), [(frames[299].0, 66_100, &json!("the game's code"))]);
        for spans in [&frames, &parts] {
            assert!(spans.windows(2).all(|pair| pair[0].0 + pair[0].1 == pair[1].0));
        }
        assert_eq!(parts[..3].iter().map(|it| it.1).collect::<Vec<_>>(), [100, 12_000, 4_000]);
        assert_eq!(json["traceEvents"][0]["args"]["name"], streams[0].label);
    }
}
