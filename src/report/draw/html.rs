//! A report as one page of HTML. The template escapes all text.

use askama::Template;

use super::emphasis::finding_heading;
use super::svg;
use crate::report::{Anchor, Block, Report, Tone, Value, spans};

#[derive(Template)]
#[template(path = "report.html")]
struct HtmlPage<'a> {
    report: &'a Report,
}

pub fn html(report: &Report) -> String {
    HtmlPage { report }.render().expect("numbers and text always print") + "\n"
}

/// The class by which the page's style colours a tone.
fn class(tone: impl std::borrow::Borrow<Tone>) -> &'static str {
    match tone.borrow() {
        Tone::Plain => "plain",
        Tone::Aside => "aside",
        Tone::Good => "good",
        Tone::Caution => "caution",
        Tone::Bad => "bad",
    }
}

fn finding_class(finding: &crate::base::finding::Finding) -> &'static str {
    class(Tone::from(finding.severity()))
}
