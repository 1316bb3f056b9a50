//! A preset's report, as Markdown and as HTML.

use super::{Export, Group, Target};
use crate::preset::file::{Preset, REPORT_MARK};
use crate::report::preset::{Reader, report};
use crate::report::{Report, Section, draw, reply};

/// The title and the last line tell a reader what the text is. The mark tells the preset parser.
fn drawn(preset: &Preset, draw: fn(&Report) -> String) -> Export {
    let mut report = report(preset, Reader::default());
    report.title.insert_str(0, "Frame pacing report: ");
    report.add(Section::default().aside("Tickscope wrote this summary of a preset."));
    let text = draw(&report).replacen('\n', &format!("\n{REPORT_MARK}\n"), 1);
    Export { text, ..Export::default() }
}

pub const MARKDOWN: Target = Target {
    id: "markdown",
    title: "Markdown",
    group: Group::Report,
    file_name: "tickscope-report.md",
    place: "Paste it into an issue or a forum post.",
    render: |_, preset| Ok(drawn(preset, draw::markdown)),
};

pub const HTML: Target = Target {
    id: "html",
    title: "HTML report",
    group: Group::Report,
    file_name: "tickscope-report.html",
    place: "Open it in a browser. It is one file, with no script, and needs no network.",
    render: |_, preset| Ok(drawn(preset, draw::html)),
};

pub const REPLY: Target = Target {
    id: "reply",
    title: "Reply to the reporter",
    group: Group::Report,
    file_name: "tickscope-reply.md",
    place: "Paste it into the thread in which this preset was sent.",
    render: |_, preset| {
        Ok(Export { text: draw::markdown_brief(&reply::report(preset)), ..Export::default() })
    },
};
