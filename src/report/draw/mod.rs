//! A report as text. The window draws it too, in `gui::report`.

mod csv;
mod html;
mod markdown;
mod svg;
mod terminal;
mod text_plots;
mod text_table;

pub use self::csv::csv;
pub use html::html;
pub use markdown::{markdown, markdown_brief};
pub use terminal::{terminal, terminal_brief};

use crate::base::finding::{Finding, Severity};

/// A finding's title after its severity, which text cannot show by colour alone.
fn finding_heading(finding: &Finding) -> String {
    let severity = match finding.severity() {
        Severity::Note => "Note",
        Severity::Warning => "Warning",
        Severity::Problem => "Problem",
    };
    format!("{severity}: {}", finding.title)
}
