//! A report for a terminal. Text from a file is disarmed on its way through.

use std::fmt::Write as _;

use anstyle::Style;

use super::emphasis::{finding_heading, style};
use super::{text_plots, text_table};
use crate::base::finding::{Finding, Severity};
use crate::base::text::one_line;
use crate::report::{Block, Report, Section, Shape, Tone};

const BOLD: Style = Style::new().bold();

/// The answer fits on a screen of this many lines.
const MOST_BRIEF_LINES: usize = 40;

/// How much is said, from most to least.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Length {
    Whole,
    /// Notes have only their titles, and an author's lines are cut short.
    ShortNotes,
    NoSmallPrint,
    /// Findings have their titles and their next steps.
    NoEvidence,
    OnlyTitles,
}

/// The whole report, in lines of at most `width` columns.
pub fn terminal(report: &Report, width: usize) -> String {
    Screen::draw(report, report.sections.iter(), width, Length::Whole)
}

/// The answer without its detail, as wordy as fits in 40 lines. `more` says how to get the rest.
pub fn terminal_brief(report: &Report, width: usize, more: &str) -> String {
    let mut text = String::new();
    for length in [Length::ShortNotes, Length::NoSmallPrint, Length::NoEvidence, Length::OnlyTitles]
    {
        text = Screen::draw(report, report.part(false), width, length) + more + "\n";
        if text.lines().count() <= MOST_BRIEF_LINES {
            break;
        }
    }
    text
}

struct Screen {
    text: String,
    width: usize,
    length: Length,
}

impl Screen {
    fn draw<'a>(
        report: &Report,
        sections: impl Iterator<Item = &'a Section>,
        width: usize,
        length: Length,
    ) -> String {
        let mut screen = Self { text: String::new(), width, length };
        screen.wrapped(BOLD, ["", ""], &report.title);
        for section in sections {
            if !section.heading.is_empty() {
                screen.text.push_str(if screen.text.is_empty() { "" } else { "\n" });
                screen.wrapped(BOLD, ["", ""], &section.heading);
            }
            section.blocks.iter().for_each(|block| screen.block(block));
        }
        screen.text
    }

    fn block(&mut self, block: &Block) {
        match block {
            Block::Text(Tone::Aside, _) if self.length >= Length::NoSmallPrint => {}
            Block::Text(tone, text) => self.wrapped(style(*tone), ["  ", "  "], text),
            Block::Quote(lines) if self.length == Length::Whole => {
                for line in lines {
                    self.wrapped(Style::new(), ["  > ", "  > "], line);
                }
            }
            Block::Quote(lines) => {
                let all = lines.join(" ");
                let mut start: String = all.chars().take(2 * self.width - 24).collect();
                start.push_str(if start.len() < all.len() { "…" } else { "" });
                self.wrapped(Style::new(), ["  > ", "  > "], &start);
            }
            Block::Paste(line) => _ = writeln!(self.text, "{BOLD}{}{BOLD:#}", one_line(line)),
            Block::Facts(facts) => self.facts(facts),
            Block::Figures(figures) => {
                let facts = figures.iter().map(|figure| {
                    let value = figure.value.to_string();
                    (figure.name.to_owned(), format!("{value:>11}  {}", figure.meaning))
                });
                self.facts(&facts.collect::<Vec<_>>());
            }
            Block::Findings(findings) => findings.iter().for_each(|finding| self.finding(finding)),
            Block::Table(table) => self.text.push_str(&text_table::draw(table, self.width)),
            Block::Plot(plot) => {
                if let Some(lines) = text_plots::draw(&plot.shape, self.width) {
                    // A game's timeline says what it is under its axis.
                    if !matches!(plot.shape, Shape::Game(_)) {
                        self.wrapped(BOLD, ["  ", "  "], &plot.title);
                    }
                    self.text.push_str(&lines);
                }
            }
        }
    }

    fn facts(&mut self, facts: &[(String, String)]) {
        let widths = facts.iter().map(|(label, _)| label.chars().count());
        let widest = widths.max().unwrap_or(0).min(self.width * 3 / 8);
        for (label, value) in facts {
            let lead = format!("  {:widest$}  ", one_line(label));
            self.wrapped(Style::new(), [&lead, &" ".repeat(widest + 4)], value);
        }
    }

    fn finding(&mut self, finding: &Finding) {
        self.wrapped(style(finding.severity().into()), ["  ", "    "], &finding_heading(finding));
        let is_short_note =
            finding.severity() == Severity::Note && self.length >= Length::ShortNotes;
        if is_short_note || self.length == Length::OnlyTitles {
            return;
        }
        if self.length < Length::NoEvidence {
            self.wrapped(Style::new(), ["    ", "    "], &finding.message);
        }
        self.wrapped(Style::new(), ["    What to do: ", "    "], &finding.advice);
    }

    /// Empty text makes no line.
    fn wrapped(&mut self, style: Style, [first, rest]: [&str; 2], text: &str) {
        let text = one_line(text);
        let options =
            text_table::wrapping(self.width).initial_indent(first).subsequent_indent(rest);
        for line in textwrap::wrap(&text, options).iter().filter(|_| !text.is_empty()) {
            let _ = writeln!(self.text, "{style}{line}{style:#}");
        }
    }
}
