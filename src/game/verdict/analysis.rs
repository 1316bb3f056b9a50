//! All that is said about the selected frames of a capture.

use serde::Serialize;

use super::{CaptureSummary, Judgement, LateFrames, Waits};
use crate::base::Extra;
use crate::base::frames::FrameFigures;
use crate::game::capture::{Capture, Format, Intent, Range, Selection, Series};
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
    /// Whose doing a recording's late frames were, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late_frames: Option<LateFrames>,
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
        let mut judgement =
            capture.sampling_notice().map_or_else(|| Judgement::of(excerpt), Judgement::unknown);
        // A recording knows more about its slow frames than the parts of any log can show.
        judgement.slow_frames.take_if(|_| capture.recording.is_some());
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
            judgement,
            start_up_frames: stream
                .recorded
                .as_ref()
                .filter(|_| selection.range == Range::default())
                .map(|it| it.start_up),
            waits: capture.recording.as_ref().and_then(|notes| Waits::of(&excerpt, notes.advised)),
            late_frames: capture.recording.as_ref().and_then(|_| LateFrames::of(&excerpt)),
        })
    }

    /// Every stream, whole, in the capture's order.
    pub fn of_all(capture: &Capture, intent: Intent) -> Vec<Self> {
        let whole = |stream| Selection { stream, intent, ..Selection::default() };
        (0..capture.streams.len())
            .filter_map(|stream| Self::of(capture, whole(stream)).ok())
            .collect()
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
