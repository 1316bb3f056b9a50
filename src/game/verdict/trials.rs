//! Which of the caps in one recording was smoothest, and how sure that is.

use serde::Serialize;

use super::analysis::Analysis;
use super::change::{Smoothness, Steadiness};
use super::judgement::Verdict;
use super::lengths::LOWEST_SMOOTH_FPS;
use super::next_step::{NextStep, Step};
use crate::base::frames::{Bar, Evenness, long_frames};
use crate::game::capture::{Capture, Excerpt};
use crate::library::time::Rate;

/// A lead is sure when luck would give it less often than this.
const LUCK: f64 = 0.05;

/// The game's frames under one cap.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Trial {
    /// The place of its stream in the capture.
    #[serde(skip)]
    pub stream: usize,
    #[serde(skip)]
    pub cap: Option<Rate>,
    pub cap_fps: Option<f64>,
    pub frames: u64,
    pub average_fps: Option<f64>,
    pub p99_ms: f64,
    pub stutter_percent: Option<f64>,
    /// The mean difference between neighbouring frames.
    pub step_ms: Option<f64>,
    pub hitches: usize,
    pub pacing: Verdict,
    /// Its turns, and those in which it was rougher than the best cap's turn beside it.
    pub rounds: usize,
    pub rounds_lost: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Trials {
    pub all: Vec<Trial>,
    /// The place of the best in `all`. None where too few had enough frames to compare.
    pub best: Option<usize>,
    /// The best against the game's own pace, or against the next best.
    pub smoothness: Smoothness,
    /// Whether the best won so many rounds that luck is an unlikely cause.
    pub is_sure: bool,
    pub headline: String,
    pub reason: String,
}

/// One cap, with what is needed to choose among them.
struct Candidate {
    trial: Trial,
    steadiness: Option<Steadiness>,
    /// The roughness of each of its turns.
    turns: Vec<Option<f64>>,
    suits_display: bool,
}

/// How uneven the ordinary frames are, as a multiple of the limit. No cap cures a hitch, so where
/// one happens to fall says nothing about a cap.
fn roughness(evenness: Evenness) -> f64 {
    evenness.score.value
}

impl Candidate {
    fn of(analysis: &Analysis, excerpt: &Excerpt<'_>) -> Option<Self> {
        let (recorded, figures) = (excerpt.stream.recorded.as_deref()?, &analysis.figures);
        let inside =
            |place: usize| place.saturating_sub(excerpt.first).min(excerpt.presented.len());
        let edges: Vec<usize> =
            recorded.blocks.iter().copied().chain([usize::MAX]).map(inside).collect();
        let turns = edges.array_windows().map(|&[from, to]| {
            let mut frames = excerpt.presented[from..to].to_vec();
            for hitch in long_frames(&frames, Bar::HITCH).into_iter().rev() {
                frames.drain(hitch.places);
            }
            Evenness::of(&frames)
        });
        let turns: Vec<Option<f64>> = turns.map(|turn| turn.map(roughness)).collect();
        // The hitches are left out here too. They fall into the turns by chance.
        let steadiness = analysis.judgement.steadiness.clone().map(Steadiness::without_hitches);
        let trial = Trial {
            stream: analysis.selection.stream,
            cap: recorded.cap,
            cap_fps: recorded.cap.map(Rate::as_f64),
            frames: figures.frames,
            average_fps: figures.average_fps,
            p99_ms: figures.p99_ms,
            stutter_percent: figures.stutter_percent,
            step_ms: steadiness.as_ref().map(|it| it.evenness.step_ms),
            hitches: analysis.judgement.hitches.count,
            pacing: analysis.judgement.pacing,
            rounds: turns.iter().flatten().count(),
            rounds_lost: 0,
        };
        let highest = excerpt.intent.display.hz.map_or(f64::INFINITY, |hz| hz.as_f64() * 1.01);
        Some(Self { suits_display: figures.average_fps? <= highest, trial, steadiness, turns })
    }

