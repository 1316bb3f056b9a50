//! The investigator decides when other programs are read, within a budget, and settles each stall.
//!
//! It has no thread of its own. A thread could be waiting behind the very program that it should
//! see, while a sleeper that has just woken has a core for certain.

use super::account::Account;
use super::causes::{LossHistory, Pending};
use super::log::{Entry, Log};
use super::process::MEMORY;
use super::process_table::ProcessTable;
use super::result::{millis, seconds};
use super::sleeper::{Effort, Late};
use super::suspects::{self, Background};
use super::{Cause, CauseTotal, FAIR_WAIT, SHORTEST_STALL, Watch};
use crate::base::system::Programs;
use crate::library::time::{Clock, MILLISECOND, Nanos, SECOND};

/// The share of one core that looking may use in a full watch.
const ALLOWANCE: f64 = 0.009;

/// CPU time is saved up to this. The less is left, the more a look must matter.
const SAVINGS: Nanos = 16 * MILLISECOND;

/// The usual times between looks: for new processes, at the active ones, at all, and at their list.
const YOUNG_EVERY: Nanos = 2 * MILLISECOND;
const ACTIVE_EVERY: Nanos = 10 * MILLISECOND;
const ALL_EVERY: Nanos = 200 * MILLISECOND;
const LIST_EVERY: Nanos = 5 * SECOND;

/// A hold-up of this length is more than one wait for the scheduler's tick.
const LONG: Nanos = FAIR_WAIT * 3 / 4;

/// A stall is settled this long after every core has been heard from.
const GRACE: Nanos = 25 * MILLISECOND;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Look {
    Young,
    Active,
    All,
}

pub struct StallInvestigator {
    table: ProcessTable,
    cores: usize,
    knows_cores: bool,
    knows_run_delay: bool,
    sparseness: Nanos,
    /// Between sparse looks, almost any program has run for long enough to explain a short wait.
    shortest_traced: Nanos,
    start: Nanos,
    pending: Pending,
    /// The hold-ups since the last look.
    fresh: Vec<Late>,
    losses: LossHistory,
    log: Log,
    credit: Nanos,
    paid_at: Nanos,
    /// When each kind of `Look` was last taken, and the processes last listed.
    looked_at: [Nanos; 3],
    listed_at: Nanos,
    /// What a look at the active processes costs, on average.
    active_cost: Nanos,
}

/// What is known at one moment. It is judged away from the investigator, which must go on looking.
pub struct Snapshot {
    accounts: Vec<Account>,
    log: Log,
    start: Nanos,
    watch: Watch,
    knows_run_delay: bool,
}

impl StallInvestigator {
    pub fn new(
        mut programs: Box<dyn Programs>,
        cores: usize,
        knows_cores: bool,
        knows_run_delay: bool,
        effort: Effort,
        clock: &mut dyn Clock,
    ) -> Self {
        let mut losses = LossHistory::default();
        losses.add(clock.now(), programs.losses());
        let table = ProcessTable::new(programs, knows_cores, clock.now());
        let start = clock.now();
        Self {
            table,
            cores,
            knows_cores,
            knows_run_delay,
            sparseness: effort.sparseness,
            shortest_traced: if effort.sparseness > 1 { LONG } else { SHORTEST_STALL },
            start,
            pending: Pending::default(),
            fresh: Vec::new(),
            losses,
            log: Log::default(),
            credit: SAVINGS / 2,
            paid_at: start,
            looked_at: [start; 3],
            listed_at: start,
            active_cost: 0,
        }
    }

    pub fn start(&self) -> Nanos {
        self.start
    }

    pub fn totals(&self) -> Vec<CauseTotal> {
        self.log.totals()
    }

    pub fn report(&mut self, late: Late) {
        self.pending.add(late);
        self.fresh.extend(Some(late).filter(|late| late.span.length() >= self.shortest_traced));
    }

    /// Takes the look that is due at `now`, if one is, and gives the CPU time that it used. Every
    /// sleeper has reported all that happened before `heard`.
    pub fn visit(&mut self, clock: &mut dyn Clock, now: Nanos, heard: Nanos) -> Option<Nanos> {
        let earned = (now - std::mem::replace(&mut self.paid_at, now)) as f64 * ALLOWANCE;
        self.credit = (self.credit + earned as Nanos / self.sparseness).min(SAVINGS);
        let Some(look) = self.due(now) else {
            self.fresh.clear();
            return None;
        };
        let cpu = clock.cpu_time();
        let is_routine = look == Look::Active && self.fresh.is_empty();
        self.look(look, clock.now());
        if look > Look::Young {
            self.settle(heard.max(now - MEMORY / 2).min(now) - GRACE);
        }
        let used = clock.cpu_time() - cpu;
        self.credit -= used;
        self.active_cost += if is_routine { (used - self.active_cost) / 8 } else { 0 };
        Some(used)
    }

