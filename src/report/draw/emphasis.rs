//! How text shows that something matters.

use anstyle::{AnsiColor, Style};

use crate::base::finding::{Finding, Severity};
use crate::report::Tone;

/// A finding's title after its severity, which text cannot show by colour alone.
pub fn finding_heading(finding: &Finding) -> String {
    let severity = match finding.severity() {
        Severity::Note => "Note",
        Severity::Warning => "Warning",
        Severity::Problem => "Problem",
    };
    format!("{severity}: {}", finding.title)
}

pub fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain | Tone::Aside => Style::new(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Caution => AnsiColor::Yellow.on_default(),
        Tone::Bad => AnsiColor::Red.on_default(),
    }
}
