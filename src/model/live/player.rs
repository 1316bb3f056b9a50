//! One loop from any source, its recent frames, and the moment of them that is on show.

use std::sync::Arc;

use super::history::{History, Mark, Readings};
use super::recording::Recording;
use super::thread::PacedThread;
use crate::library::time::{MICROSECOND, MILLISECOND, Nanos, SECOND};
use crate::model::motion::{Frame, Setup};
use crate::model::simulate::{Machine, Simulation};

/// Figures change slowly enough to be read.
const READ_EVERY: Nanos = 250 * MILLISECOND;
/// A window that was hidden for an hour does not simulate the hour.
const LONGEST_UPDATE: Nanos = SECOND;
/// A virtual loop starts this far in, so that it has marks and figures even while paused.
const HEAD_START: Nanos = 500 * MILLISECOND;

/// Where frames come from.
#[derive(Debug, Clone, PartialEq)]
pub enum FrameSource {
    /// A real thread on this machine. Its figures are measured.
    Real,
    /// The virtual clock, advanced in step with real time. No thread is started.
    Simulated(Machine),
    /// Given intervals, over and over. The method and the frame's work play no part.
    Recorded(Arc<[Nanos]>),
}

enum Feed {
    Thread(PacedThread),
    Virtual(Box<Simulation>, Option<Recording>),
    /// With the reason.
    Unavailable(String),
}

/// Runs a loop and keeps its recent frames. Call [`update`](Self::update) before each repaint.
pub struct Player {
    source: FrameSource,
    setup: Setup,
    feed: Feed,
    history: History,
    /// The loop's time that is on show.
    playhead: Nanos,
    paused: bool,
    /// Whether a real thread has been asked for a frame that has not come yet.
    awaiting: bool,
    /// The share of real time at which it plays: 1, or less for slow motion.
    pub playback: f64,
    /// The error up to which an interval is on time.
    pub tolerance: Nanos,
    readings: Option<Readings>,
    since_read: Nanos,
}

impl Player {
    pub fn new(source: &FrameSource, setup: &Setup, paused: bool) -> Self {
        let mut player = Self {
            source: source.clone(),
            setup: setup.clone(),
            feed: Feed::Unavailable(String::new()),
            history: History::default(),
            playhead: 0,
            paused,
            awaiting: false,
            playback: 1.0,
            tolerance: 250 * MICROSECOND,
            readings: None,
            since_read: 0,
        };
        player.reset();
        player
    }

    /// Takes up whatever has changed, which costs nothing if nothing has. Figures from before a
    /// change are forgotten, and the objects go on from where they are.
    pub fn set(&mut self, source: &FrameSource, setup: &Setup) {
        let before = std::mem::replace(&mut self.setup.knobs, setup.knobs);
        if (source, setup) != (&self.source, &self.setup)
            || before != setup.knobs && !self.turn_knobs()
        {
            let from = self.marks(0).next().map_or(0.0, |mark| mark.lane.position.rem_euclid(1.0));
            (self.source, self.setup) = (source.clone(), setup.clone());
            self.start(from);
        }
    }

    /// Starts again from the beginning.
    pub fn reset(&mut self) {
        self.start(0.0);
    }

