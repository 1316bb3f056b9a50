//! The file of `tickscope record`: notes about the run, and then a row for each frame.
//!
//! Each window is a stream under each cap. `docs/recording.md` lists the columns.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::streams::Streams;
use super::{Reader, Recognised, boxed};
use crate::base::frames::{Part, is_slow, runs, total};
use crate::base::stats::sorted;
use crate::game::capture::error::Skip;
use crate::game::capture::header::{Header, Row, checked};
use crate::game::capture::recorded::{
    Column, GAME_ENDED, MACHINE, Recorded, RecordingNotes, Sleeps,
};
use crate::game::capture::{Capture, Evidence, Format, HoldUp, Stream, number};
use crate::library::time::{Nanos, Rate, SECOND};

/// The place of each [`Column`].
#[derive(Clone, Copy)]
struct Columns([usize; Column::COUNT]);

impl Columns {
    fn new(header: &Header) -> Option<Self> {
        // A cell beyond the end of a row is empty.
        let absent = |column: Column| (!column.is_needed()).then_some(usize::MAX);
        let places: Option<Vec<_>> =
            Column::all().map(|column| header.named(column.into()).or(absent(column))).collect();
        places?.try_into().ok().map(Self)
    }

    fn at(&self, column: Column) -> usize {
        self.0[column as usize]
    }

    fn name(&self, row: Row<'_>, column: Column) -> Option<String> {
        let name = (!row.cell(self.at(column)).is_empty()).then(|| row.text(self.at(column)))?;
        Some(crate::base::text::from_cell(&name).to_owned())
    }

    fn evidence(&self, row: Row<'_>) -> Option<Evidence> {
        let cell = Some(row.cell(self.at(Column::Evidence))).filter(|cell| !cell.is_empty())?;
        let [thread, code] = [Column::Thread, Column::Code].map(|column| self.name(row, column));
        Evidence::read(&String::from_utf8_lossy(cell).to_lowercase(), thread, code)
    }

    /// A whole number, or none for an empty cell.
    fn figure(&self, row: Row<'_>, column: Column) -> Result<Option<i64>, Skip> {
        /// Over a week, and small enough that sums cannot overflow.
        const LARGEST: f64 = 1e15;
        let cell = row.cell(self.at(column));
        if number::is_missing(cell) {
            return Ok(None);
        }
        let figure = number::whole(cell).filter(|figure| (0.0..LARGEST).contains(figure));
        figure.map(|figure| Some(figure.round() as i64)).ok_or(Skip::Unreadable(self.at(column)))
    }
}

struct Recording {
    columns: Columns,
    notes: RecordingNotes,
    streams: Streams,
    /// For each stream: its last block, and when its last frame ended.
    last: Vec<(Option<i64>, Nanos)>,
    lost: u64,
    is_cut: bool,
    bad_end: Option<String>,
}

pub fn recognise(above: &[Header], header: &Header) -> Recognised {
    boxed(header.has("sleepaskedns").then(|| Columns::new(header)).flatten().map(|columns| {
        let notes = RecordingNotes::read(above);
        Recording {
            columns,
            notes,
            streams: Streams::default(),
            last: Vec::new(),
            lost: 0,
            is_cut: false,
            bad_end: None,
        }
    }))
}

impl Recording {
    /// A later note takes the place of an earlier one.
    fn note(&mut self, label: &str, text: String) {
        if label.eq_ignore_ascii_case(GAME_ENDED) {
            self.bad_end = Some(text);
        } else if let Some(label) = MACHINE.into_iter().find(|it| it.eq_ignore_ascii_case(label)) {
            self.notes.machine.retain(|fact| fact.0 != label);
            self.notes.machine.push((label, text));
        }
    }
}

