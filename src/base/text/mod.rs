//! Text from outside: decoding it, showing it safely, and guessing what a misspelling meant.

pub mod decode;
mod file_name;

use std::str::FromStr;

pub use file_name::file_stem;

use crate::library::ids::UnknownId;

/// Reads an id that a person wrote. A misspelt one is answered with the nearest.
pub fn parse_id<T: FromStr<Err = UnknownId>>(id: &str) -> Result<T, String> {
    id.parse().map_err(|error: UnknownId| unknown(error.kind, id, error.known))
}

/// The candidate that `name` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing costs the product of the lengths, and nothing this long is a misspelling.
    if name.len() > 100 {
        return None;
    }
    let name = name.to_lowercase();
    // The first measure misses two swapped letters in a very short word.
    let likeness = |other: &str| {
        let is_one_slip = name.len() > 2 && strsim::osa_distance(&name, other) == 1;
        strsim::jaro_winkler(&name, other).max(if is_one_slip { 0.95 } else { 0.0 })
    };
    candidates
        .into_iter()
        .map(|candidate| (likeness(&candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// The message for a `name` that is not among the `known` ones of its `kind`.
pub fn unknown(kind: &str, name: &str, known: &[&str]) -> String {
    let hint = nearest(name, known.iter().copied()).map(|near| format!("did you mean `{near}`? "));
    format!(
        "unknown {kind} `{}`; {}Known: {}",
        one_line(name),
        hint.unwrap_or_default(),
        known.join(", ")
    )
}

/// Text on one line, with nothing left in it that a terminal or a text layout would obey.
pub fn one_line(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|c| match c {
            '\n' | '\r' | '\t' | '\u{85}' | '\u{2028}' | '\u{2029}' => ' ',
            _ if steers(c) => char::REPLACEMENT_CHARACTER,
            _ => c,
        })
        .collect()
}

const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// Text that no spreadsheet takes for a formula, also where semicolons part the cells.
pub fn spreadsheet_cell(text: &str) -> String {
    let text = one_line(text).replace(';', ",");
    if text.trim_start().starts_with(FORMULA_STARTS) { format!("'{text}") } else { text }
}

/// The name in a cell that [`spreadsheet_cell`] wrote.
pub fn from_cell(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|name| name.trim_start().starts_with(FORMULA_STARTS))
        .unwrap_or(cell)
}

/// An error's message and those of its causes, outermost first.
#[cfg(feature = "gui")]
pub fn with_causes(error: impl Into<anyhow::Error>) -> String {
    format!("{:#}", error.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelling_finds_its_word_and_nonsense_finds_none() {
        let known = ["spin", "spin-sleep", "adaptive"];
        assert_eq!(nearest("spinsleep", known), Some("spin-sleep"));
        assert_eq!(nearest("Adaptve", known), Some("adaptive"));
        assert_eq!(nearest("qqq", known), None);
    }

    #[test]
    fn escapes_and_line_breaks_are_disarmed() {
        assert_eq!(one_line("a\x1b[2J\nb\u{202e}é"), "a\u{fffd}[2J b\u{fffd}é");
    }
}
