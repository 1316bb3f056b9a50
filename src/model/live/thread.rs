//! The loop on the real clock, in a thread of its own.
//!
//! Between two jobs the thread may allocate and block. While frames run it does neither: knobs
//! reach it by one ring, and frames leave by another.

use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use rtrb::{Consumer, Producer, RingBuffer};

use super::interrupt::{Interruptible, Order, Signal};
use crate::base::system::MeasuringGuard;
use crate::library::time::{Clock, Nanos, RealClock};
use crate::model::motion::{Frame, GameLoop, Knobs, Logic, LoopClock, Setup, Snapshot};
use crate::model::timestep::Mode;

/// A fifth of a second at the highest rate. Frames that do not fit are lost, and the gap shows in
/// their numbers.
const FRAME_SLOTS: usize = 2_048;
/// Only the newest knobs and states matter, but a full ring would refuse just those.
const SLOTS: usize = 1_024;

enum Job {
    /// Replaces the loop with a new one, which waits for `Run`.
    Load(Box<Stage>),
    /// Runs until the signal says otherwise, or for one frame.
    Run { signal: Arc<Signal>, once: bool },
}

enum Nudge {
    Knobs(Knobs),
    Hitch(Nanos),
}

/// The handle of the paced thread. Dropping it ends the thread.
pub struct PacedThread {
    jobs: Option<mpsc::Sender<Job>>,
    thread: Option<JoinHandle<()>>,
    /// Those of the runs that may not have ended yet.
    signals: Vec<Arc<Signal>>,
    rings: Option<(Producer<Nudge>, Consumer<Frame>)>,
    failures: Option<mpsc::Receiver<String>>,
}

impl PacedThread {
    pub fn spawn() -> Result<Self, String> {
        let (jobs, inbox) = mpsc::channel();
        let thread = named("live loop")
            .spawn(move || {
                let _guard = MeasuringGuard::hold();
                serve(&inbox);
            })
            .map_err(|cause| no_thread(&cause))?;
        Ok(Self {
            jobs: Some(jobs),
            thread: Some(thread),
            signals: Vec::new(),
            rings: None,
            failures: None,
        })
    }

    /// Drops the loop that it has, and makes another ready. The objects start at `from`.
    pub fn load(&mut self, setup: &Setup, from: f64) {
        self.order(Order::Stop);
        let (frames, frames_out) = RingBuffer::new(FRAME_SLOTS);
        let (nudges_in, nudges) = RingBuffer::new(SLOTS);
        let (failures, failures_out) = mpsc::channel();
        (self.rings, self.failures) = (Some((nudges_in, frames_out)), Some(failures_out));
        let logic = Logic::new(Mode::Threaded, setup, from);
        let (setup, game) = (setup.clone(), None);
        self.send(Job::Load(Box::new(Stage {
            setup,
            from,
            game,
            logic,
            frames,
            nudges,
            failures,
        })));
    }

    /// Runs the loop until it is paused, or for one frame.
    pub fn run(&mut self, once: bool) {
        self.pause();
        let signal = Arc::default();
        self.signals.retain(|signal| Arc::strong_count(signal) > 1);
        self.signals.push(Arc::clone(&signal));
        self.send(Job::Run { signal, once });
    }

    pub fn pause(&mut self) {
        self.order(Order::Pause);
    }

    /// Returns whether there was room for them.
    pub fn set_knobs(&mut self, knobs: Knobs) -> bool {
        self.nudge(Nudge::Knobs(knobs))
    }

    pub fn hitch(&mut self, span: Nanos) {
        self.nudge(Nudge::Hitch(span));
    }

    /// The oldest frame that has not been taken.
    pub fn take(&mut self) -> Option<Frame> {
        self.rings.as_mut()?.1.pop().ok()
    }

    /// Why the loop could not start, once it has found that out.
    pub fn failure(&self) -> Option<String> {
        self.failures.as_ref()?.try_recv().ok()
    }

    fn nudge(&mut self, nudge: Nudge) -> bool {
        self.rings.as_mut().is_some_and(|rings| rings.0.push(nudge).is_ok())
    }

    fn send(&self, job: Job) {
        if let Some(jobs) = &self.jobs {
            jobs.send(job).expect("the thread lives as long as its handle");
        }
    }

    fn order(&self, order: Order) {
        for signal in &self.signals {
            signal.raise(order);
        }
        if let Some(thread) = &self.thread {
            thread.thread().unpark();
        }
    }
}