impl Reader for Recording {
    fn row(&mut self, row: Row<'_>) -> Result<(), Skip> {
        if let Some(label) = self.columns.name(row, Column::Note) {
            self.note(&label, self.columns.name(row, Column::NoteText).unwrap_or_default());
            return Ok(());
        }
        let columns = &self.columns;
        let mut figures = [None; Column::COUNT];
        for column in Column::all().filter(|column| column.is_figure()) {
            figures[column as usize] = columns.figure(row, column)?;
        }
        let known = |column: Column| figures[column as usize];
        let figure = |column: Column| known(column).unwrap_or(0);
        if let (None, Some(lost)) = (known(Column::IntervalNs), known(Column::LostFrames)) {
            self.lost = self.lost.saturating_add(lost as u64);
            self.is_cut |= lost == 0;
            return Ok(());
        }
        if let (None, Some(lost)) = (known(Column::IntervalNs), known(Column::HeldNs)) {
            self.notes.hold_ups.push(HoldUp {
                at: figure(Column::HeldAtNs),
                span: figure(Column::HeldSpanNs),
                lost,
                cause: row.text(columns.at(Column::HeldCause)).to_lowercase(),
                program: columns.name(row, Column::HeldBy),
            });
            return Ok(());
        }
        let interval =
            checked(figure(Column::IntervalNs) as f64, 1, columns.at(Column::IntervalNs))?;
        let cap = row.cell(columns.at(Column::CapFps));
        let cap = (!number::is_missing(cap))
            .then(|| String::from_utf8_lossy(cap).replace(',', ".").parse::<Rate>());
        let cap = cap.transpose().map_err(|_| Skip::Unreadable(columns.at(Column::CapFps)))?;
        let naming =
            [Column::Process, Column::Window, Column::CapFps].map(|it| Some(columns.at(it)));
        let place = self.streams.place(row, naming, || {
            let (process, window) = (figure(Column::Process) as u64, figure(Column::Window) as u64);
            let path = row.text(columns.at(Column::Path)).to_lowercase().parse().ok();
            let translator = row.text(columns.at(Column::Translator)).to_lowercase().parse().ok();
            let stream = Stream {
                application: columns.name(row, Column::Program).unwrap_or_default(),
                process_id: Some(process),
                target: cap.or(self.notes.intent.fps),
                recorded: Some(Box::new(Recorded {
                    window,
                    path,
                    translator,
                    cap,
                    ..Recorded::default()
                })),
                ..Stream::default()
            };
            (format!("{process} {window} {cap:?}"), stream)
        });
        self.last.resize(self.streams.all.len(), (None, 0));
        let Stream { frames, recorded, .. } = &mut self.streams.all[place];
        let (recorded, at) = (recorded.get_or_insert_default(), frames.intervals().len());
        let (start, block) = (figure(Column::AtNs), Some(figure(Column::Block)));
        let (last_block, last_end) =
            std::mem::replace(&mut self.last[place], (block, start + interval));
        if block != last_block {
            recorded.blocks.push(at);
        }
        if start != last_end {
            frames.restart_at(start);
        }
        frames.push(interval);
        recorded.queued.extend(known(Column::QueuedNs).map(|queued| (at, queued)));
        recorded.evidence.extend(columns.evidence(row).map(|evidence| (at, evidence)));
        let Some(work) = known(Column::WorkNs) else { return Ok(()) };
        frames.set(Part::Work, work);
        frames.set(Part::Present, figure(Column::PresentNs));
        known(Column::UnseenNs).inspect(|&unseen| recorded.unseen.push((at, unseen)));
        let (slept, asked) = (figure(Column::SleepNs), figure(Column::SleepAskedNs));
        let waits = [
            (Part::Sleep, slept),
            (Part::Oversleep, slept - asked),
            (Part::Spin, figure(Column::SpinNs)),
            (Part::Held, figure(Column::CapNs)),
        ];
        waits.into_iter().filter(|wait| wait.1 > 0).for_each(|(part, time)| frames.set(part, time));
        let count = |column| figure(column).min(u32::MAX.into()) as u32;
        recorded.sleeps.extend((count(Column::Sleeps) > 0).then(|| Sleeps {
            frame: at as u32,
            count: count(Column::Sleeps),
            whole_ms: count(Column::WholeMsSleeps),
            to_deadline: count(Column::DeadlineSleeps),
            one_asked: figure(Column::OneAskedNs),
            one_got: figure(Column::OneGotNs),
        }));
        Ok(())
    }

    fn adopt(&mut self, header: &Header) -> bool {
        Columns::new(header).map(|columns| self.columns = columns).is_some()
    }

    fn needs(&self, column: usize) -> bool {
        self.columns.0.contains(&column)
    }

    fn stream_count(&self) -> usize {
        self.streams.all.len()
    }

