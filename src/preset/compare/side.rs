//! The frames that stand for one file, and their figures.

use serde::Serialize;

use super::figure::bare;
use super::{Contents, Entry, Options, Quantity};
use crate::base::finding::Finding;
use crate::base::frames::{self, landmarks, parts, percentile_curve, total};
use crate::base::stats::{Estimate, Histogram, Percentile, median, ratio_over_rounds, sorted};
use crate::game::capture::{Capture, Selection, Series};
use crate::game::picture::Picture;
use crate::game::verdict::{Judgement, Outcome, Steadiness, Verdict};
use crate::library::time::{Nanos, Rate};
use crate::machine::measure::{Measurements, Pacing};
use crate::preset::benchmark;
use crate::preset::file::Preset;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Side {
    /// `A`, `B` and so on.
    pub letter: String,
    pub name: String,
    /// The name, with the letter where another side has the same name.
    #[serde(skip)]
    pub label: String,
    /// The label, short enough to head a column.
    #[serde(skip)]
    pub short_label: String,
    /// `preset` or `capture`.
    pub kind: &'static str,
    /// Which frames stand for it, or why none do.
    pub shows: String,
    /// The method of a preset's row.
    pub method: Option<String>,
    pub frames: u64,
    /// What errors are measured from: the period asked for, or else the median frame.
    pub target_ms: Option<f64>,
    /// Percentiles, each with the absolute error there in microseconds.
    pub error_percentiles: Vec<(f64, f64)>,
    /// Those percentiles at enough points to draw.
    #[serde(skip)]
    pub error_curve: Vec<(f64, f64)>,
    pub findings: Vec<Finding>,
    /// A capture's verdict.
    pub pacing: Option<Verdict>,
    #[serde(skip)]
    pub judgement: Option<Judgement>,
    /// For a recording, without what the machine did.
    #[serde(skip)]
    pub steadiness: Option<Steadiness>,
    /// Why a capture has none.
    #[serde(skip)]
    pub(super) doubt: Option<String>,
    #[serde(skip)]
    pub picture: Option<Picture>,
    /// A preset's signed errors in rising order, until the bins of all sides are known.
    #[serde(skip)]
    pub(super) errors: Vec<Nanos>,
    /// Whether its evenness is that of the displayed frames.
    #[serde(skip)]
    pub(super) on_screen: bool,
    /// Signed errors, in the same bins on every side.
    #[serde(skip)]
    pub histogram: Option<Histogram>,
    #[serde(skip)]
    pub(super) estimates: Vec<(Quantity, Estimate)>,
}

impl Side {
    /// All that a comparison needs of a file. It holds none of a capture's frames.
    pub(super) fn of(
        entry: &Entry,
        selection: Selection,
        options: &Options,
        tolerance: Nanos,
    ) -> Self {
        let mut side = Self { name: entry.name.clone(), ..Self::default() };
        let taken = match &entry.contents {
            Contents::Preset(preset) => side.take_preset(preset, options, tolerance),
            Contents::Capture(capture) => side.take_capture(capture, selection, tolerance),
        };
        if let Err(why) = taken {
            side.shows = why;
        }
        side
    }

    pub(super) fn estimate(&self, quantity: Quantity) -> Option<Estimate> {
        self.estimates.iter().find(|known| known.0 == quantity).map(|known| known.1)
    }

    fn note(&mut self, quantity: Quantity, estimate: Option<Estimate>) {
        self.estimates.extend(estimate.map(|estimate| (quantity, estimate)));
    }

    fn take_preset(
        &mut self,
        preset: &Preset,
        options: &Options,
        tolerance: Nanos,
    ) -> Result<(), String> {
        (self.kind, self.findings) =
            ("preset", benchmark::findings(preset, benchmark::bar(&preset.settings)));
        let run = preset.measurements.as_ref().ok_or("settings only: nothing was measured")?;
        self.note(Quantity::OversleepUs, oversleep(run, options.loaded));
        let row = chosen_row(preset, run, options)?;
        self.shows = format!("{} at {} fps, {}", row.method, row.target_fps, row.condition());
        (self.method, self.frames) = (Some(row.method.clone()), row.frames);
        self.note(Quantity::AverageFps, Some(row.rate()));
        self.note(Quantity::OnTimePercent, on_time(row, tolerance));
        self.note(Quantity::CpuPercent, Some(row.cpu()));
        let period = row.target_fps.period_ns();
        self.take_errors(&row.by_round(), period);
        self.errors = sorted(row.intervals_ns.iter().map(|frame| frame - period));
        self.steadiness = Steadiness::of(&row.intervals_ns);
        // These count only in a file that was stripped of its frames.
        self.note(Quantity::MedianErrorUs, Some(bare(row.error_us.p50)));
        self.note(Quantity::P99ErrorUs, Some(bare(row.error_us.p99)));
        self.note(Quantity::MaxErrorUs, Some(bare(row.error_us.max)));
        Ok(())
    }

