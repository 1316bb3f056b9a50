//! How the methods stand against one another at one rate. Both the choice of whom to go on
//! measuring and the final recommendation are read from this.

use super::{Measurements, Pacing};
use crate::stats::Estimate;
use crate::time::{Nanos, Rate};

/// A method holds a rate when it is within this fraction of it.
const RATE_TOLERANCE: f64 = 0.001;

/// A method is level with the best when its share on time is within this many points.
const POINTS: f64 = 3.0;

/// CPU figures closer than this, in points of a core, are the same for any purpose.
const SAME_CPU: f64 = 0.05;

/// One method, over every condition.
#[derive(Debug, Clone)]
pub struct Standing<'a> {
    pub method: &'a str,
    /// The conditions in which it was measured, least load first.
    pub cells: Vec<Cell<'a>>,
    /// Its CPU, averaged over the conditions.
    pub cpu: Estimate,
    /// Whether it was measured in every condition.
    complete: bool,
}

/// One method in one condition.
#[derive(Debug, Clone)]
pub struct Cell<'a> {
    pub row: &'a Pacing,
    pub on_time: Estimate,
    /// The achieved rate over the rate asked, less one.
    rate_error: Estimate,
    /// The best share in this condition, among the methods that held the rate in it.
    best: Estimate,
}

impl Cell<'_> {
    pub fn holds_rate(&self) -> bool {
        self.rate_error.value.abs() <= RATE_TOLERANCE
    }

    /// Points behind the best.
    fn shortfall(&self) -> f64 {
        (self.best.value - self.on_time.value).max(0.0)
    }

    pub fn is_level(&self) -> bool {
        // Shares are ratios of counts, so exactly three points can come out a hair above.
        self.shortfall() <= POINTS + 1e-9
    }

    /// Whether this is the share that the others are held to.
    pub fn sets_the_bar(&self) -> bool {
        self.holds_rate() && self.on_time.value >= self.best.value
    }
}

impl Standing<'_> {
    pub fn under(&self, load_threads: u32) -> Option<&Cell<'_>> {
        self.cells.iter().find(|cell| cell.row.load_threads == load_threads)
    }

    pub fn holds_rate(&self) -> bool {
        self.cells.iter().all(Cell::holds_rate)
    }

    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// Whether it holds the rate and is level with the best, in each condition.
    pub fn qualifies(&self) -> bool {
        self.complete && self.holds_rate() && self.cells.iter().all(Cell::is_level)
    }

    /// Whether it would qualify anywhere within its intervals of confidence.
    pub fn surely_qualifies(&self) -> bool {
        let sure = |cell: &Cell| {
            let holds =
                cell.rate_error.low >= -RATE_TOLERANCE && cell.rate_error.high <= RATE_TOLERANCE;
            holds && cell.on_time.low >= cell.best.value - POINTS
        };
        self.complete && self.cells.iter().all(sure)
    }

    /// Whether it would qualify nowhere within its intervals of confidence.
    pub fn surely_fails(&self) -> bool {
        self.surely_off_rate()
            || self.cells.iter().any(|cell| cell.on_time.high < cell.best.low - POINTS)
    }

    /// Whether its own intervals reach the bar where that now stands.
    pub fn may_catch_up(&self) -> bool {
        !self.surely_off_rate()
            && self.cells.iter().all(|cell| cell.on_time.high >= cell.best.value - POINTS)
    }

    /// Whether the run cannot tell the two costs apart. A round or two give intervals so wide that
    /// they overlap anything, but they do tell a sleep from a spin.
    pub fn costs_the_same(&self, other: &Standing) -> bool {
        let (a, b) = (self.cpu, other.cpu);
        let (less, more) = (a.value.min(b.value), a.value.max(b.value));
        more - less <= SAME_CPU || (a.overlaps(b) && more <= 3.0 * less + 1.0)
    }

    pub fn surely_off_rate(&self) -> bool {
        self.cells.iter().any(|cell| {
            cell.rate_error.high < -RATE_TOLERANCE || cell.rate_error.low > RATE_TOLERANCE
        })
    }

    /// Its lowest share on time in any condition.
    pub fn worst_on_time(&self) -> f64 {
        self.cells.iter().map(|cell| cell.on_time.value).fold(100.0, f64::min)
    }

    /// How far it is from qualifying, with each limit as the unit of its own miss.
    fn distance(&self) -> f64 {
        let miss = |cell: &Cell| {
            (cell.shortfall() / POINTS - 1.0).max(0.0)
                + (cell.rate_error.value.abs() / RATE_TOLERANCE - 1.0).max(0.0)
        };
        self.cells.iter().map(miss).sum()
    }
}

/// Every method at `rate`, ranked: those that qualify, cheapest first, then the rest, nearest first.
pub fn standings(measurements: &Measurements, rate: Rate, tolerance: Nanos) -> Vec<Standing<'_>> {
    let loads = measurements.loads(rate);
    let mut ranked: Vec<Standing> = Vec::new();
    for &load in &loads {
        let rows = measurements
            .pacing
            .iter()
            .filter(|row| row.target_fps == rate && row.load_threads == load);
        let mut cells: Vec<Cell> = rows.map(|row| cell(row, tolerance)).collect();
        let any_holds = cells.iter().any(Cell::holds_rate);
        let shares =
            cells.iter().filter(|cell| cell.holds_rate() || !any_holds).map(|cell| cell.on_time);
        let Some(best) =
            shares.max_by(|a, b| a.value.total_cmp(&b.value).then(a.low.total_cmp(&b.low)))
        else {
            continue;
        };
        for cell in cells.drain(..).map(|cell| Cell { best, ..cell }) {
            match ranked.iter_mut().find(|standing| standing.method == cell.row.method) {
                // A file may repeat a row, which is no second condition.
                Some(standing) if standing.under(load).is_some() => {}
                Some(standing) => standing.cells.push(cell),
                None => ranked.push(Standing {
                    method: &cell.row.method,
                    cpu: best,
                    cells: vec![cell],
                    complete: false,
                }),
            }
        }
    }
    for standing in &mut ranked {
        standing.complete = standing.cells.len() >= loads.len();
        standing.cpu = Estimate::mean(standing.cells.iter().map(|cell| cell.row.cpu()));
    }
    ranked.sort_by(|a, b| {
        let class = |standing: &Standing| (!standing.qualifies(), !standing.complete);
        class(a)
            .cmp(&class(b))
            .then(a.distance().total_cmp(&b.distance()))
            .then(a.cpu.value.total_cmp(&b.cpu.value))
    });
    ranked
}

fn cell(row: &Pacing, tolerance: Nanos) -> Cell<'_> {
    let Estimate { value, low, high } = row.rate().scaled(1.0 / row.target_fps.as_f64());
    let on_time = row.on_time(tolerance);
    Cell {
        row,
        on_time,
        rate_error: Estimate { value: value - 1.0, low: low - 1.0, high: high - 1.0 },
        best: on_time,
    }
}
