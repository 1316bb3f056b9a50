//! From the ring to the file and the live view. It keeps nothing that grows with the recording.

use std::collections::VecDeque;
use std::io::{self, Write};

use super::countdown::Countdown;
use super::request::{Control, LiveFrame, MOST_BYTES, rest};
use crate::game::capture::{Evidence, HoldUp, RecordedFrame, RecordingNotes, RecordingWriter};
use crate::game::causes::{Usual, Witness};
use crate::library::limiter::{Method, Placement};
use crate::library::probe::ring::{CAPACITY, Cap, Ring, Sample};
use crate::library::time::{MILLISECOND, Nanos, Rate, SECOND};

/// The game and the pacer get this long to settle under a new cap. Those frames belong to no cap.
const SETTLING: Nanos = 100 * MILLISECOND;
/// A frame that has been half written for this long never will be.
const ABANDONED: Nanos = SECOND;
const LIVE_FRAMES: usize = 8_192;
/// More than any game has at once.
const MOST_PROCESSES: usize = 64;
const MOST_WINDOWS: usize = 32;
/// No row is longer than this.
const LONGEST_ROW: u64 = 1_000;

struct Block {
    number: u64,
    cap: Option<Rate>,
    settled_at: Nanos,
}

pub struct Collector<'a, W: Write> {
    ring: Ring<'a>,
    control: &'a Control,
    pacing: (Method, Placement),
    /// None once the file is full, or has failed.
    writer: Option<RecordingWriter<W>>,
    /// The newest blocks. Frames of older ones left the ring long ago.
    blocks: VecDeque<Block>,
    pub countdown: Countdown,
    lost: u64,
    stuck_since: Option<Nanos>,
    /// When the first frame began, and when the last one ended, on the monotonic clock.
    pub span: Option<[Nanos; 2]>,
    /// The processes that have presented lately.
    pub presenters: VecDeque<u32>,
    /// Their names, and the process of the latest frame.
    pub names: VecDeque<String>,
    pub latest_presenter: Option<u32>,
    /// The ordinary frames of the windows that have presented lately.
    usual: VecDeque<(u64, Usual)>,
    witness: Option<Witness>,
    /// The GPU and the driver that the file names.
    device: Option<[String; 2]>,
}

impl<'a, W: Write> Collector<'a, W> {
    pub fn new(
        ring: Ring<'a>,
        control: &'a Control,
        file: W,
        notes: &RecordingNotes,
        length: Option<Nanos>,
    ) -> io::Result<Self> {
        Ok(Self {
            ring,
            control,
            pacing: (notes.method, notes.placement),
            writer: Some(RecordingWriter::new(file, notes)?),
            blocks: VecDeque::new(),
            countdown: Countdown::new(length),
            lost: 0,
            stuck_since: None,
            span: None,
            presenters: VecDeque::new(),
            names: VecDeque::new(),
            latest_presenter: None,
            usual: VecDeque::new(),
            witness: None,
            device: None,
        })
    }

    /// Starts a block under this cap.
    pub fn set_cap(&mut self, cap: Option<Rate>, now: Nanos) {
        let (method, placement) = self.pacing;
        let number = self.ring.set_cap(cap.map(|rate| Cap { rate, method, placement }));
        let is_change = self.span.is_some() && self.blocks.back().is_some_and(|old| old.cap != cap);
        let settled_at = if is_change { now + SETTLING } else { Nanos::MIN };
        self.blocks.push_back(Block { number, cap, settled_at });
        if self.blocks.len() > 64 {
            self.blocks.pop_front();
        }
    }

    /// Has a real game looked at during its slow frames. Its processes have this file mapped.
    pub fn call_witness(&mut self, ring_file: &str) {
        self.witness = Some(Witness::new(ring_file));
    }

    /// Lets about this much time pass, in which the witness does its work, and returns the time.
    pub fn rest(&mut self, span: Nanos) -> Nanos {
        let watched = self.witness.as_mut().and_then(|it| Some((it.stream()?, it)));
        let Some((stream, witness)) = watched else { return rest(span) };
        let mut now = rest(0);
        let end = now + span;
        loop {
            let next = witness.visit(self.ring.last_present(stream), now);
            if now >= end {
                return now;
            }
            // To end at a time when it wakes anyway saves a wake-up.
            now = rest((next.min(end + span / 2) - rest(0)).max(0));
        }
    }

    /// Adds a fact that was not known at the start, and says whether the file took it.
    pub fn note(&mut self, label: &str, value: &str) -> bool {
        let writer = self.writer.as_mut().filter(|it| it.bytes() + LONGEST_ROW < MOST_BYTES);
        writer.is_some_and(|writer| writer.note(label, value).is_ok())
    }

