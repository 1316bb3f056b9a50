//! What a run is to measure, and whether that can be done in its time.

use std::sync::Arc;

use super::{Load, Measurements, Work};
use crate::library::limiter::{Method, Tuning};
use crate::library::os;
use crate::library::time::{MICROSECOND, Nanos, Rate, RealClock, SECOND};

/// The longest that a run takes unless it is told otherwise. With its start and its end, it is then
/// over within a minute.
const DEFAULT_SECONDS: f64 = 56.0;
const MOST_SECONDS: f64 = 3_600.0;
const MOST_LOAD_THREADS: u32 = 1_024;

/// More frames than this would make a preset too large to be opened again.
const MOST_FRAMES: f64 = 1_000_000.0;

/// The clocks, and one sleep of each length with each primitive.
const LEAST_SURVEY: Nanos = 400_000_000;

/// What the next pass of a run should measure at one rate.
#[derive(Debug, Clone, Default)]
pub struct NextPass {
    /// Each method's id with its load. With none, everything goes on.
    pub trials: Vec<(String, u32)>,
    pub pick: Option<Method>,
    /// Whether more frames would not change the answer.
    pub is_decided: bool,
    /// Whether the work fits in a frame only on the idle machine, so that no other load counts.
    pub is_idle_only: bool,
}

type Judgement = dyn Fn(&Measurements, Rate) -> NextPass + Send + Sync;

/// Looks at the results after each pass. Measuring itself decides nothing.
#[derive(Clone)]
pub struct Judge(pub(super) Arc<Judgement>);

impl Judge {
    pub fn new(judge: impl Fn(&Measurements, Rate) -> NextPass + Send + Sync + 'static) -> Self {
        Self(Arc::new(judge))
    }
}

#[derive(Clone)]
pub struct BenchmarkPlan {
    pub rates: Vec<Rate>,
    pub methods: Vec<Method>,
    /// The busy threads of each condition.
    pub loads: Vec<u32>,
    /// The length of the whole run.
    pub seconds: f64,
    /// Whether it ends sooner, once its judge has decided.
    pub stops_when_decided: bool,
    pub judge: Judge,
    pub work: Work,
    pub tolerance: Nanos,
    /// The margin and spin style in it are replaced by this host's own.
    pub tuning: Tuning,
}

/// The methods that this system has. One that it then refuses is reported by the run.
pub fn available_methods() -> Vec<Method> {
    let offered = |method: &Method| {
        method.primitive(os::BEST_WAIT).is_none_or(|sleep| os::PRIMITIVES.contains(&sleep))
    };
    Method::ALL.iter().copied().filter(offered).collect()
}

/// The longest run at these rates.
pub fn most_seconds(rates: &[Rate]) -> f64 {
    rates.iter().map(|rate| (MOST_FRAMES / rate.as_f64()).floor()).fold(MOST_SECONDS, f64::min)
}

impl BenchmarkPlan {
    /// Every method of this system at one rate, idle and with every core busy.
    pub fn standard(rate: Rate) -> Self {
        Self {
            rates: vec![rate],
            methods: available_methods(),
            loads: vec![0, Load::every_core()],
            seconds: DEFAULT_SECONDS,
            stops_when_decided: false,
            judge: Judge::new(|_, _| NextPass::default()),
            work: Work::default(),
            tolerance: 250 * MICROSECOND,
            tuning: Tuning::default(),
        }
    }

    pub(super) fn duration(&self) -> Nanos {
        (self.seconds * SECOND as f64) as Nanos
    }

    /// About how long one frame takes at `rate`.
    pub(super) fn frame_time(&self, rate: Rate) -> Nanos {
        self.work.frame_time(rate.period_ns())
    }

    /// The time for one warm-up frame and one measured frame of everything, and for the first
    /// limiter to reach its schedule.
    pub(super) fn least_pacing(&self) -> Nanos {
        let turns = (self.methods.len() * self.loads.len()) as Nanos;
        self.rates.iter().map(|&rate| (2 * turns + 1) * self.frame_time(rate)).sum()
    }

    /// Says why the run cannot be made, before any time is spent on it.
    pub fn check(&self) -> Result<(), String> {
        if self.rates.is_empty() || self.methods.is_empty() || self.loads.is_empty() {
            return Err("a run needs at least one rate, one method and one condition".to_owned());
        }
        if !(self.seconds > 0.0 && self.seconds <= MOST_SECONDS) {
            return Err(format!("a run must last more than 0 and at most {MOST_SECONDS} seconds"));
        }
        if self.loads.iter().any(|&threads| threads > MOST_LOAD_THREADS) {
            return Err(format!("the load must be at most {MOST_LOAD_THREADS} threads"));
        }
        let least = self.least_pacing() + LEAST_SURVEY;
        if self.duration() < least {
            let least = (least as f64 / 1e8).ceil() / 10.0;
            return Err(format!(
                "these methods and rates need at least {least} seconds; allow more time, or \
                 choose fewer methods or rates"
            ));
        }
        let most = most_seconds(&self.rates);
        if self.seconds > most {
            return Err(format!(
                "a run records at most a million frames, which is {most} seconds at its highest \
                 rate; choose a shorter run"
            ));
        }
        let refusals: Vec<String> = self
            .methods
            .iter()
            .filter_map(|method| {
                Some(format!("`{method}`: {}", method.open(&mut RealClock::new()).err()?))
            })
            .collect();
        if refusals.len() == self.methods.len() {
            return Err(format!("no chosen method can run here ({})", refusals.join("; ")));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_impossible_plan_is_refused_with_its_limit() {
        let plan = || BenchmarkPlan {
            methods: vec![Method::Spin],
            loads: vec![0],
            ..BenchmarkPlan::standard(Rate::whole(1))
        };
        assert_eq!(plan().check(), Ok(()));
        for (plan, limit) in [
            (BenchmarkPlan { seconds: 2.0, ..plan() }, "at least 3.4 seconds"),
            (BenchmarkPlan { seconds: f64::NAN, ..plan() }, "at most 3600"),
            (BenchmarkPlan { loads: vec![5_000], ..plan() }, "1024 threads"),
            (
                BenchmarkPlan { rates: vec![Rate::whole(10_000)], seconds: 101.0, ..plan() },
                "100 seconds",
            ),
            (BenchmarkPlan { methods: vec![], ..plan() }, "one method"),
        ] {
            let message = plan.check().unwrap_err();
            assert!(message.contains(limit), "{message}");
        }
    }
}
