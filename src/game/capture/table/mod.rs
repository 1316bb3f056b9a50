//! Reading any capture that is a table: finding its header, then feeding its rows to its reader.

mod skipped;

use std::io::Read;

use csv::{ByteRecord, ReaderBuilder, Terminator};

use self::skipped::Skipped;
use super::error::Skip;
use super::formats::{self, Reader};
use super::header::{Header, Row};
use super::limits::{self, MAX_LINE, MAX_ROWS, MAX_STREAMS};
use super::{Capture, ColumnChoice, Problem};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is among this many first lines that hold anything.
const HEADER_LINES: usize = 100;
const NO_CAPTURE: &str = "no frame times found. This is not a log from PresentMon, OCAT, \
    FrameView, CapFrameX, MangoHud, FRAPS or Afterburner, and no column is clearly frame times. If \
    one column does hold them, name it with --column, and give its unit with --unit";
const ENDLESS_ROW: &str =
    "no row ends within 1 MiB of here; this is not a table, or a quote is never closed";

/// Where the rows are, and what reads them.
struct Layout {
    separator: u8,
    /// The lines before the first row.
    top_lines: u64,
    header: Header,
    reader: Box<dyn Reader>,
}

pub fn read(head: &[u8], rest: impl Read, choice: &ColumnChoice) -> Result<Capture, Problem> {
    let layout = find_layout(head, choice)?;
    // The added line end is used up by the last row only if that row has none of its own.
    let end = [line_end(head)];
    let mut parser = parser(layout.separator, end[0], head.chain(rest).chain(&end[..]).take(0));
    let mut rows = Rows { layout, skipped: Skipped::default(), read: 0, last: LastRow::default() };
    // One row is held back, because the last is treated with more suspicion than the others.
    let (mut previous, mut next) = (ByteRecord::new(), ByteRecord::new());
    let (mut held_line, mut held_end) = (None, 0);
    loop {
        let start = lines_read(&parser) + 1;
        parser.get_mut().set_limit(MAX_LINE);
        let more = parser.read_byte_record(&mut next);
        if parser.get_ref().limit() == 0 {
            return Err(Problem::at(start, ENDLESS_ROW));
        }
        if !more.map_err(|error| Problem::at(start, error.to_string()))? {
            break;
        }
        let line = lines_read(&parser);
        if line > MAX_ROWS as u64 + rows.layout.top_lines {
            return Err(Problem::at(line, limits::too_many_rows()));
        }
        if next.as_slice().contains(&end[0]) && swallows_rows(&next, rows.layout.separator) {
            return Err(Problem::at(start, "a quote is never closed"));
        }
        if line > rows.layout.top_lines && Row(&next).width() > 0 {
            if let Some(line) = held_line.replace(line) {
                rows.take(Row(&previous), line, false)?;
            }
            held_end = parser.position().byte();
            std::mem::swap(&mut previous, &mut next);
        }
    }
    if let Some(line) = held_line {
        let unterminated = held_end == parser.position().byte();
        let used = rows.layout.reader.needs(previous.len() - 1);
        let cut = rows.last.shows_cut(Row(&previous), &rows.layout.header, unterminated && used);
        rows.take(Row(&previous), line, cut)?;
    }
    rows.finish()
}

/// The byte that ends this text's lines. The CR of a CRLF is trimmed with its cell's padding.
fn line_end(head: &[u8]) -> u8 {
    let count = |end: u8| head.split(|&byte| byte == end).count();
    if count(b'\r') > 2 * count(b'\n') || !head.contains(&b'\n') { b'\r' } else { b'\n' }
}

fn parser<R: Read>(separator: u8, line_end: u8, text: R) -> csv::Reader<R> {
    ReaderBuilder::new()
        .delimiter(separator)
        .terminator(Terminator::Any(line_end))
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(64 << 10)
        .from_reader(text)
}

/// The parser counts only LF as a line's end. Where lines end in CR, its count of rows stands in.
fn lines_read<R: Read>(parser: &csv::Reader<R>) -> u64 {
    (parser.position().line() - 1).max(parser.position().record())
}

/// Whether a quoted cell holds what look like further rows.
fn swallows_rows(record: &ByteRecord, separator: u8) -> bool {
    let is_row = |line: &[u8]| line.contains(&separator) || super::number::decimal(line).is_some();
    record.iter().any(|cell| cell.split(|byte| b"\r\n".contains(byte)).skip(1).any(is_row))
}

/// The first lines that hold anything, each with its number.
fn top(head: &[u8], separator: u8) -> (Vec<u64>, Vec<Header>) {
    let end = [line_end(head)];
    let mut parser = parser(separator, end[0], head.chain(&end[..]));
    let (mut numbers, mut lines, mut record) = (Vec::new(), Vec::new(), ByteRecord::new());
    while lines.len() < HEADER_LINES && parser.read_byte_record(&mut record).unwrap_or(false) {
        if Row(&record).width() > 0 {
            numbers.push(lines_read(&parser));
            lines.push(Header::new(Row(&record)));
        }
    }
    (numbers, lines)
}