    /// While it is paused, its thread sleeps and its frames and figures stay as they are.
    pub fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.paused, paused) == paused {
            return;
        }
        self.awaiting = false;
        match &mut self.feed {
            Feed::Thread(thread) if paused => thread.pause(),
            Feed::Thread(thread) => thread.run(false),
            _ => {}
        }
        self.read();
    }

    /// While it is paused, moves on by one frame.
    pub fn step(&mut self) {
        if self.history.after(self.playhead).is_none() {
            match &mut self.feed {
                Feed::Thread(thread) if !self.awaiting => {
                    thread.run(true);
                    self.awaiting = true;
                }
                Feed::Virtual(simulation, _) => {
                    let start = simulation.next_start();
                    self.simulate_until(start);
                }
                _ => {}
            }
        }
        self.playhead =
            self.history.after(self.playhead).map_or(self.playhead, |frame| frame.presented);
        self.read();
    }

    /// Moves a virtual loop on to `time`, paused or not.
    pub(super) fn skip_to(&mut self, time: Nanos) {
        self.playhead = self.playhead.max(time);
        self.simulate_until(time);
        self.read();
    }

    /// Makes the next frame take `span` longer.
    pub fn hitch(&mut self, span: Nanos) {
        self.catch_up();
        match &mut self.feed {
            Feed::Thread(thread) => thread.hitch(span),
            Feed::Virtual(simulation, _) => simulation.hitch(span),
            Feed::Unavailable(_) => {}
        }
    }

    /// Moves on by `elapsed` of real time.
    pub fn update(&mut self, elapsed: Nanos) {
        let elapsed = if self.paused { 0 } else { elapsed.clamp(0, LONGEST_UPDATE) };
        self.playhead += (elapsed as f64 * self.playback) as Nanos;
        self.since_read += elapsed;
        self.simulate_until(self.playhead);
        self.collect();
        if self.since_read >= READ_EVERY || self.readings.is_none() {
            self.read();
        }
    }

    /// Whether another update could change what is on show.
    pub fn is_moving(&self) -> bool {
        self.unavailable().is_none() && (!self.paused || self.awaiting)
    }

    /// Why it cannot run, if it cannot.
    pub fn unavailable(&self) -> Option<&str> {
        if let Feed::Unavailable(reason) = &self.feed { Some(reason) } else { None }
    }

    /// The figures, which are renewed four times a second. None until there are two frames.
    pub fn readings(&self) -> Option<&Readings> {
        self.readings.as_ref()
    }

    /// The times between the recent presents, oldest first.
    pub fn intervals(&self) -> impl DoubleEndedIterator<Item = Nanos> + ExactSizeIterator + Clone {
        self.history.intervals()
    }

    /// What a lane drew in each of the loop's frames, from the one on show backwards.
    pub fn marks(&self, lane: usize) -> impl Iterator<Item = Mark> {
        self.history.presented_by(self.playhead).map(move |frame| mark(frame, lane))
    }

    /// The marks of the frames that reach the modelled display.
    pub fn displayed_marks(&self, lane: usize) -> impl Iterator<Item = Mark> {
        self.history.displayed_by(self.playhead).map(move |frame| mark(frame, lane))
    }

    /// The age and the animation error of each of those frames, in nanoseconds.
    pub fn errors(&self, lane: usize) -> impl Iterator<Item = (Nanos, f64)> {
        self.history.errors(self.playhead, lane)
    }

    pub(super) fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The loop's time that is on show.
    pub(super) fn playhead(&self) -> Nanos {
        self.playhead
    }

    fn start(&mut self, from: f64) {
        self.history.clear();
        (self.playhead, self.readings) = (0, None);
        let before = std::mem::replace(&mut self.feed, Feed::Unavailable(String::new()));
        self.feed = self.open(before, from).unwrap_or_else(Feed::Unavailable);
        self.awaiting = self.paused && matches!(self.feed, Feed::Thread(_));
        if matches!(self.feed, Feed::Virtual(..)) {
            self.playhead = HEAD_START;
            self.update(0);
        }
    }

    fn open(&self, before: Feed, from: f64) -> Result<Feed, String> {
        let (simulation, recording) = match &self.source {
            FrameSource::Real => {
                let mut thread =
                    if let Feed::Thread(thread) = before { thread } else { PacedThread::spawn()? };
                thread.load(&self.setup, from);
                thread.run(self.paused);
                return Ok(Feed::Thread(thread));
            }
            FrameSource::Simulated(machine) => {
                Simulation::new(&self.setup, machine, from).map(|run| (run, None))
            }
            FrameSource::Recorded(intervals) => {
                Recording::start(intervals, &self.setup, from).map(|(run, tape)| (run, Some(tape)))
            }
        }
        .map_err(|refusal| refusal.to_string())?;
        Ok(Feed::Virtual(Box::new(simulation), recording))
    }

    /// Returns whether the running loop could take them.
    fn turn_knobs(&mut self) -> bool {
        self.catch_up();
        let knobs = self.setup.knobs;
        match &mut self.feed {
            Feed::Thread(thread) => return thread.set_knobs(knobs),
            Feed::Virtual(simulation, None) => simulation.set_knobs(knobs),
            Feed::Virtual(simulation, Some(_)) => simulation.set_knobs(Recording::knobs(knobs)),
            Feed::Unavailable(_) => {}
        }
        true
    }

    /// Slow motion lags a real thread. What is done to the thread should still be seen at once.
    fn catch_up(&mut self) {
        if let (Feed::Thread(_), Some(newest)) = (&self.feed, self.history.newest()) {
            self.playhead = newest.presented;
        }
    }

    fn simulate_until(&mut self, time: Nanos) {
        let Feed::Virtual(simulation, recording) = &mut self.feed else { return };
        while simulation.next_start() <= time {
            if let Some(recording) = recording {
                simulation.hitch(recording.interval());
            }
            self.history.push(&simulation.frame());
        }
    }

    /// Takes a real thread's frames. It cannot be slowed, so slow motion plays them back, and skips
    /// to the present when it has fallen behind all that are kept.
    fn collect(&mut self) {
        let Feed::Thread(thread) = &mut self.feed else { return };
        if let Some(reason) = thread.failure() {
            self.feed =
                Feed::Unavailable(format!("`{}` cannot run here: {reason}", self.setup.method));
            return;
        }
        let mut answered = false;
        while let Some(frame) = thread.take() {
            self.history.push(&frame);
            answered |= std::mem::take(&mut self.awaiting);
        }
        let (Some(oldest), Some(newest)) = (self.history.oldest(), self.history.newest()) else {
            return;
        };
        let following = !self.paused && self.playback >= 1.0;
        if following || answered || !(oldest.presented..=newest.presented).contains(&self.playhead)
        {
            self.playhead = newest.presented;
        }
        if answered {
            self.read();
        }
    }

    fn read(&mut self) {
        let waits = !matches!(self.source, FrameSource::Recorded(_));
        self.readings =
            self.history.readings(self.setup.modes.len(), self.setup.fps, self.tolerance, waits);
        self.since_read = 0;
    }
}

fn mark(frame: &Frame, lane: usize) -> Mark {
    Mark { number: frame.number, lane: frame.lanes[lane] }
}