    fn due(&mut self, now: Nanos) -> Option<Look> {
        let is_due =
            |look: Look, every| now - self.looked_at[look as usize] >= every * self.sparseness;
        let longest = self.fresh.iter().map(|late| late.span.length()).max();
        if !self.table.programs.is_live() {
            let wanted = longest.is_some() || is_due(Look::All, ALL_EVERY / 2);
            return (wanted && self.credit > 0).then_some(Look::All);
        }
        let (is_rich, can_borrow) = (self.credit > SAVINGS / 2, self.credit > -SAVINGS);
        // Routine looks get half of the allowance, so that the rest is there for stalls.
        let active_every = ACTIVE_EVERY.max((self.active_cost as f64 * 2.0 / ALLOWANCE) as Nanos);
        if (longest >= Some(LONG) && self.credit > 0)
            || (is_rich
                && is_due(Look::All, if longest.is_some() { ALL_EVERY / 4 } else { ALL_EVERY }))
            || (can_borrow && is_due(Look::All, 5 * ALL_EVERY))
        {
            Some(Look::All)
        } else if (can_borrow && (longest >= Some(LONG) || is_due(Look::Active, active_every)))
            || (self.credit > 0 && longest.is_some())
        {
            Some(Look::Active)
        } else if self.credit > -SAVINGS / 2 && is_due(Look::Young, YOUNG_EVERY) {
            self.looked_at[Look::Young as usize] = now;
            self.table.has_young(now).then_some(Look::Young)
        } else {
            None
        }
    }

    fn look(&mut self, look: Look, now: Nanos) {
        self.looked_at[..=look as usize].fill(now);
        match look {
            Look::Young => self.table.read_young(now),
            Look::Active => self.table.read_active(now),
            Look::All => {
                let relist = !self.table.programs.is_live()
                    || now - self.listed_at >= LIST_EVERY * self.sparseness;
                self.listed_at = if relist { now } else { self.listed_at };
                self.table.read_all(now, relist);
            }
        }
        let is_affordable = |late: &&Late| {
            self.credit > if late.span.length() >= LONG { -SAVINGS / 2 } else { SAVINGS / 4 }
        };
        for late in self.fresh.iter().filter(is_affordable) {
            self.table.inspect(late, now);
        }
        // Totals that have never moved are not worth reading after each short wait.
        let matters = |late: &Late| late.span.length() >= LONG || self.losses.has_moved();
        if look == Look::All || self.fresh.iter().any(matters) {
            self.losses.add(now, self.table.programs.losses());
        }
        self.fresh.clear();
    }

    fn settle(&mut self, horizon: Nanos) {
        while let Some(group) = self.pending.next(horizon) {
            let span = group.span();
            let cause = group.cause(self.losses.around(span), self.cores);
            // Whoever runs during a pause or under a quota is not what stopped us.
            if !matches!(cause, Cause::Paused | Cause::Quota)
                && span.length() >= self.shortest_traced
            {
                self.table.book(&group);
            }
            self.log.add(Entry {
                length: span.length(),
                at: span.from,
                cause,
                cores: group.cores(),
            });
        }
    }

    /// Settles what is left, once the sleepers have ended.
    pub fn finish(&mut self, now: Nanos) {
        self.look(Look::All, now);
        self.settle(Nanos::MAX / 2);
    }

    /// `own_cpu` is what the watch has used, and `nap` the sleepers' mean nap.
    pub fn snapshot(&self, now: Nanos, own_cpu: Nanos, nap: Nanos) -> Snapshot {
        let watched = (now - self.start).max(1);
        let lacks = [
            (!self.knows_run_delay, "run-delay"),
            (!self.knows_cores, "cores"),
            (!self.table.programs.is_live(), "brief-programs"),
            (!self.table.programs.are_we_ordinary(), "ordinary-priority"),
        ];
        let watch = Watch {
            seconds: seconds(watched),
            own_cpu_percent: (own_cpu as f64 / watched as f64 * 1e4).round() / 100.0,
            cores: self.cores as u32,
            nap_ms: millis(nap),
            missing: lacks.iter().filter(|lack| lack.0).map(|lack| lack.1.to_owned()).collect(),
            ..Watch::default()
        };
        Snapshot {
            accounts: self.table.accounts(),
            log: self.log.clone(),
            start: self.start,
            watch,
            knows_run_delay: self.knows_run_delay,
        }
    }
}

impl Snapshot {
    pub fn judge(self) -> Watch {
        let watched = (self.watch.seconds * 1e9) as Nanos;
        let stalls_from = |length| self.log.count_from(length);
        let background = Background {
            fair_wait: self.log.fair_wait(watched),
            watched,
            stalls_from: &stalls_from,
        };
        let named = suspects::name(self.accounts, &background);
        let (stalls, causes) = self.log.results(self.start, &named, !self.knows_run_delay);
        Watch {
            stalls,
            causes,
            suspects: named.into_iter().map(|named| named.0).collect(),
            ..self.watch
        }
    }
}
