//! What a report says, before it is given a markup. All text in it is plain.

use super::plots::{self, Figure};
use super::tables::{self, Table};
use crate::advice::{Finding, Recommendation, SCOPE, rank};
use crate::benchmark::ranked_tolerance;
use crate::measure::{Measurements, condition_name, standings};
use crate::preset::Preset;
use crate::text::one_line;

pub struct Outline {
    pub title: String,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Heading(String),
    Paragraph(String),
    Caution(String),
    /// The author's own lines.
    Quote(Vec<String>),
    /// Each point is a lead and the text after it.
    Points(Vec<(String, String)>),
    Table(Table),
    /// Left out of Markdown.
    Figure(Figure),
}

/// A stretch of text, and whether backticks marked it as an id.
pub struct Span {
    pub text: String,
    pub is_id: bool,
}

/// Text on one line, split at ids such as `` `hybrid` ``. Other backticks stay as they are.
pub fn spans(text: &str) -> Vec<Span> {
    let text = one_line(text);
    let parts: Vec<_> = text.split('`').collect();
    let plain = |part: &&str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_ .=".contains(c))
    };
    let apart = parts.iter().skip(1).rev().skip(1).all(|part| !part.is_empty());
    if parts.len() % 2 == 0 || !apart || !parts.iter().skip(1).step_by(2).all(plain) {
        return vec![Span { text, is_id: false }];
    }
    let span = |(at, part): (usize, &&str)| Span { text: (*part).to_owned(), is_id: at % 2 == 1 };
    parts.iter().enumerate().map(span).collect()
}

pub fn of(preset: &Preset) -> Outline {
    let run = preset.measurements.as_ref();
    let mut blocks = vec![Block::Paragraph(provenance(preset))];
    if run.is_some_and(|run| run.partial) {
        let caution = "Partial run: it was stopped before its end, so methods may be missing and \
                       figures rest on fewer frames.";
        blocks.push(Block::Caution(caution.to_owned()));
    }
    if !preset.notes.trim().is_empty() {
        blocks.push(Block::Quote(preset.notes.trim().lines().map(one_line).collect()));
    }
    for advice in &preset.recommendations {
        recommendation(advice, &mut blocks);
    }
    if !preset.findings.is_empty() {
        blocks.push(Block::Heading("Findings".to_owned()));
        blocks.push(Block::Points(preset.findings.iter().map(|f| finding("", f)).collect()));
    }
    captures(preset, &mut blocks);
    if let Some(run) = run {
        pacing(preset, run, &mut blocks);
        timers(run, &mut blocks);
    }
    section("Settings", tables::settings(&preset.settings), &mut blocks);
    section("Machine", tables::machine(preset), &mut blocks);
    let title = match one_line(&preset.name).trim() {
        "" => "Frame pacing report".to_owned(),
        name => format!("Frame pacing report: {name}"),
    };
    Outline { title, blocks }
}

/// A table under its heading, unless it is empty.
fn section(heading: &str, table: Table, blocks: &mut Vec<Block>) {
    if !table.rows.is_empty() {
        blocks.extend([Block::Heading(heading.to_owned()), Block::Table(table)]);
    }
}

fn provenance(preset: &Preset) -> String {
    let Some(run) = &preset.measurements else {
        return "This Tickscope preset holds no benchmark of a machine.".to_owned();
    };
    let part =
        |lead: &str, text: Option<String>| text.map_or(String::new(), |t| format!("{lead}{t}"));
    format!(
        "Measured by Tickscope{}{}{}. {SCOPE}",
        part(" ", run.tickscope_version.clone()),
        part(" on ", preset.host.as_ref().map(crate::measure::Host::headline)),
        part(", at ", run.recorded.clone()),
    )
}

fn recommendation(advice: &Recommendation, blocks: &mut Vec<Block>) {
    let lead = if advice.nearest_only { "Nearest" } else { "Recommended" };
    let (fps, method) = (advice.target_fps, &advice.method);
    blocks.push(Block::Heading(format!("{lead} at {fps} fps: `{method}`")));
    if !advice.reason.is_empty() {
        blocks.push(Block::Paragraph(advice.reason.clone()));
    }
    if advice.provisional {
        let caution =
            "Provisional: this run leaves the pick open, and a longer one would settle it.";
        blocks.push(Block::Caution(caution.to_owned()));
    }
    let points = advice.rows().into_iter().map(|(lead, text)| (lead.to_owned(), text));
    let points: Vec<_> = points.collect();
    if !points.is_empty() {
        blocks.push(Block::Points(points));
    }
}

fn finding(about: &str, finding: &Finding) -> (String, String) {
    let next = if finding.advice.is_empty() { "" } else { " Next: " };
    (format!("{about}{}", finding.id), format!("{}{next}{}", finding.message, finding.advice))
}

fn captures(preset: &Preset, blocks: &mut Vec<Block>) {
    section("Captures of the game", tables::captures(&preset.captures), blocks);
    let findings = preset.captures.iter().flat_map(|capture| {
        capture.findings.iter().map(|found| finding(&format!("{}, ", capture.application), found))
    });
    let findings: Vec<_> = findings.collect();
    if !findings.is_empty() {
        blocks.push(Block::Points(findings));
    }
}

fn pacing(preset: &Preset, run: &Measurements, blocks: &mut Vec<Block>) {
    let tolerance = ranked_tolerance(preset);
    for rate in run.rates() {
        let advice = preset.recommendations.iter().find(|advice| advice.target_fps == rate);
        let ranked = standings(run, rate, tolerance);
        for load in run.loads(rate) {
            let rows = ranked.iter().filter_map(|standing| {
                let cell = standing.cells.iter().find(|cell| cell.row.load_threads == load)?;
                Some((cell.row, rank(standing, advice).word()))
            });
            let rows: Vec<_> = rows.collect();
            blocks.push(Block::Heading(format!("Pacing at {rate} fps, {}", condition_name(load))));
            blocks.push(Block::Table(tables::pacing(&rows, tolerance)));
            let rows = rows.iter().map(|(row, _)| *row);
            blocks.extend(plots::histograms(rows, tolerance).map(Block::Figure));
        }
    }
    if !run.pacing.is_empty() {
        blocks.push(Block::Paragraph(tables::pacing_key(run, tolerance)));
    }
    if !run.unavailable.is_empty() {
        let skipped =
            run.unavailable.iter().map(|skip| format!("`{}` ({})", skip.method, skip.reason));
        blocks.push(Block::Paragraph(format!(
            "Not run: {}.",
            skipped.collect::<Vec<_>>().join(", ")
        )));
    }
    section("Highest rates held", tables::highest_rates(run), blocks);
    section("The window's own frames, GPU included", tables::window(run), blocks);
}

fn timers(run: &Measurements, blocks: &mut Vec<Block>) {
    section("Sleep error", tables::sleeps(run), blocks);
    blocks.extend(plots::sleep_curves(run).map(Block::Figure));
    section("Clocks", tables::clocks(run), blocks);
}