    /// Empties the ring. An error says why the file has stopped growing, and comes only once.
    pub fn collect(&mut self, now: Nanos) -> Result<(), String> {
        self.ring.show_life(now);
        let ring = self.ring;
        let samples: Vec<Sample> = std::iter::from_fn(|| ring.pop()).take(CAPACITY).collect();
        if !samples.is_empty() || !ring.is_behind() {
            self.stuck_since = None;
        } else if now - *self.stuck_since.get_or_insert(now) > ABANDONED {
            ring.skip();
            self.stuck_since = None;
        }
        if let Some(witness) = &mut self.witness {
            witness.catch_up();
        }
        if let Some(device) = ring.description().filter(|it| Some(it) != self.device.as_ref()) {
            self.note("GPU", &device[0]);
            self.note("Driver", &device[1]);
            self.device = Some(device);
        }
        let newly_lost = ring.lost().saturating_sub(self.lost);
        self.lost += newly_lost;
        self.control.live().lost_frames = self.lost;
        let frames: Vec<_> = samples.iter().filter_map(|sample| self.take(sample)).collect();
        let Some(writer) = &mut self.writer else { return Ok(()) };
        let fits = writer.bytes() + frames.len() as u64 * LONGEST_ROW < MOST_BYTES;
        let why = match fits.then(|| writer.write(&frames, newly_lost)) {
            Some(Ok(())) => return Ok(()),
            Some(Err(cause)) => format!("cannot be written: {cause}"),
            None => format!("has reached its limit of {} MB", MOST_BYTES / 1_000_000),
        };
        self.writer.take().map(|mut writer| writer.note_cut());
        Err(format!("The recording {why}. Later frames are left out, and the game runs on."))
    }

    /// Writes those that came after the first frame began. They are given on the monotonic clock.
    pub fn note_hold_ups(&mut self, hold_ups: impl IntoIterator<Item = HoldUp>) {
        let Some(([origin, _], writer)) = self.span.zip(self.writer.as_mut()) else { return };
        let since = hold_ups.into_iter().filter(|held| held.at >= origin);
        let since: Vec<_> = since.map(|held| HoldUp { at: held.at - origin, ..held }).collect();
        if !since.is_empty() && writer.bytes() + since.len() as u64 * LONGEST_ROW < MOST_BYTES {
            // A file that cannot be written is reported with the next frames.
            let _ = writer.note_hold_ups(&since);
        }
    }

    fn take<'s>(&mut self, sample: &'s Sample) -> Option<RecordedFrame<'s>> {
        let &Sample { end, interval, spent, .. } = sample;
        let start = end.checked_sub(interval).filter(|_| interval > 0)?;
        let span = self.span.get_or_insert([start, end]);
        span[1] = span[1].max(end);
        let origin = span[0];
        let is_in_time = self.countdown.note(sample.stream, [start, end]);
        if !self.presenters.contains(&sample.process) {
            self.presenters.truncate(MOST_PROCESSES);
            self.presenters.push_front(sample.process);
            self.names.truncate(MOST_PROCESSES);
            self.names.push_front(
                String::from_utf8_lossy(&sample.name)
                    .trim_end_matches(['\0', '\u{fffd}'])
                    .to_owned(),
            );
        }
        self.latest_presenter = Some(sample.process);
        let evidence = self.evidence(sample);
        // A game that has lost touch with us runs under setting 0, which has no cap.
        let block = self.blocks.iter().find(|block| Some(block.number) == sample.setting);
        let cap = block.and_then(|block| block.cap).or(sample.standing_cap);
        let own_wait = spent.slept + spent.spun;
        let work = (interval - spent.present - own_wait - spent.held).max(0);
        let parts = sample.is_split.then_some([work, spent.present, own_wait, spent.held]);
        let number = sample.setting?;
        let mut live = self.control.live();
        if live.frames.len() == LIVE_FRAMES {
            live.frames.pop_front();
        }
        let window = sample.stream;
        live.frames.push_back(LiveFrame { window, cap, end: end - origin, interval, parts });
        let counts = block.is_none_or(|block| start >= block.settled_at) && is_in_time;
        counts.then_some(RecordedFrame {
            sample,
            at: (start - origin).max(0),
            cap,
            block: number,
            work,
            evidence,
        })
    }

    /// What is known about a frame, if it is slow.
    fn evidence(&mut self, sample: &Sample) -> Option<Evidence> {
        let known = self.usual.iter().position(|window| window.0 == sample.stream);
        if known.is_none() {
            self.usual.truncate(MOST_WINDOWS);
            self.usual.push_front((sample.stream, Usual::default()));
        }
        let usual = &mut self.usual[known.unwrap_or(0)].1;
        let mut evidence = usual.add(sample);
        if let Some(witness) = &mut self.witness {
            if let Some(evidence) = &mut evidence {
                witness.testify(sample, evidence);
            }
            if self.countdown.game() == Some(sample.stream) {
                witness.follow(sample, usual.interval);
            }
        }
        evidence
    }
}
