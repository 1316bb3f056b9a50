//! The one result of a capture. The terminal, the window, the JSON and `compare` all read it.

use super::analysis::Analysis;
use super::judgement::{Judgement, Verdict};
use super::next_step::NextStep;
use super::trials::Trials;
use crate::game::capture::{Capture, Selection};

#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    /// The selected stream comes first. Then come the same window's frames under other caps.
    pub streams: Vec<Analysis>,
    /// Set where that window ran under several caps.
    pub trials: Option<Trials>,
}

impl Outcome {
    /// The result, or why the selection has no frames.
    pub fn of(capture: &Capture, selection: Selection) -> Result<Self, String> {
        let mut outcome = Self { streams: vec![Analysis::of(capture, selection)?], trials: None };
        let window = |at: usize| Some(capture.streams[at].recorded.as_ref()?.window);
        outcome.add(capture, |other| {
            window(other).is_some() && window(other) == window(selection.stream)
        });
        outcome.trials = Trials::of(capture, &outcome.streams);
        // After a trial, its result is the only advice.
        if let Some(step) = outcome.trials.as_ref().and_then(|it| it.next_step(&outcome.streams)) {
            outcome.streams.iter_mut().for_each(|stream| stream.judgement.advise(step.clone()));
        }
        Ok(outcome)
    }

    /// Adds the capture's other streams, in their order.
    pub fn with_every_stream(mut self, capture: &Capture) -> Self {
        let known: Vec<usize> = self.streams.iter().map(|it| it.selection.stream).collect();
        self.add(capture, |other| !known.contains(&other));
        self.streams[1..].sort_by_key(|stream| stream.number);
        self
    }

    fn add(&mut self, capture: &Capture, is_wanted: impl Fn(usize) -> bool) {
        let selection = self.selected().selection;
        let others =
            (0..capture.streams.len()).filter(|&at| at != selection.stream && is_wanted(at));
        let analyse = |stream| Analysis::of(capture, Selection { stream, ..selection }).ok();
        self.streams.extend(others.filter_map(analyse));
    }

    pub fn selected(&self) -> &Analysis {
        &self.streams[0]
    }

    /// The frames as they will be if the advice is followed: those under a trial's best cap.
    pub fn best(&self) -> &Analysis {
        let best = self.trials.as_ref().and_then(Trials::best).map(|trial| trial.stream);
        self.streams.iter().find(|it| Some(it.selection.stream) == best).unwrap_or(self.selected())
    }

    pub fn next_step(&self) -> &NextStep {
        &self.selected().judgement.next_step
    }

    /// The verdict for `--check`. What the machine did to a recorded game is not held against it.
    pub fn checked(&self, capture: &Capture) -> Judgement {
        let best = self.best();
        match best.judgement.pacing {
            Verdict::Poor => best.of_the_game_alone(capture),
            _ => best.judgement.clone(),
        }
    }
}