impl Drop for PacedThread {
    fn drop(&mut self) {
        self.order(Order::Stop);
        self.jobs = None;
        if let Some(thread) = self.thread.take() {
            // A panic there has been printed already, and a second one here would abort.
            let _ = thread.join();
        }
    }
}

fn named(name: &str) -> thread::Builder {
    thread::Builder::new().name(name.to_owned())
}

fn no_thread(cause: &std::io::Error) -> String {
    format!("the system refused to start a thread: {cause}")
}

fn serve(inbox: &mpsc::Receiver<Job>) {
    crate::base::system::pace_like_main_thread();
    let mut stage = None;
    for job in inbox {
        match (job, &mut stage) {
            (Job::Load(next), _) => stage = Some(next),
            (Job::Run { signal, once }, Some(stage)) if signal.is(Order::Run) => {
                if let Err(failure) = stage.run(&signal, once) {
                    // No one is listening if another loop has been loaded since.
                    let _ = stage.failures.send(failure);
                }
            }
            (Job::Run { .. }, _) => {}
        }
    }
}

/// A loop, and all of it that outlives a pause.
struct Stage {
    setup: Setup,
    from: f64,
    /// With the last frame that it drew.
    game: Option<(GameLoop, Frame)>,
    logic: Logic,
    frames: Producer<Frame>,
    nudges: Consumer<Nudge>,
    failures: mpsc::Sender<String>,
}

impl Stage {
    fn run(&mut self, signal: &Signal, once: bool) -> Result<(), String> {
        let Self { setup, from, game, logic, frames, nudges, .. } = self;
        // A clock for each stretch, so that a raised timer resolution ends with it.
        let clock = &mut Interruptible::new(RealClock::new(), signal);
        clock.open(clock.best_wait()).map_err(|cause| cause.to_string())?;
        let pace = setup.method.start(setup.fps, clock).map_err(|cause| cause.to_string())?;
        let mut drawn = game.is_some();
        let (game, last) = match game {
            Some(paused) => {
                paused.0.resume(&paused.1, pace, clock);
                paused
            }
            None => game.insert((GameLoop::new(setup, *from, pace, clock), Frame::default())),
        };

        let (mut published, origin, knobs) = (logic.snapshot(), game.origin(), *game.knobs());
        let (states_in, mut states) =
            RingBuffer::new(if setup.is_threaded() { 16 * SLOTS } else { 1 });
        let (mut knobs_in, knobs_out) = RingBuffer::new(SLOTS);
        let logic_signal = &Signal::default();
        thread::scope(|scope| {
            let run = move || run_logic(logic, logic_signal, origin, knobs, knobs_out, states_in);
            let second = setup.is_threaded().then(|| named("live logic").spawn_scoped(scope, run));
            let second = second.transpose().map_err(|cause| no_thread(&cause))?;
            loop {
                if drawn {
                    game.wait(clock);
                    if clock.was_cut() || !signal.is(Order::Run) {
                        break;
                    }
                }
                while let Ok(nudge) = nudges.pop() {
                    match nudge {
                        Nudge::Knobs(knobs) => {
                            game.set_knobs(knobs);
                            // It is full only if there is no logic thread to read it.
                            let _ = knobs_in.push(knobs);
                        }
                        Nudge::Hitch(span) => game.hitch(span),
                    }
                }
                while let Ok(state) = states.pop() {
                    published = state;
                }
                (*last, drawn) = (*game.draw(clock, &published), true);
                if clock.was_cut() {
                    // It was never presented. The gap in the numbers starts the figures afresh.
                    break;
                }
                let _ = frames.push(*last);
                if once {
                    break;
                }
            }
            logic_signal.raise(Order::Stop);
            if let Some(second) = second {
                second.thread().unpark();
            }
            Ok(())
        })
    }
}

fn run_logic(
    logic: &mut Logic,
    signal: &Signal,
    origin: Nanos,
    mut knobs: Knobs,
    mut news: Consumer<Knobs>,
    mut states: Producer<Snapshot>,
) {
    let clock = &mut Interruptible::new(RealClock::new(), signal);
    clock.open(clock.best_wait()).expect("the loop's own thread has just opened it");
    loop {
        logic.sleep(clock, origin);
        if !signal.is(Order::Run) {
            return;
        }
        while let Ok(newer) = news.pop() {
            knobs = newer;
        }
        let time = clock.now() - origin;
        logic.run(clock, time, time, &knobs);
        // If the ring is full, a frame shows an older state and the next catches up.
        let _ = states.push(logic.snapshot());
    }
}
