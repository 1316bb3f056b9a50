//! A game's result as a person reads it. A bug report stores this, so its reader sees what its
//! author saw.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capture::Capture;
use super::picture::Picture;
use super::verdict::{Analysis, Outcome, Trials};
use crate::base::Extra;
use crate::base::duration::format_duration;
use crate::library::time::Rate;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GameResult {
    /// The game's name, without its folder.
    pub name: String,
    /// `good`, `poor` or `unknown`. After a trial, it is the pacing under the best cap.
    pub pacing: String,
    /// The chief fault and its cause, or what a trial of caps showed.
    pub headline: String,
    /// What else a player should know.
    pub explanation: String,
    /// Where the frames came from, and their main figures.
    pub figures: String,
    pub next_step: Advice,
    /// The game under each cap, if several took turns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trials: Vec<CapTrial>,
    /// What the log says of the machine, such as its GPU, driver and display.
    pub system: Vec<SystemFact>,
    /// One, or after a trial the frames to compare with and then those under the best cap.
    pub timelines: Vec<NamedPicture>,
    #[serde(flatten)]
    pub extra: Extra,
}

/// The one thing to do next.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Advice {
    pub title: String,
    pub message: String,
    /// The cap that is part of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cap: Option<Rate>,
    /// Whether the game ran well under that cap.
    pub is_proven: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CapTrial {
    /// Null stands for the game's own pace.
    pub cap: Option<Rate>,
    pub is_best: bool,
    pub pacing: String,
    pub frames: u64,
    pub average_fps: Option<f64>,
    /// The mean difference between neighbouring frames.
    pub step_ms: Option<f64>,
    pub p99_ms: f64,
    pub hitches: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SystemFact {
    pub name: String,
    pub value: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct NamedPicture {
    /// Empty for a lone picture.
    pub name: String,
    pub picture: Picture,
}

impl GameResult {
    /// `file_name` stands for the game where the log does not name it.
    pub fn of(capture: &Capture, outcome: &Outcome, file_name: &str) -> Self {
        let (best, step) = (outcome.best(), outcome.next_step());
        let name = match &*best.application {
            _ if capture.simulated => "Simulated frames",
            "" => file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem),
            name => name,
        };
        let message = step.message.strip_prefix(&format!("{}. ", step.title));
        let fact = |(name, value): &(&str, String)| SystemFact {
            name: (*name).to_owned(),
            value: value.clone(),
        };
        let mut result = Self {
            name: name.to_owned(),
            pacing: best.judgement.pacing.to_string(),
            headline: best.judgement.headline.clone(),
            explanation: best.judgement.notes.join(" "),
            figures: figures(capture, best),
            next_step: Advice {
                title: step.title.clone(),
                message: message.unwrap_or(&step.message).to_owned(),
                cap: step.cap,
                is_proven: step.is_proven,
            },
            system: capture.system.iter().map(fact).collect(),
            ..Self::default()
        };
        match &outcome.trials {
            Some(trials) => result.take_trials(capture, outcome, trials),
            None => result.add_timeline(String::new(), capture, best),
        }
        result
    }

    fn take_trials(&mut self, capture: &Capture, outcome: &Outcome, trials: &Trials) {
        let best = outcome.best();
        // Whatever is still wrong under the best cap is said too.
        let rest = if self.pacing == "poor" { &*self.headline } else { "" };
        format!("{} {rest}", trials.reason).trim_end().clone_into(&mut self.explanation);
        self.headline.clone_from(&trials.headline);
        for (at, trial) in trials.all.iter().enumerate() {
            self.trials.push(CapTrial {
                cap: trial.cap,
                is_best: trials.best == Some(at),
                pacing: trial.pacing.to_string(),
                frames: trial.frames,
                average_fps: trial.average_fps,
                step_ms: trial.step_ms,
                p99_ms: trial.p99_ms,
                hitches: trial.hitches as u64,
            });
        }
        let others = trials.all.iter().filter(|trial| trial.stream != best.selection.stream);
        let before = others.min_by_key(|trial| trial.cap.is_some());
        let before = outcome
            .streams
            .iter()
            .find(|it| Some(it.selection.stream) == before.map(|it| it.stream));
        for analysis in before.into_iter().chain([best]) {
            let cap = cap_of(capture, analysis)
                .map_or("no cap".to_owned(), |cap| format!("a cap of {cap}"));
            let figures = analysis.judgement.play.as_ref().unwrap_or(&analysis.figures);
            let rate = figures.average_fps.map(|fps| format!(": {fps:.0} fps")).unwrap_or_default();
            self.add_timeline(format!("With {cap}{rate}"), capture, analysis);
        }
    }

    fn add_timeline(&mut self, name: String, capture: &Capture, analysis: &Analysis) {
        self.timelines
            .extend(analysis.picture(capture).map(|picture| NamedPicture { name, picture }));
    }

    /// A copy that is small enough to store.
    pub fn thinned(&self) -> Self {
        let mut thinned = self.clone();
        thinned.timelines.iter_mut().for_each(|one| one.picture = one.picture.thinned());
        thinned
    }
}

fn cap_of(capture: &Capture, analysis: &Analysis) -> Option<Rate> {
    capture.streams[analysis.selection.stream].recorded.as_ref()?.cap
}

/// The figures of play in a sentence.
fn figures(capture: &Capture, analysis: &Analysis) -> String {
    let figures = analysis.judgement.play.as_ref().unwrap_or(&analysis.figures);
    let source = match () {
        () if capture.simulated => "Simulated",
        () if capture.recording.is_some() => "Recorded",
        () => "Captured",
    };
    let cap = cap_of(capture, analysis).map(|cap| format!(" with a cap of {cap}"));
    let extent = match figures.seconds {
        Some(seconds) => {
            format!("{} frames of play in {}", figures.frames, format_duration(seconds * 1e9))
        }
        None => format!("{} samples", figures.frames),
    };
    let average = figures.average_fps.map(|fps| format!(", {fps:.1} fps on average"));
    let low = figures.low_1_percent.map(|low| format!(", 1% low {:.1} fps", low.percentile_fps));
    let [cap, average, low] = [cap, average, low].map(Option::unwrap_or_default);
    format!("{source}{cap}: {extent}{average}{low}.")
}
