//! All that is said about the selected frames of a capture.

use serde::Serialize;

use super::{CaptureSummary, FEWEST_FRAMES, diagnose};
use crate::advice::Finding;
use crate::capture::{Capture, Format, Range, Selection, Series};
use crate::frames::FrameFigures;
use crate::measure::Extra;
use crate::time::Nanos;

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
    pub findings: Vec<Finding>,
    pub verdict: String,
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
        let findings = if capture.sampling.is_some() { Vec::new() } else { diagnose(&excerpt) };
        let displayed = figures(excerpt.displayed);
        let chosen = match selection.series {
            Series::Presented => figures(excerpt.presented),
            Series::Displayed => displayed.clone(),
        };
        let chosen = chosen.ok_or("there are no frames")?;
        let verdict = capture
            .sampling_notice()
            .unwrap_or_else(|| verdict(selection.series, &chosen, displayed.as_ref(), &findings));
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
            verdict,
            figures: chosen,
            findings,
        })
    }

    /// The few figures that go into a preset. Samples would pass for frames there, so a sampled
    /// log has none.
    pub fn summary(&self, capture: &Capture) -> Result<CaptureSummary, String> {
        let average_fps = self.figures.average_fps.filter(|_| capture.sampling.is_none());
        let mut extra = Extra::new();
        extra.insert("series".to_owned(), self.series.into());
        if self.selection.range != Range::default() {
            extra.insert("range".to_owned(), self.selection.range.to_string().into());
        }
        let name = capture.streams[self.selection.stream].name();
        Ok(CaptureSummary {
            application: if capture.simulated { "Simulated frames" } else { name }.to_owned(),
            format: capture.format.id().to_owned(),
            frames: self.figures.frames,
            average_fps: average_fps.ok_or("a sampled log has no summary to put in a preset")?,
            median_ms: self.figures.median_ms,
            p99_ms: self.figures.p99_ms,
            max_ms: self.figures.max_ms,
            findings: self.findings.clone(),
            extra,
        })
    }
}

fn verdict(
    series: Series,
    figures: &FrameFigures,
    displayed: Option<&FrameFigures>,
    findings: &[Finding],
) -> String {
    let ids: Vec<&str> = findings.iter().map(|finding| finding.id.as_str()).collect();
    match figures.stutter_frames.unwrap_or(0) {
        _ if !ids.is_empty() => format!("Found: {}.", ids.join(", ")),
        _ if figures.frames < FEWEST_FRAMES as u64 => {
            "Too few frames to diagnose. Record for ten seconds or more.".to_owned()
        }
        0 => match displayed.and_then(|shown| Some((shown.stutter_frames?, shown.frames))) {
            Some((count @ 1.., frames)) => format!(
                "The game handed its frames over without stutter, but {count} of {frames} stuttered \
                 on the screen. Look at the displayed intervals."
            ),
            _ => "No stutter, and no sign of a faulty limiter or timer.".to_owned(),
        },
        count if series == Series::Displayed => format!(
            "{count} of {} frames stuttered on the screen. Causes are sought in the presented \
             intervals, which show none.",
            figures.frames
        ),
        count => format!(
            "{count} of {} frames stuttered, in no pattern that points to a limiter or a timer. \
             A capture cannot tell loading, shader compilation and other programs apart.",
            figures.frames
        ),
    }
}
