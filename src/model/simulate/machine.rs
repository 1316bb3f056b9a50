//! A machine to simulate: a built-in model or a replayed one, with its counter and its uptime.

use std::sync::Arc;

use super::Refusal;
use super::curve::Dice;
use super::models::{MODELS, Model, System};
use super::replay::Replay;
use crate::library::limiter::Method;
use crate::library::time::{
    HostModel, Ideal, MICROSECOND, Nanos, Primitive, SECOND, Spin, VirtualClock,
};
use crate::machine::measure::{Measurements, condition_name};

/// Together these keep the counter within 64 bits.
const FASTEST_COUNTER: u64 = 10_000_000_000;
const LONGEST_UPTIME: Nanos = 3_653 * 86_400 * SECOND;

#[derive(Debug, Clone, PartialEq)]
enum Timers {
    Modelled(Model),
    Replayed { name: Arc<str>, replay: Arc<Replay> },
}

/// A host for the virtual clock. It is cheap to clone.
#[derive(Debug, Clone, PartialEq)]
pub struct Machine {
    timers: Timers,
    /// The frequency of the performance counter.
    pub counter_hz: u64,
    /// How long it has been running at the first frame.
    pub uptime: Nanos,
}

impl Machine {
    /// The built-in hosts, the ideal one first.
    pub fn models() -> [Self; MODELS.len()] {
        MODELS.map(|model| Self {
            timers: Timers::Modelled(model),
            counter_hz: model.counter_hz,
            uptime: 0,
        })
    }

    pub fn ideal() -> Self {
        let [ideal, ..] = Self::models();
        ideal
    }

    pub fn model(id: &str) -> Option<Self> {
        Self::models().into_iter().find(|machine| machine.name() == id)
    }

    /// The machine on which `measured` was taken: under `load_threads`, or else under the
    /// lightest load that its limiters were measured with.
    pub fn replay(
        name: &str,
        measured: Option<&Measurements>,
        load_threads: Option<u32>,
    ) -> Result<Self, Refusal> {
        let nothing = Measurements::default();
        let measured = measured.unwrap_or(&nothing);
        let replay = Replay::new(measured, load_threads)
            .map_err(|cause| Refusal::Host(format!("cannot replay {name}: {cause}")))?;
        Ok(Self {
            timers: Timers::Replayed { name: name.into(), replay: Arc::new(replay) },
            counter_hz: measured.counter_hz.unwrap_or(SECOND as u64).clamp(1, FASTEST_COUNTER),
            uptime: 0,
        })
    }

    pub fn name(&self) -> &str {
        match &self.timers {
            Timers::Modelled(model) => model.id,
            Timers::Replayed { name, .. } => name,
        }
    }

    /// `model` or `replay`: the label that its figures carry.
    pub fn kind(&self) -> &'static str {
        match self.timers {
            Timers::Modelled(_) => "model",
            Timers::Replayed { .. } => "replay",
        }
    }

    /// How it sleeps, in a sentence.
    pub fn summary(&self) -> String {
        match &self.timers {
            Timers::Modelled(model) => model.summary.to_owned(),
            Timers::Replayed { replay, .. } => format!(
                "The sleeps that were measured on that machine ({}) are played again. Work and \
                 spins are never interrupted, as they may be on the real machine.",
                condition_name(replay.load_threads)
            ),
        }
    }

    /// A clock on this machine. The same seed gives the same sleeps.
    pub fn clock(&self, seed: u64) -> VirtualClock<Sleeps> {
        let sleeps = Sleeps { timers: self.timers.clone(), dice: Dice::new(seed) };
        VirtualClock::new(sleeps).with_uptime(self.uptime).with_counter_hz(self.counter_hz)
    }

    /// The machine as `method` meets it.
    pub(super) fn running(&self, method: Method) -> Self {
        let mut machine = self.clone();
        if let Timers::Modelled(model) = &mut machine.timers {
            model.system = model.system.running(method);
        }
        machine
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        if !(1..=FASTEST_COUNTER).contains(&self.counter_hz) {
            return Err(Refusal::Limit(
                "a counter's frequency must be from 1 to 10,000,000,000 Hz".to_owned(),
            ));
        }
        if !(0..=LONGEST_UPTIME).contains(&self.uptime) {
            return Err(Refusal::Limit("the uptime must be at most 10 years".to_owned()));
        }
        Ok(())
    }

    /// Why `what`, which needs `primitive`, cannot run here.
    pub(super) fn lacks(&self, what: &str, primitive: Primitive) -> Refusal {
        let cause = match self.timers {
            Timers::Modelled(_) => primitive.missing().to_string(),
            Timers::Replayed { .. } => {
                format!("it holds no sleeps measured with `{}`", primitive.id())
            }
        };
        Refusal::Host(format!("`{what}` cannot run on {}: {cause}", self.name()))
    }

    /// Says why `method` cannot run here, if it cannot.
    pub fn admits(&self, method: Method) -> Result<(), Refusal> {
        let sleeps = Sleeps { timers: self.timers.clone(), dice: Dice::new(0) };
        match method.primitive(sleeps.best_wait()) {
            Some(primitive) if !sleeps.offers(primitive) => Err(self.lacks(method.id(), primitive)),
            _ => Ok(()),
        }
    }
}

/// A machine's timers, running.
#[derive(Debug, Clone)]
pub struct Sleeps {
    timers: Timers,
    dice: Dice,
}

impl HostModel for Sleeps {
    fn wake(&mut self, primitive: Primitive, now: Nanos, deadline: Nanos) -> Nanos {
        match &self.timers {
            Timers::Modelled(model) => {
                model.system.wake(primitive, now, deadline, &mut self.dice.rng)
            }
            Timers::Replayed { replay, .. } => {
                replay.wake(primitive, now, deadline, &mut self.dice)
            }
        }
    }

    fn offers(&self, primitive: Primitive) -> bool {
        match &self.timers {
            Timers::Modelled(model) => model.system.offers(primitive),
            Timers::Replayed { replay, .. } => replay.offers(primitive),
        }
    }

    fn best_wait(&self) -> Primitive {
        match &self.timers {
            Timers::Modelled(model) => model.system.best_wait(),
            Timers::Replayed { replay, .. } => replay.best_wait,
        }
    }

    fn read_cost(&self) -> Nanos {
        match &self.timers {
            Timers::Modelled(model) => model.read_cost,
            Timers::Replayed { replay, .. } => replay.read_cost,
        }
    }

    fn wake_cost(&self) -> Nanos {
        match &self.timers {
            Timers::Modelled(model) => model.system.wake_cost(),
            Timers::Replayed { replay, .. } => replay.wake_cost,
        }
    }

    fn spin_sleep_defaults(&self) -> (Nanos, Spin) {
        let windows = match &self.timers {
            Timers::Modelled(model) => matches!(model.system, System::Windows { .. }),
            Timers::Replayed { replay, .. } => replay.offers(Primitive::WinSleep),
        };
        if windows { (700 * MICROSECOND, Spin::Pause) } else { Ideal.spin_sleep_defaults() }
    }
}
