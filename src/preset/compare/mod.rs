//! Presets and captures side by side: what differs, and whether by more than the noise.

mod answer;
mod beside;
mod entry;
mod facts;
mod figure;
mod methods;
mod names;
mod options;
mod side;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub use self::answer::Answer;
pub use self::beside::Beside;
pub use self::entry::{Contents, Entry};
pub use self::facts::Fact;
pub use self::figure::{Change, Figure, Quantity, Reading};
pub use self::methods::MethodRow;
pub use self::names::{letter, shortened};
pub use self::options::Options;
pub use self::side::Side;
use crate::game::capture::Selection;
use crate::game::verdict::Smoothness;
use crate::library::time::{MILLISECOND, Nanos, Rate};
use crate::machine::measure::Measurements;
use crate::machine::ranking::is_disturbed;

/// The document of `compare --json`. Every list of values has one for each side, in order.
#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    /// How each side stands to the first that has enough frames.
    pub smoothness: Vec<Smoothness>,
    /// The sentences for each side. The baseline has none.
    #[serde(skip)]
    pub answers: Vec<Answer>,
    /// Whether the evenness of every side is that of its displayed frames.
    pub on_screen: bool,
    /// The one tolerance by which every share on time was counted.
    pub tolerance_us: f64,
    pub sides: Vec<Side>,
    pub figures: Vec<Figure>,
    pub host: Vec<Fact>,
    pub settings: Vec<Fact>,
    /// Every row that two presets or more have measured.
    pub methods: Vec<MethodRow>,
    /// What makes the comparison less than fair.
    pub cautions: Vec<String>,
    pub verdict: String,
}

/// How every side is measured. It follows from the presets alone, so that captures can then be
/// read and summed up one at a time.
pub struct Terms {
    options: Options,
    tolerance: Nanos,
}

impl Terms {
    pub fn among(files: &[&Entry], options: &Options) -> Self {
        let runs: Vec<&Measurements> =
            files.iter().filter_map(|file| file.measurements()).collect();
        Self {
            tolerance: options.tolerance.unwrap_or_else(|| default_tolerance(&runs)),
            options: Options {
                fps: options.fps.or_else(|| common_rate(files, &runs)),
                ..options.clone()
            },
        }
    }

    /// A capture comes with the frames that stand for it.
    pub fn side(&self, entry: &Entry, selection: Selection) -> Side {
        Side::of(entry, selection, &self.options, self.tolerance)
    }
}

impl Comparison {
    /// Compares each entry with the first.
    pub fn of(entries: &[(&Entry, Selection)], options: &Options, side_bins: usize) -> Self {
        let files: Vec<&Entry> = entries.iter().map(|entry| entry.0).collect();
        let terms = Terms::among(&files, options);
        let sides = entries.iter().map(|&(entry, selection)| terms.side(entry, selection));
        Self::of_sides(&files, sides.collect(), &terms, side_bins)
    }

    /// Compares sides that were made on these terms. Their `files` need no longer hold frames.
    pub fn of_sides(
        files: &[&Entry],
        mut sides: Vec<Side>,
        terms: &Terms,
        side_bins: usize,
    ) -> Self {
        let (tolerance, on_screen) = (terms.tolerance, sides.iter().all(|side| side.on_screen));
        let bins = crate::base::frames::histogram(sides.iter().map(|it| &it.errors[..]), side_bins);
        names::give(&mut sides);
        for side in &mut sides {
            let errors = std::mem::take(&mut side.errors);
            side.histogram = (!errors.is_empty()).then(|| bins.clone().with(errors));
        }
        let figures =
            Figure::all(|quantity| sides.iter().map(|side| side.estimate(quantity)).collect());
        let methods = methods::shared(files, tolerance);
        let (smoothness, answers): (Vec<_>, Vec<Answer>) =
            answer::answers(&sides).into_iter().unzip();
        let said = answers.iter().flat_map(|answer| [&answer.headline, &answer.rest]);
        let said = said.filter(|text| !text.is_empty()).cloned();
        Self {
            verdict: said.chain(MethodRow::summary(&methods)).collect::<Vec<_>>().join(" "),
            smoothness,
            answers,
            on_screen,
            tolerance_us: tolerance as f64 / 1e3,
            host: facts::host(files),
            settings: facts::settings(files),
            cautions: cautions(files, &sides),
            sides,
            figures,
            methods,
        }
    }
}

/// The first run's own tolerance. Games, whose frames include their work, get a millisecond.
fn default_tolerance(runs: &[&Measurements]) -> Nanos {
    let stored = runs.iter().flat_map(|run| &run.pacing).find_map(|row| row.tolerance_us);
    stored.map_or(MILLISECOND, |us| (us * 1e3).round() as Nanos)
}

/// A rate that every run has measured, if possible one that a preset is set to.
fn common_rate(files: &[&Entry], runs: &[&Measurements]) -> Option<Rate> {
    let rates: Vec<Vec<Rate>> = runs.iter().map(|run| run.rates()).collect();
    let set = files.iter().filter_map(|file| Some(file.preset()?.settings.fps));
    let is_shared =
        |&rate: &Rate| rates.iter().all(|run| run.iter().any(|&own| own.is_nearly(rate)));
    set.chain(rates.first()?.clone()).find(is_shared)
}

fn cautions(files: &[&Entry], sides: &[Side]) -> Vec<String> {
    let runs = || files.iter().filter_map(|file| Some((&file.name, file.measurements()?)));
    let stopped = runs().filter(|(_, run)| run.partial);
    let mut cautions: Vec<String> =
        stopped.map(|(name, _)| format!("The run in {name} was stopped before its end.")).collect();
    cautions.extend(runs().filter(|(_, run)| is_disturbed(run)).map(|(name, _)| {
        format!("The run in {name} was disturbed, so its figures may be worse than usual.")
    }));
    let work: Vec<_> = runs().map(|(_, run)| run.work.unwrap_or_default()).collect();
    if work.array_windows().any(|[a, b]| a != b) {
        cautions.push("The runs had different amounts of work in their frames.".to_owned());
    }
    let methods: Vec<_> = sides.iter().filter_map(|side| side.method.as_ref()).collect();
    if methods.array_windows().any(|[a, b]| a != b) {
        cautions.push(
            "The presets use different limiters. To compare only the machines, choose one method for all."
                .to_owned(),
        );
    }
    let presets = sides.iter().filter(|side| side.method.is_some());
    let targets: Vec<_> = presets.filter_map(|side| side.target_ms).collect();
    if targets.array_windows().any(|[a, b]| (a / b - 1.0).abs() > 1e-4) {
        cautions.push("The presets were measured at different frame rates.".to_owned());
    }
    let games = || sides.iter().filter(|side| side.picture.is_some());
    if games().any(|side| side.on_screen) && games().any(|side| !side.on_screen) {
        cautions.push(
            "Only some of the logs have display times, and those are judged by them.".to_owned(),
        );
    }
    let with_frames = |kind| sides.iter().any(|side| side.kind == kind && side.frames > 0);
    if with_frames("preset") && with_frames("capture") {
        let unlike = "A game also draws its frames, and a benchmark only waits. So a difference \
                      between the two may not come from the limiter.";
        cautions.push(unlike.to_owned());
    }
    cautions
}
