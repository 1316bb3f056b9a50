//! Reports for a person to read. One outline serves both Markdown and HTML.

mod html;
mod markdown;
mod outline;
mod plots;
mod tables;

use super::{Export, Group, Target};

pub const MARKDOWN: Target = Target {
    id: "markdown",
    title: "Markdown",
    group: Group::Report,
    file_name: "tickscope-report.md",
    place: "Paste it into an issue or a forum post.",
    render: |_, preset| {
        let text = markdown::render(&outline::of(preset));
        Ok(Export { text, ..Export::default() })
    },
};

pub const HTML: Target = Target {
    id: "html",
    title: "HTML report",
    group: Group::Report,
    file_name: "tickscope-report.html",
    place: "Open it in a browser. It is one file, with no script, and needs no network.",
    render: |_, preset| {
        Ok(Export { text: html::render(&outline::of(preset)), ..Export::default() })
    },
};