    fn take_capture(
        &mut self,
        capture: &Capture,
        selection: Selection,
        tolerance: Nanos,
    ) -> Result<(), String> {
        self.kind = "capture";
        let outcome = Outcome::of(capture, selection)?;
        let analysis = outcome.selected();
        let (figures, judgement) = (&analysis.figures, &analysis.judgement);
        (self.pacing, self.findings) = (Some(judgement.pacing), judgement.findings.clone());
        let own = analysis.of_the_game_alone(capture);
        self.doubt = own.steadiness.is_none().then_some(own.verdict);
        (self.judgement, self.steadiness) = (Some(judgement.clone()), own.steadiness);
        if let Some(notice) = capture.sampling_notice() {
            self.note(Quantity::AverageFps, figures.average_fps.map(bare));
            return Err(notice.join(" "));
        }
        let excerpt = capture.excerpt(selection)?;
        let stream = excerpt.stream;
        let target =
            stream.target.map_or((figures.median_ms * 1e6).round() as Nanos, Rate::period_ns);
        let words = [
            Some(if capture.simulated { "Simulated" } else { stream.name() }.to_owned()),
            stream.detail.clone(),
            Some(format!("{} frames", selection.series.id())),
            (selection.range != crate::game::capture::Range::default())
                .then(|| selection.range.to_string()),
        ];
        self.shows = words.into_iter().flatten().collect::<Vec<_>>().join(", ");
        self.frames = excerpt.intervals().len() as u64;
        self.on_screen = judgement.judged_series == Some(Series::Displayed.id());
        self.picture = analysis.picture(capture);
        let parts = parts(excerpt.intervals());
        self.take_play(judgement, &parts);
        self.note(Quantity::OnTimePercent, frames::on_time(&parts, target, tolerance));
        self.take_errors(&parts, target);
        Ok(())
    }

    /// The verdict's own figures, each as uncertain as those of the log's `parts` are varied.
    fn take_play(&mut self, judgement: &Judgement, parts: &[&[Nanos]]) {
        let rate = |part: &&[Nanos]| part.len() as f64 * 1e9 / total(part);
        let play = judgement.play.as_ref();
        let rates = ratio_over_rounds(
            &parts.iter().map(|it| (it.len() as f64 * 1e9, total(it))).collect::<Vec<_>>(),
        );
        let fps = play.and_then(|play| play.average_fps);
        self.note(
            Quantity::AverageFps,
            fps.map(|fps| around(fps, parts.iter().map(rate))).or(rates),
        );
        let Some((play, rhythm)) = play.zip(judgement.rhythm.as_ref()) else { return };
        let evenness = rhythm.evenness;
        self.note(Quantity::StepUs, Some(evenness.score.scaled(evenness.step_limit_ms * 1e3)));
        self.note(Quantity::HitchesPerMinute, Some(bare(judgement.hitches.per_minute)));
        self.note(Quantity::WorstHitchMs, judgement.hitches.worst_ms.map(bare));
        self.note(Quantity::StutterPercent, Some(bare(rhythm.slow_percent)));
        self.note(Quantity::SlowPercent, Some(bare(rhythm.slow_percent)));
        self.note(Quantity::LatencyMs, judgement.latency_ms.map(|latency| bare(latency.p50)));
        let sorted_parts = || parts.iter().map(|part| sorted(part.iter().copied()));
        for (quantity, lows, percentile) in [
            (Quantity::LowFps, play.low_1_percent, Percentile::P99),
            (Quantity::LowestFps, play.low_0_1_percent, Percentile(9_990)),
        ] {
            let low = |part: Vec<Nanos>| 1e9 / percentile.of(&part).unwrap_or(1).max(1) as f64;
            self.note(
                quantity,
                lows.map(|lows| around(lows.percentile_fps, sorted_parts().map(low))),
            );
        }
    }

