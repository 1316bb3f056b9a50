//! The parts of a report. All text in them is plain, apart from names between backticks.

use super::plot::{Plot, Shape};
use super::table::Table;
use super::tone::Tone;
use super::value::Value;
use crate::base::finding::Finding;
use crate::base::text::one_line;
use crate::game::picture::Picture;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    pub title: String,
    /// The answer comes first, and the sections of detail last.
    pub sections: Vec<Section>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Section {
    /// It may be empty.
    pub heading: String,
    pub blocks: Vec<Block>,
    /// Whether it is evidence that an output may fold away until the reader asks for it.
    pub is_detail: bool,
    pub anchor: Anchor,
}

/// What a section is about, for a window that puts buttons in it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Anchor {
    #[default]
    None,
    /// The limiter that a run advises.
    Limiter,
    /// How to log a game with MangoHud.
    MangoHud,
    /// A game's headline, the sentences that explain it, and its timeline.
    Answer,
    /// The one thing to do about a game.
    NextStep,
    /// Detail that only a programmer needs.
    Developers,
    /// The list of a game's hitches, which a window ties to the timeline.
    Hitches,
    /// The compared file at this place.
    File(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    Text(Tone, String),
    /// The lines that a preset's author wrote.
    Quote(Vec<String>),
    /// One line to copy into another program. It is never wrapped.
    Paste(String),
    /// Labels with their values.
    Facts(Vec<(String, String)>),
    Figures(Vec<KeyFigure>),
    /// The most serious come first.
    Findings(Vec<Finding>),
    Table(Table),
    Plot(Plot),
}

/// A figure that stands on its own.
#[derive(Debug, Clone, PartialEq)]
pub struct KeyFigure {
    pub name: &'static str,
    pub value: Value,
    pub meaning: &'static str,
}

impl Report {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), sections: Vec::new() }
    }

    /// Adds the section, unless it is empty.
    pub fn add(&mut self, section: Section) {
        self.sections.extend(Some(section).filter(|section| !section.blocks.is_empty()));
    }

    /// The picture whose hitches it lists: the last of the first that are stacked.
    pub fn picture(&self) -> Option<&Picture> {
        self.sections.iter().flat_map(|section| &section.blocks).find_map(|block| match block {
            Block::Plot(Plot { shape: Shape::Game(series), .. }) => Some(&series.last()?.data),
            _ => None,
        })
    }

    /// The sections of the answer, or those of the detail.
    pub fn part(&self, detail: bool) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(move |section| section.is_detail == detail)
    }
}

/// What is empty is left out, so that a builder need not ask.
impl Section {
    pub fn new(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), ..Self::default() }
    }

    pub fn detail(heading: impl Into<String>) -> Self {
        Self { is_detail: true, ..Self::new(heading) }
    }

    pub fn at(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub fn with(mut self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.blocks.extend(blocks);
        self
    }

    pub fn say<T: Into<String>>(self, tone: Tone, texts: impl IntoIterator<Item = T>) -> Self {
        let texts = texts.into_iter().map(Into::into).filter(|text: &String| !text.is_empty());
        self.with(texts.map(|text| Block::Text(tone, text)))
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        self.say(Tone::Plain, [text])
    }

    pub fn aside(self, text: impl Into<String>) -> Self {
        self.say(Tone::Aside, [text])
    }

    pub fn facts<L: Into<String>>(self, facts: impl IntoIterator<Item = (L, String)>) -> Self {
        let facts: Vec<_> = facts.into_iter().map(|(label, value)| (label.into(), value)).collect();
        self.with((!facts.is_empty()).then_some(Block::Facts(facts)))
    }

    pub fn findings(self, findings: &[Finding]) -> Self {
        let mut findings = findings.to_vec();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity()));
        self.with((!findings.is_empty()).then_some(Block::Findings(findings)))
    }

    /// The table, and under it the meaning of any mark in it.
    pub fn table(self, table: Table) -> Self {
        let footnote = table.footnote();
        self.with((!table.rows.is_empty()).then_some(Block::Table(table)))
            .say(Tone::Aside, footnote)
    }

    pub fn plot(self, plot: Plot) -> Self {
        self.with((!plot.is_empty()).then_some(Block::Plot(plot)))
    }

    /// Small print about what the section already holds. An empty section stays empty.
    pub fn explained(self, text: impl Into<String>) -> Self {
        if self.blocks.is_empty() { self } else { self.aside(text) }
    }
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
