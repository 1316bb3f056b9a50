//! A table in a terminal. It never splits a word or a number: text wraps between words, and columns
//! that still do not fit go into a second table below.

use std::fmt::Write as _;

use textwrap::core::display_width;
use textwrap::{Options, WordSeparator, WordSplitter};

use super::emphasis::style;
use crate::base::text::one_line;
use crate::report::{Table, Tone};

const GAP: usize = 2;

/// Text is not squeezed into fewer columns than this, which would be hard to read.
const NARROWEST_TEXT: usize = 16;

/// No word or number is longer than this. What is longer is broken, so that it fits.
const LONGEST_WORD: usize = 32;

/// Wraps at spaces, and inside only what is longer than a line.
pub fn wrapping<'a>(width: usize) -> Options<'a> {
    Options::new(width)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
}

struct TextColumn {
    /// The name, then a cell for each row.
    cells: Vec<(String, Tone)>,
    right: bool,
    widest: usize,
    narrowest: usize,
}

impl TextColumn {
    fn of(table: &Table, at: usize) -> Self {
        let (column, rows) = (&table.columns[at], table.rows.iter());
        let body = rows.map(|row| (row.cells[at].to_string(), row.cells[at].tone));
        let cells: Vec<_> =
            [(one_line(&column.name), Tone::Plain)].into_iter().chain(body).collect();
        let texts = || cells.iter().map(|cell| cell.0.as_str());
        let widest = texts().map(display_width).max().unwrap_or(0);
        let word = texts().flat_map(|text| text.split(' ')).map(display_width).max().unwrap_or(0);
        let least = if column.holds_figures {
            texts().skip(1).map(display_width).max().unwrap_or(0)
        } else {
            widest.min(NARROWEST_TEXT)
        };
        Self {
            right: column.holds_figures,
            widest,
            narrowest: least.max(word.min(LONGEST_WORD)),
            cells,
        }
    }
}

pub fn draw(table: &Table, width: usize) -> String {
    let columns: Vec<_> = (0..table.columns.len()).map(|at| TextColumn::of(table, at)).collect();
    let Some((first, others)) = columns.split_first() else { return String::new() };
    let mut groups = vec![vec![first]];
    for column in others {
        let used =
            |group: &[&TextColumn]| group.iter().map(|one| one.narrowest + GAP).sum::<usize>();
        match groups.last_mut() {
            Some(group) if group.len() == 1 || used(group) + used(&[column]) <= width => {
                group.push(column);
            }
            _ => groups.push(vec![first, column]),
        }
    }
    groups.iter().map(|group| draw_group(group, width)).collect::<Vec<_>>().join("\n")
}

fn draw_group(columns: &[&TextColumn], width: usize) -> String {
    let mut widths: Vec<usize> = columns.iter().map(|column| column.widest).collect();
    for (width_now, column) in widths.iter_mut().zip(columns) {
        *width_now = (*width_now).min(width).max(column.narrowest);
    }
    while widths.iter().sum::<usize>() + GAP * columns.len() > width {
        let slack = |at: &usize| widths[*at] - columns[*at].narrowest;
        match (0..columns.len()).max_by_key(slack).filter(|at| slack(at) > 0) {
            Some(loosest) => widths[loosest] -= 1,
            None => break,
        }
    }
    let mut text = String::new();
    for row in 0..columns[0].cells.len() {
        let cells = columns.iter().zip(&widths);
        let wrapped: Vec<_> = cells
            .map(|(column, &width)| textwrap::wrap(&column.cells[row].0, wrapping(width)))
            .collect();
        for depth in 0..wrapped.iter().map(Vec::len).max().unwrap_or(0) {
            let mut line = String::new();
            for ((lines, column), width) in wrapped.iter().zip(columns).zip(&widths) {
                let part = lines.get(depth).map_or("", |part| part);
                let room = " ".repeat(width.saturating_sub(display_width(part)));
                let (before, after) = if column.right { (&*room, "") } else { ("", &*room) };
                let style = style(column.cells[row].1);
                let _ = write!(line, "{:GAP$}{before}{style}{part}{style:#}{after}", "");
            }
            text.extend([line.trim_end(), "\n"]);
        }
    }
    text
}