    fn take_errors(&mut self, rounds: &[&[Nanos]], target: Nanos) {
        self.target_ms = Some(target as f64 / 1e6);
        let errors = || rounds.iter().copied().flatten().map(|frame| frame - target);
        let sizes = sorted(errors().map(Nanos::abs));
        let us = |percentile: Percentile| percentile.of(&sizes).map(|nanos| nanos as f64 / 1e3);
        let median =
            us(Percentile::P50).map(|all| median_over(rounds, all, |frame| (frame - target).abs()));
        self.note(Quantity::MedianErrorUs, median);
        self.note(Quantity::P99ErrorUs, us(Percentile::P99).map(bare));
        self.note(Quantity::MaxErrorUs, us(Percentile::MAX).map(bare));
        self.error_percentiles = landmarks(&sizes);
        self.error_curve = percentile_curve(&sizes);
    }
}

/// The median of `all` samples in microseconds, as uncertain as the rounds' medians are varied.
fn median_over(rounds: &[&[Nanos]], all: f64, value: impl Fn(Nanos) -> Nanos) -> Estimate {
    let middle = |round: &&[Nanos]| median(round.iter().map(|&s| value(s)));
    around(all, rounds.iter().filter_map(middle).map(|median| median as f64 / 1e3))
}

/// A figure of all samples, as uncertain as that of their parts is varied.
fn around(all: f64, of_parts: impl Iterator<Item = f64>) -> Estimate {
    let of_parts: Vec<_> = of_parts.map(|figure| (figure, 1.0)).collect();
    let reach = ratio_over_rounds(&of_parts).map_or(f64::INFINITY, |mean| mean.high - mean.value);
    Estimate { value: all, low: (all - reach).max(all.min(0.0)), high: all + reach }
}

/// The median oversleep of the system's ordinary sleep, asked for 1 ms.
fn oversleep(run: &Measurements, loaded: bool) -> Option<Estimate> {
    let point = run.sleep.iter().find(|point| {
        let asked = (point.requested_us - 1e3).abs() < 1.0;
        point.method == "sleep" && asked && (point.load_threads > 0) == loaded
    })?;
    Some(median_over(&parts(&point.errors_ns), point.error_us.p50, |error| error))
}

/// The share on time at this tolerance, which a row without its frames knows only for its own.
pub(super) fn on_time(row: &Pacing, tolerance: Nanos) -> Option<Estimate> {
    if row.intervals_ns.is_empty() {
        let same = row.tolerance_us.is_some_and(|us| (us * 1e3).round() as Nanos == tolerance);
        return same.then(|| bare(row.on_time_percent));
    }
    Some(row.on_time(tolerance))
}

/// The row at idle, or under the heaviest load.
pub(super) fn measured_row<'a>(
    run: &'a Measurements,
    method: &str,
    rate: Rate,
    loaded: bool,
) -> Option<&'a Pacing> {
    let rows = run.pacing.iter().filter(|row| {
        row.method == method && row.target_fps.is_nearly(rate) && (row.load_threads > 0) == loaded
    });
    rows.max_by_key(|row| row.load_threads)
}

/// The row that was asked for, with the preset's own method and rate for what was not.
pub(super) fn chosen_row<'a>(
    preset: &Preset,
    run: &'a Measurements,
    options: &Options,
) -> Result<&'a Pacing, String> {
    let rates = run.rates();
    let measured = |rate: Rate| rates.iter().copied().find(|&known| known.is_nearly(rate));
    let asked = options.fps.map(|rate| measured(rate).unwrap_or(rate));
    let own = measured(preset.settings.fps).or(rates.first().copied());
    let rate = asked.or(own).ok_or("no frames were measured")?;
    // A run that was only ever loaded is still shown, under a label that says so.
    let loaded = options.loaded || !run.loads(rate).contains(&0);
    let row = |method: &String| measured_row(run, method, rate, loaded);
    let found = if let Some(method) = &options.method {
        row(method)
    } else {
        let advised = preset.recommendations.iter().filter(|advice| advice.target_fps == rate);
        let set =
            Some(&preset.settings.limiter.method).filter(|_| rate.is_nearly(preset.settings.fps));
        let others = run.pacing.iter().map(|row| &row.method);
        set.into_iter().chain(advised.map(|advice| &advice.method)).chain(others).find_map(row)
    };
    found.ok_or_else(|| {
        let what =
            options.method.as_ref().map_or("nothing was".to_owned(), |m| format!("`{m}` was not"));
        format!("{what} measured at {rate} fps{}", if options.loaded { " under load" } else { "" })
    })
}