    fn finish(self: Box<Self>) -> Capture {
        let Self {
            mut notes,
            streams: Streams { all: mut streams, .. },
            lost,
            is_cut,
            bad_end,
            ..
        } = *self;
        let facts =
            |stream: &Stream| stream.recorded.as_ref().map_or((0, None), |it| (it.window, it.cap));
        let mut play = Vec::<(u64, Nanos)>::new();
        for stream in &streams {
            // A longer frame is a window that stands still.
            let time = stream.frames.intervals().iter().map(|&frame| frame.min(SECOND)).sum();
            match play.iter_mut().rev().find(|known| known.0 == facts(stream).0) {
                Some(known) => known.1 += time,
                None => play.push((facts(stream).0, time)),
            }
        }
        let (game, play) = (game_among(&play), HashMap::<_, _>::from_iter(play));
        let mut windows = HashSet::new();
        for stream in &mut streams {
            // They are still in the order in which they began.
            if let Some(recorded) = stream.recorded.as_mut().filter(|it| windows.insert(it.window))
            {
                recorded.start_up = start_up(stream.frames.intervals());
            }
        }
        // The game comes first. Its caps come in the order in which they were asked for.
        streams.sort_by_key(|stream| {
            let (window, cap) = facts(stream);
            let asked = notes.caps.iter().position(|asked| *asked == cap);
            (Some(window) != game, Reverse(play[&window]), window, asked.unwrap_or(usize::MAX))
        });
        let has_caps = streams.iter().any(|stream| facts(stream).1.is_some());
        for stream in &mut streams {
            let (window, cap) = facts(stream);
            let cap =
                has_caps.then(|| cap.map_or("no cap".to_owned(), |cap| format!("cap of {cap}")));
            let window = (play.len() > 1).then(|| format!("window {window}"));
            stream.detail = window.into_iter().chain(cap).reduce(|a, b| format!("{a}, {b}"));
        }
        let mut capture = Capture::new(Format::Recording, "", streams);
        for label in MACHINE {
            capture.describe(
                label,
                notes.machine.iter().find(|fact| fact.0 == label).map(|fact| fact.1.clone()),
            );
        }
        capture.warnings.extend((lost > 0).then(|| {
            format!(
                "{lost} frames were lost, because the recorder was held up and did not collect \
                 them in time. The figures leave them out."
            )
        }));
        capture.warnings.extend(is_cut.then(|| {
            "The recording's file could grow no further, so the game's later frames are missing."
                .to_owned()
        }));
        capture.warnings.extend(bad_end);
        notes.hold_ups.sort_by_key(|held| held.at);
        capture.recording = Some(RecordingNotes { lost_frames: lost, ..notes });
        capture
    }
}

/// The game's window, given each window's time of play in the order in which they began. A splash
/// screen or a launcher comes before the game, and a dialog that comes after it is brief.
fn game_among(play: &[(u64, Nanos)]) -> Option<u64> {
    const SURELY_NO_DIALOG: Nanos = 30 * SECOND;
    let longest = play.iter().map(|window| window.1).max()?;
    play.iter().rfind(|window| window.1 >= (longest / 4).min(SURELY_NO_DIALOG)).map(|it| it.0)
}

/// How many of a window's first frames are its start-up: those up to the last odd one among the
/// first few, and one more, in which a limiter makes up for it.
fn start_up(frames: &[Nanos]) -> usize {
    const MOST: usize = 20;
    let usual = sorted(frames.iter().copied().take(1_000));
    let [short, long] =
        [1, 3].map(|quarter| usual.get(usual.len() * quarter / 4).copied().unwrap_or(0));
    let is_odd = |frame: &Nanos| is_slow(*frame, long) || is_slow(short, *frame);
    let odd = frames[..MOST.min(frames.len() / 5)].iter().rposition(is_odd);
    odd.max(last_of_first_load(frames, 2 * long)).map_or(0, |last| last + 2)
}

/// The last picture of a game that starts by loading a level. No calm run of frames comes before it,
/// and frames that are longer than `slow` fill most of the time until then.
fn last_of_first_load(frames: &[Nanos], slow: Nanos) -> Option<usize> {
    let opening = &frames[..(frames.len() / 2).min(1_000)];
    // A loading screen draws some quick frames in a row, but not for half a second.
    let mut runs = runs((0..opening.len()).filter(|&at| opening[at] <= slow)).into_iter();
    let calm = runs.find(|run| total(&opening[run.clone()]) >= 0.5e9)?.start;
    let stood: Nanos = opening[..calm].iter().filter(|&&it| it > slow).sum();
    (stood as f64 > 0.75 * total(&opening[..calm])).then(|| calm - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_level_load_is_start_up_but_early_hitches_in_play_are_not() {
        let first_play = |opening: Vec<Nanos>| {
            let frames = opening.into_iter().chain([16; 600]).map(|ms| ms * 1_000_000);
            start_up(&frames.collect::<Vec<_>>())
        };
        assert_eq!(first_play([[6, 7, 170].repeat(12), vec![1_900]].concat()), 38);
        assert_eq!(first_play([vec![16; 40], vec![3_000]].concat()), 0);
        assert_eq!(first_play([vec![16; 9], vec![60]].concat().repeat(15)), 21);
    }
}