fn find_layout(head: &[u8], choice: &ColumnChoice) -> Result<Layout, Problem> {
    if head.starts_with(b"PK\x03\x04") || head.starts_with(b"\x1f\x8b") {
        return Err(Problem::new("this is an archive or a workbook; unpack it, or save it as CSV"));
    }
    let tops = SEPARATORS.map(|separator| (separator, top(head, separator)));
    let candidates = || {
        tops.iter().flat_map(|(separator, (numbers, lines))| {
            (0..lines.len()).map(move |at| (*separator, numbers[at], &lines[..at], &lines[at]))
        })
    };
    let refusal =
        |(_, line, above, header)| Some(Problem::at(line, formats::refusal(above, header)?));
    if let Some(problem) = candidates().find_map(refusal).filter(|_| choice.column.is_none()) {
        return Err(problem);
    }
    for recognise in formats::recognisers(choice) {
        for (separator, top_lines, above, header) in candidates() {
            if let Some(reader) = recognise(above, header) {
                return Ok(Layout { separator, top_lines, header: header.clone(), reader });
            }
        }
    }
    // Commas come last here: in a lone column they are decimal marks.
    for (separator, (numbers, lines)) in tops.iter().rev() {
        if let Some((at, header, reader)) =
            formats::headless(lines, choice).map_err(Problem::new)?
        {
            return Ok(Layout {
                separator: *separator,
                top_lines: numbers[at] - 1,
                header,
                reader,
            });
        }
    }
    // The widest line near the top is the likeliest header.
    let widest = candidates().rev().max_by_key(|(.., line)| line.cells.len());
    let names = widest.map(|(.., line)| line.cells.iter().take(40).map(String::as_str));
    let names: Vec<&str> = names.into_iter().flatten().collect();
    if let Some(column) = &choice.column {
        return Err(Problem::new(crate::base::text::unknown("column", column, &names)));
    }
    let is_table =
        names.len() > 1 && widest.is_some_and(|(separator, ..)| has_numbers(head, separator));
    let columns =
        names.iter().filter(|name| is_table && !name.is_empty()).map(|&name| name.to_owned());
    Err(Problem { columns: columns.collect(), ..Problem::at(1, NO_CAPTURE) })
}

fn has_numbers(head: &[u8], separator: u8) -> bool {
    let is_number = |cell: &String| super::number::decimal(cell.as_bytes()).is_some();
    top(head, separator).1.iter().any(|line| line.cells.iter().any(is_number))
}

struct Rows {
    layout: Layout,
    skipped: Skipped,
    read: u64,
    last: LastRow,
}

impl Rows {
    fn take(&mut self, row: Row<'_>, line: u64, cut: bool) -> Result<(), Problem> {
        let Layout { header, reader, .. } = &mut self.layout;
        // Unreal's profiler ends its table with a row of facts about the run.
        if row.cell(0).starts_with(b"[HasHeaderRowAtEnd]") {
            return Ok(());
        }
        let outcome = if is_totals(row) {
            Err(Skip::Totals)
        } else if cut {
            Err(Skip::CutShort)
        } else if row.width() > header.cells.len() && !reader.has_loose_cells(row) {
            Err(Skip::TooManyCells)
        } else {
            reader.row(row)
        };
        match outcome {
            Ok(()) => {
                self.read += 1;
                self.last.learn(row);
            }
            Err(skip) => {
                // Logs that were joined, or restarted, bring their header again.
                let could_be_header = matches!(skip, Skip::Unreadable(_) | Skip::TooManyCells);
                match could_be_header.then(|| Header::new(row)).filter(|new| reader.adopt(new)) {
                    Some(new) => (*header, self.last) = (new, LastRow::default()),
                    None => self.skipped.add(skip, line, row, header),
                }
            }
        }
        if reader.stream_count() > MAX_STREAMS {
            return Err(Problem::at(line, limits::too_many_streams()));
        }
        // A large file that is plainly unreadable is not read to its end.
        let hopeless =
            line.is_multiple_of(1 << 14).then(|| self.skipped.refusal(self.read + 9_999));
        hopeless.flatten().map_or(Ok(()), |_| self.skipped.refusal(self.read).map_or(Ok(()), Err))
    }

    fn finish(mut self) -> Result<Capture, Problem> {
        if let Some(problem) = self.skipped.refusal(self.read) {
            return Err(problem);
        }
        let mut capture = self.layout.reader.finish();
        if capture.keeps_zeros {
            self.skipped.forget_zeros();
        }
        capture.columns = self.layout.header.cells;
        capture.skipped_rows += self.skipped.count();
        capture.warnings.splice(..0, self.skipped.warnings());
        Ok(capture)
    }
}

fn is_totals(row: Row<'_>) -> bool {
    let first = row.cell(0);
    let first = first.strip_suffix(b":").unwrap_or(first);
    ["total", "totals", "sum", "average", "mean"]
        .iter()
        .any(|word| first.eq_ignore_ascii_case(word.as_bytes()))
}

/// What whole rows look like, by which a last row that was cut short is known.
#[derive(Default)]
struct LastRow {
    rows: u64,
    cells: usize,
    /// The fewest characters, and the fewest decimals, in any row's last cell.
    fewest: (usize, usize),
}

impl LastRow {
    fn shape(row: Row<'_>) -> (usize, usize) {
        let cell = row.cell(row.0.len() - 1);
        (cell.len(), cell.iter().rev().position(|byte| b".,".contains(byte)).unwrap_or(0))
    }

    fn learn(&mut self, row: Row<'_>) {
        let shape = Self::shape(row);
        let before = if self.rows == 0 { shape } else { self.fewest };
        let fewest = (before.0.min(shape.0), before.1.min(shape.1));
        *self = Self { rows: self.rows + 1, cells: row.0.len(), fewest };
    }

    /// Whether cells are missing or, if the `last_cell` is in doubt, its last digits are.
    fn shows_cut(&self, row: Row<'_>, header: &Header, last_cell: bool) -> bool {
        let (length, decimals) = Self::shape(row);
        let stunted = length + 1 < self.fewest.0 || decimals < self.fewest.1;
        row.0.len() < self.cells.min(header.cells.len())
            || (last_cell && self.rows >= 10 && stunted)
    }
}
