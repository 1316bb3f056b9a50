//! The three places for the wait, measured with the picked method on frames that have work.

use std::io;

use super::bench_host::on_thread;
use super::cancel::Cancel;
use super::session::Session;
use super::{PlacementRow, Work};
use crate::base::Extra;
use crate::base::frames::{Frames, Part, total};
use crate::library::limiter::{Method, PacerCore, Placement, Tuning};
use crate::library::time::{Clock, Nanos, Rate};

/// Least latency first.
pub const PLACEMENTS: [Placement; 3] =
    [Placement::AfterPresent, Placement::JustInTime, Placement::BeforePresent];

/// Placements take turns this many times, so that one noisy moment cannot decide.
const PASSES: Nanos = 3;

/// The frames in which a pacer learns the work before it is measured, given the time.
const LEARNING_FRAMES: Nanos = 30;

struct PlacementTrial {
    placement: Placement,
    load: u32,
    method: Method,
    rate: Rate,
    tuning: Tuning,
    work: Work,
    pacer: PacerCore,
    rng: fastrand::Rng,
    /// From present to present. A frame's work stands for its input age.
    frames: Frames,
}

impl PlacementTrial {
    /// Paces until `end`, and records all but the first `warm_up` frames.
    fn pace(
        mut self,
        clock: &mut dyn Clock,
        warm_up: Nanos,
        end: Nanos,
        cancel: &Cancel,
    ) -> io::Result<Self> {
        self.method.open(clock).map_err(io::Error::other)?;
        let room = (end - clock.now()).max(0) / self.rate.period_ns() * 2 + 8;
        self.frames.reserve(room as usize, &[Part::Work]);
        let mut last = 0;
        for frame in (0..warm_up + room).take_while(|_| !cancel.is_set()) {
            self.pacer.begin_frame(clock, &self.tuning);
            clock.work(self.work.draw(&mut self.rng));
            let present = self.pacer.before_present(clock, &self.tuning);
            if frame >= warm_up {
                self.frames.push(present.at - last);
                self.frames.set(Part::Work, present.input_age());
            }
            last = present.at;
            if last + self.rate.period_ns() > end && frame > 0 {
                break;
            }
        }
        Ok(self)
    }

    fn row(&self) -> Option<PlacementRow> {
        let ages: Vec<Nanos> = self.frames.known(Part::Work).collect();
        (!ages.is_empty()).then(|| PlacementRow {
            placement: self.placement.to_string(),
            method: self.method.id().to_owned(),
            target_fps: self.rate,
            load_threads: self.load,
            input_age_ms: total(&ages) / ages.len() as f64 / 1e6,
            intervals_ns: self.frames.intervals().to_vec(),
            extra: Extra::new(),
        })
    }
}

/// Paces with `method` under each placement and each of the `loads`, in shuffled rounds, until `end`.
/// `first_thread` is the first that no other trial has used.
pub fn measure(
    session: &mut Session,
    (method, rate, tuning): (Method, Rate, Tuning),
    loads: &[u32],
    first_thread: usize,
    end: Nanos,
) -> io::Result<()> {
    let (work, mut trials) = (session.plan.work, Vec::new());
    for (&load, placement) in
        loads.iter().flat_map(|load| PLACEMENTS.map(|placement| (load, placement)))
    {
        let pace = method.start(rate, session.host.clock()).map_err(io::Error::other)?;
        let (pacer, rng) = (PacerCore::new(pace, placement, rate), session.rng.fork());
        let frames = Frames::default();
        let trial =
            PlacementTrial { placement, load, method, rate, tuning, work, pacer, rng, frames };
        trials.push((first_thread + trials.len(), trial));
    }
    let frames_each =
        (end - session.now()) / trials.len().max(1) as Nanos / session.plan.frame_time(rate);
    let passes = (frames_each / 20).clamp(1, PASSES);
    let mut rounds_left = passes * trials.len() as Nanos;
    for pass in 0..passes {
        session.rng.shuffle(&mut trials);
        for (thread, trial) in std::mem::take(&mut trials) {
            session.host.set_load(trial.load)?;
            let (now, cancel) = (session.now(), session.cancel.clone());
            let round_end = now + (end - now) / rounds_left;
            // After its rest, a pacer needs two frames to find its schedule again.
            let warm_up = if pass == 0 { (frames_each / 4).clamp(2, LEARNING_FRAMES) } else { 3 };
            let paced = on_thread(session.host, thread, move |clock| {
                trial.pace(clock, warm_up, round_end, &cancel)
            });
            trials.push((thread, paced??));
            rounds_left -= 1;
            session.report_progress("Where to wait");
        }
    }
    trials.sort_by_key(|trial| trial.0);
    session.measurements.placements.extend(trials.iter().filter_map(|trial| trial.1.row()));
    Ok(())
}