    /// In how many rounds it was rougher than `other`, and how many rounds both ran in.
    fn losses_to(&self, other: &Self) -> (usize, usize) {
        let pairs = self.turns.iter().zip(&other.turns).filter_map(|(own, other)| own.zip(*other));
        (pairs.clone().filter(|(own, other)| own > other).count(), pairs.count())
    }

    fn name(&self) -> String {
        self.trial.cap.map_or("no cap".to_owned(), |cap| format!("a cap of {cap}"))
    }
}

impl Trials {
    /// None unless the window of the first of the `streams` ran under several caps.
    pub fn of(capture: &Capture, streams: &[Analysis]) -> Option<Self> {
        let candidate = |it: &Analysis| Candidate::of(it, &capture.excerpt(it.selection).ok()?);
        let window =
            |it: &Analysis| Some(capture.streams[it.selection.stream].recorded.as_ref()?.window);
        let chosen = window(streams.first()?)?;
        let own = streams.iter().filter(|analysis| window(analysis) == Some(chosen));
        let mut candidates: Vec<Candidate> = own.filter_map(candidate).collect();
        candidates.sort_by_key(|candidate| candidate.trial.stream);
        if candidates.len() < 2 {
            return None;
        }
        let mut trials = Self {
            all: candidates.iter().map(|candidate| candidate.trial.clone()).collect(),
            best: None,
            smoothness: Smoothness::Unknown,
            is_sure: false,
            headline: "The caps cannot be compared yet.".to_owned(),
            reason: "Too few frames ran under them. Record for longer.".to_owned(),
        };
        let judged: Vec<Judged<'_>> = candidates
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((at, it, it.steadiness.as_ref()?)))
            .collect();
        if let Some((best, rival)) = best_and_rival(&judged) {
            for (trial, candidate) in trials.all.iter_mut().zip(&candidates) {
                trial.rounds_lost = candidate.losses_to(best.1).0;
            }
            trials.conclude(best, rival);
        }
        Some(trials)
    }

    pub fn best(&self) -> Option<&Trial> {
        self.all.get(self.best?)
    }

    /// The advice that the trial gives for these streams, if it could compare them.
    pub(super) fn next_step(&self, streams: &[Analysis]) -> Option<NextStep> {
        let best = self.best()?;
        if let Some(cap) = best.cap {
            return Some(NextStep::keep(cap, "It did best in the trial."));
        }
        let own =
            &streams.iter().find(|it| it.selection.stream == best.stream)?.judgement.next_step;
        Some(match own.id {
            Step::Cap => NextStep::new(
                Step::LowerSettings,
                "No cap helped in the trial. Lower the game's settings, and close other programs.",
            ),
            _ => own.clone(),
        })
    }

    fn conclude(&mut self, (place, best, after): Judged<'_>, (_, rival, before): Judged<'_>) {
        let differences = after.differences(before);
        let (won, rounds) = rival.losses_to(best);
        (self.best, self.smoothness) = (Some(place), Smoothness::of(&differences));
        self.is_sure = self.smoothness == Smoothness::Smoother && luck(won, rounds) < LUCK;
        let (name, other) = (best.name(), rival.name());
        let gain = differences.iter().find(|it| it.is_better).map(|it| &it.words);
        self.headline = match (self.smoothness, gain, best.trial.cap) {
            (Smoothness::Smoother, Some(gain), Some(_)) => {
                format!("Smoother with {name} than with {other}: {gain}.")
            }
            (Smoothness::Smoother, Some(gain), None) => {
                format!(
                    "Do not set a cap. The game is smoother without one than with {other}: {gain}."
                )
            }
            (Smoothness::Same, ..) => {
                format!("The game is about as smooth with {name} as with {other}.")
            }
            _ => Smoothness::sentence(&format!("The game with {name}"), &other, &differences),
        };
        let why = if self.smoothness == Smoothness::Smoother {
            sureness(won, rounds)
        } else if best.suits_display && !rival.suits_display {
            format!("Choose {name}, because the display cannot show more frames than its own rate.")
        } else if after.has_a_good_rhythm() && !before.has_a_good_rhythm() {
            format!("Choose {name}, because only its frames come evenly.")
        } else {
            format!("Choose {name}, because it is the fastest of the smoothest choices.")
        };
        let still =
            (best.trial.pacing == Verdict::Poor).then(|| "Even so, the pacing is poor.".to_owned());
        let rate = after.rate_change(before);
        let sentences = [rate, Some(why), still];
        self.reason = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
    }
}

