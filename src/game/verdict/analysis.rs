//! All that is said about the selected frames of a capture.

use serde::Serialize;

use super::judgement::{Judgement, Verdict};
use super::summary::CaptureSummary;
use super::wait_words::waits_of;
use super::waits::Waits;
use crate::base::Extra;
use crate::base::finding::Kind;
use crate::base::frames::FrameFigures;
use crate::game::capture::{Capture, Format, Range, Selection, Series};
use crate::game::causes::Cause;
use crate::library::time::{Nanos, Rate};

/// One entry of `streams` in `analyze --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Analysis {
    #[serde(skip)]
    pub selection: Selection,
    /// The stream's place in the capture, counted from 1.
    pub number: usize,
    pub application: String,
    pub process_id: Option<u64>,
    pub swap_chain: Option<String>,
    pub label: String,
    /// Which intervals `figures` are of.
    pub series: &'static str,
    #[serde(flatten)]
    pub figures: FrameFigures,
    /// Frames that never reached the screen, where the log says.
    pub dropped: Option<usize>,
    pub dropped_percent: Option<f64>,
    /// The figures of the displayed intervals, where the log has them.
    pub displayed: Option<FrameFigures>,
    #[serde(flatten)]
    pub judgement: Judgement,
    /// The first frames of a recording, which were loading and are left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_up_frames: Option<usize>,
    /// How the game waits, where Tickscope recorded it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waits: Option<Waits>,
    /// Another tool's hitches, counted by whether the CPU or the GPU held them.
    pub slow_frames: Option<serde_json::Value>,
    /// A recording's hitches, counted by whose doing they were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late_frames: Option<serde_json::Value>,
}

impl Analysis {
    /// The figures and findings, or why the selection has no frames.
    pub fn of(capture: &Capture, selection: Selection) -> Result<Self, String> {
        let excerpt = capture.excerpt(selection)?;
        let figures = |frames: &[Nanos]| {
            let figures = FrameFigures::of(frames)?;
            let Some(sampling) = capture.sampling else { return Some(figures) };
            let own = figures.average_fps.filter(|_| capture.format != Format::Afterburner);
            Some(figures.sampled(sampling.average_fps.or(own)))
        };
        let displayed = figures(excerpt.displayed);
        let chosen = match selection.series {
            Series::Presented => figures(excerpt.presented),
            Series::Displayed => displayed.clone(),
        };
        let chosen = chosen.ok_or("there are no frames")?;
        let waits = capture.recording.as_ref().and_then(|notes| waits_of(&excerpt, notes.advised));
        let judgement = match capture.sampling_notice() {
            Some([why, remedy]) => Judgement::unknown([&why, &remedy]),
            None => Judgement::of(excerpt, waits.as_ref()),
        };
        let is_recording = capture.recording.is_some();
        let stream = excerpt.stream;
        let percent = |count: usize| count as f64 * 100.0 / excerpt.presented.len().max(1) as f64;
        Ok(Self {
            selection,
            number: selection.stream + 1,
            application: stream.application.clone(),
            process_id: stream.process_id,
            swap_chain: stream.swap_chain.clone(),
            label: stream.label(),
            series: selection.series.id(),
            dropped: excerpt.dropped,
            dropped_percent: excerpt.dropped.map(percent),
            displayed,
            figures: chosen,
            slow_frames: judgement.hitches.by_side().filter(|_| !is_recording),
            late_frames: judgement.hitches.by_owner().filter(|_| is_recording),
            judgement,
            start_up_frames: stream
                .recorded
                .as_ref()
                .filter(|_| selection.range == Range::default())
                .map(|it| it.start_up),
            waits,
        })
    }

    /// The verdict without what the machine did, which only a recording knows.
    pub fn of_the_game_alone(&self, capture: &Capture) -> Judgement {
        let Some(excerpt) =
            capture.excerpt(self.selection).ok().filter(|_| capture.recording.is_some())
        else {
            return self.judgement.clone();
        };
        let own = Judgement::without_the_machine(excerpt, self.waits.as_ref());
        let is_disturbed = own.steadiness.as_ref().is_some_and(|it| it.is_disturbed);
        let is_hitch =
            matches!(own.chief, Some(Kind::Hitches | Kind::Freeze | Kind::PeriodicStutter));
        let is_proven =
            is_hitch && own.hitches.causes().first().is_some_and(|it| it.0 != Cause::Gpu);
        if own.pacing != Verdict::Poor || !is_disturbed || is_proven {
            return own;
        }
        let why = "The machine was too busy to tell whether the game's own pacing is poor.";
        Judgement {
            steadiness: own.steadiness,
            ..Judgement::unknown([why, "Run it again when the machine is quiet."])
        }
    }

    /// The few figures that go into a preset. Samples would pass for frames there, so a sampled
    /// log has none.
    pub fn summary(&self, capture: &Capture) -> Result<CaptureSummary, String> {
        let average_fps = self.figures.average_fps.filter(|_| capture.sampling.is_none());
        let range = Some(self.selection.range).filter(|range| *range != Range::default());
        let stream = &capture.streams[self.selection.stream];
        let cap = stream.recorded.as_ref().and_then(|recorded| recorded.cap);
        let name = stream.name();
        Ok(CaptureSummary {
            application: if capture.simulated { "Simulated frames" } else { name }.to_owned(),
            format: capture.format.id().to_owned(),
            frames: self.figures.frames,
            average_fps: average_fps.ok_or("a sampled log has no summary to put in a preset")?,
            median_ms: self.figures.median_ms,
            p99_ms: self.figures.p99_ms,
            max_ms: self.figures.max_ms,
            findings: self.judgement.findings.clone(),
            series: Some(self.series.to_owned()),
            pacing: Some(self.judgement.pacing.to_string()),
            range: range.map(|range| range.to_string()),
            cap_fps: cap.map(Rate::as_f64),
            waits: serde_json::json!(self.waits).as_object().cloned(),
            extra: Extra::new(),
        })
    }
}
