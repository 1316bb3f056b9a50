//! A quantity on each side, and the test of its differences against the noise.

use serde::Serialize;

use crate::base::stats::Estimate;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Quantity {
    AverageFps,
    OnTimePercent,
    MedianErrorUs,
    P99ErrorUs,
    MaxErrorUs,
    CpuPercent,
    OversleepUs,
    HitchesPerMinute,
    WorstHitchMs,
    LatencyMs,
    /// Two keys for the share of the time that hitches took.
    StutterPercent,
    SlowPercent,
    StepUs,
    #[serde(rename = "low_1_percent_fps")]
    LowFps,
    #[serde(rename = "low_0_1_percent_fps")]
    LowestFps,
}

impl Quantity {
    const ALL: [Self; 15] = [
        Self::AverageFps,
        Self::OnTimePercent,
        Self::MedianErrorUs,
        Self::P99ErrorUs,
        Self::MaxErrorUs,
        Self::CpuPercent,
        Self::OversleepUs,
        Self::HitchesPerMinute,
        Self::WorstHitchMs,
        Self::LatencyMs,
        Self::StutterPercent,
        Self::SlowPercent,
        Self::StepUs,
        Self::LowFps,
        Self::LowestFps,
    ];

    /// Its label and its meaning.
    fn words(self) -> [&'static str; 2] {
        match self {
            Self::AverageFps => {
                ["Average rate", "The number of frames, divided by their total time."]
            }
            Self::OnTimePercent => {
                ["On time", "The share of frames within the tolerance of their target."]
            }
            Self::MedianErrorUs => {
                ["Median error", "Half of the frames are nearer to their target than this."]
            }
            Self::P99ErrorUs => {
                ["p99 error", "One frame in a hundred is further from its target than this."]
            }
            Self::MaxErrorUs => ["Worst error", "The furthest that any frame was from its target."],
            Self::CpuPercent => ["CPU", "The share of one core that waiting used."],
            Self::OversleepUs => {
                ["Oversleep", "How late the machine usually wakes from a plain sleep of 1 ms."]
            }
            Self::HitchesPerMinute => {
                ["Hitches a minute", "Frames much longer than those near them."]
            }
            Self::WorstHitchMs => ["Worst hitch", "The longest of them."],
            Self::LatencyMs => {
                ["Latency", "From input to the screen, as the log's tool measured it."]
            }
            Self::StutterPercent | Self::SlowPercent => {
                ["Time in hitches", "The share of play that hitches took."]
            }
            Self::StepUs => ["Frame to frame", "How much neighbouring frames differ, on average."],
            Self::LowFps => ["1% low", "99% of frames are at least this fast."],
            Self::LowestFps => {
                ["0.1% low", "99.9% of frames are at least this fast. It needs 1,000 frames."]
            }
        }
    }

    pub fn label(self) -> &'static str {
        self.words()[0]
    }

    pub fn meaning(self) -> &'static str {
        self.words()[1]
    }

    /// None where neither way is better: a lower rate may be a cap that was chosen.
    pub fn is_better_higher(self) -> Option<bool> {
        (self != Self::AverageFps)
            .then_some(matches!(self, Self::OnTimePercent | Self::LowFps | Self::LowestFps))
    }

    /// The smallest difference that counts. Rounds of one run agree better than two runs do, so
    /// intervals alone would call some trifles real.
    fn least_difference(self, a: f64, b: f64) -> f64 {
        let larger = a.abs().max(b.abs());
        match self {
            Self::AverageFps => 0.001 * larger,
            Self::OnTimePercent => 1.0,
            Self::LowFps | Self::LowestFps => 0.05 * larger,
            Self::StepUs => (0.25 * larger).max(100.0),
            Self::CpuPercent | Self::StutterPercent | Self::SlowPercent => (0.2 * larger).max(0.5),
            _ => (0.25 * larger).max(10.0),
        }
    }
}

/// How a value stands to the first side's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// It is the one that the others are compared with.
    Baseline,
    /// One of the two has no interval of confidence.
    Untested,
    WithinNoise,
    Higher,
    Lower,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Reading {
    pub value: f64,
    /// The 95% interval of confidence.
    pub interval: Option<[f64; 2]>,
    pub change: Change,
}

impl Reading {
    fn exceeds_noise(&self) -> bool {
        matches!(self.change, Change::Higher | Change::Lower)
    }
}

/// A value whose spread is not known.
pub(super) fn bare(value: f64) -> Estimate {
    Estimate { value, low: f64::NEG_INFINITY, high: f64::INFINITY }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Figure {
    pub quantity: Quantity,
    pub values: Vec<Option<Reading>>,
}

impl Figure {
    /// Each quantity that any side has.
    pub(super) fn all(estimates: impl Fn(Quantity) -> Vec<Option<Estimate>>) -> Vec<Self> {
        let figure = |quantity| Self::of(quantity, estimates(quantity).into_iter());
        Quantity::ALL
            .into_iter()
            .map(figure)
            .filter(|figure| figure.values.iter().any(Option::is_some))
            .collect()
    }

    /// A difference exceeds the noise if the intervals do not overlap and it is no trifle.
    pub(super) fn of(
        quantity: Quantity,
        estimates: impl Iterator<Item = Option<Estimate>>,
    ) -> Self {
        let mut first: Option<Estimate> = None;
        let mut judge = |this: Estimate| {
            let change = match first {
                None => Change::Baseline,
                Some(base) if !(base.high + this.high).is_finite() => Change::Untested,
                Some(base) if base.overlaps(this) => Change::WithinNoise,
                Some(base) => match (this.value - base.value)
                    / quantity.least_difference(this.value, base.value)
                {
                    1.0.. => Change::Higher,
                    ..=-1.0 => Change::Lower,
                    _ => Change::WithinNoise,
                },
            };
            first.get_or_insert(this);
            let interval = this.high.is_finite().then_some([this.low, this.high]);
            Reading { value: this.value, interval, change }
        };
        Self { quantity, values: estimates.map(|estimate| estimate.map(&mut judge)).collect() }
    }

    pub fn differs(&self) -> bool {
        self.values.iter().flatten().any(Reading::exceeds_noise)
    }
}