/// A candidate with enough frames, and its place.
type Judged<'a> = (usize, &'a Candidate, &'a Steadiness);

/// The best is the fastest of those that are as smooth as the smoothest. Caps that suit the display
/// come first, and then those with a good rhythm. Its rival is no cap, or else the next smoothest.
fn best_and_rival<'a>(judged: &[Judged<'a>]) -> Option<(Judged<'a>, Judged<'a>)> {
    let smoothest = |among: &mut dyn Iterator<Item = &Judged<'a>>| {
        among.min_by(|a, b| roughness(a.2.evenness).total_cmp(&roughness(b.2.evenness))).copied()
    };
    let class = |it: &Judged<'_>| {
        let is_motion = it.2.evenness.average_fps >= LOWEST_SMOOTH_FPS;
        (is_motion, it.1.suits_display, it.2.has_a_good_rhythm())
    };
    let top = judged.iter().map(class).max()?;
    let mut level: Vec<_> = judged.iter().filter(|it| class(it) == top).collect();
    let leader = smoothest(&mut level.iter().copied())?;
    level.retain(|it| !leader.2.differences(it.2).iter().any(|difference| difference.is_better));
    // A cap that the game never reaches runs as fast as none, and is not worth setting.
    let speed = |it: &Judged<'_>| {
        it.2.evenness.average_fps * if it.1.trial.cap.is_none() { 1.01 } else { 1.0 }
    };
    let best = *level.into_iter().max_by(|a, b| speed(a).total_cmp(&speed(b)))?;
    let others = || judged.iter().filter(|it| it.0 != best.0);
    let rival = others().find(|it| it.1.trial.cap.is_none()).copied();
    Some((best, rival.or_else(|| smoothest(&mut others()))?))
}

/// The chance that a fair coin wins at least this many of the rounds.
fn luck(won: usize, rounds: usize) -> f64 {
    // Logarithms keep the terms finite over a long trial.
    let mut ways = 0.0_f64;
    let chances = (0..=rounds - won).map(|lost| {
        let chance = (ways - rounds as f64 * 2_f64.ln()).exp();
        ways += ((rounds - lost) as f64 / (lost + 1) as f64).ln();
        chance
    });
    chances.sum()
}

fn sureness(won: usize, rounds: usize) -> String {
    match luck(won, rounds) {
        _ if rounds < 2 => {
            "They ran one after the other, so a change of scene could be the cause. \
            Let the caps take turns to be sure."
                .to_owned()
        }
        chance if chance < LUCK => format!(
            "This is sure: it was smoother in {won} of {rounds} rounds. The chance of that by luck is {}.",
            if chance < 0.001 {
                "under 1 in 1,000".to_owned()
            } else {
                format!("1 in {:.0}", 1.0 / chance)
            }
        ),
        _ => format!(
            "This is not sure yet: it was smoother in {won} of {rounds} rounds, which could be \
             luck. Record for longer."
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::luck;

    #[test]
    fn luck_is_the_tail_of_a_fair_coin() {
        for (won, rounds, chance) in
            [(6, 6, 1.0 / 64.0), (5, 6, 7.0 / 64.0), (0, 4, 1.0), (0, 0, 1.0)]
        {
            assert!((luck(won, rounds) - chance).abs() < 1e-12);
        }
        assert!((luck(1_500, 3_000) - 0.5).abs() < 0.01);
    }
}
