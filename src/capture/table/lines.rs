//! A table's text on its way to the CSV parser: one kind of line end, and no endless row.

use std::io::{self, Read};

use crate::capture::MAX_LINE;

/// Turns CRLF and CR into LF, so that the parser's count of lines is right, and ends the last line.
pub struct Lines<R> {
    text: R,
    after_cr: bool,
    in_line: bool,
    /// Bytes handed on since the parser last completed a row.
    pub pending: usize,
    /// Whether the text ended in the middle of a line.
    pub unterminated: bool,
}

impl<R> Lines<R> {
    pub fn new(text: R) -> Self {
        Self { text, after_cr: false, in_line: false, pending: 0, unterminated: false }
    }

    /// Rewrites `bytes` in place, and says how many are left.
    fn unify(&mut self, bytes: &mut [u8]) -> usize {
        let (mut from, mut kept) = (0, 0);
        while from < bytes.len() {
            if std::mem::take(&mut self.after_cr) && bytes[from] == b'\n' {
                from += 1;
                continue;
            }
            // Skipping through a slice is the standard library's fast search for a byte.
            let length = io::BufRead::skip_until(&mut &bytes[from..], b'\r').unwrap_or_default();
            bytes.copy_within(from..from + length, kept);
            (from, kept) = (from + length, kept + length);
            if bytes[kept - 1] == b'\r' {
                (bytes[kept - 1], self.after_cr) = (b'\n', true);
            }
        }
        kept
    }
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.pending > MAX_LINE {
            return Err(io::Error::other(format!(
                "no row ends within {} MiB of here; this is no table, or a quote is never closed",
                MAX_LINE >> 20
            )));
        }
        loop {
            let count = self.text.read(buffer)?;
            if count == 0 {
                let Some(first) = buffer.first_mut().filter(|_| self.in_line) else { return Ok(0) };
                (*first, self.in_line, self.unterminated) = (b'\n', false, true);
                return Ok(1);
            }
            let kept = self.unify(&mut buffer[..count]);
            if kept > 0 {
                self.in_line = buffer[kept - 1] != b'\n';
                self.pending += kept;
                return Ok(kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_end_split_between_two_reads_counts_once() {
        let mut lines = Lines::new(b"a\r".chain(&b"\n"[..]).chain(&b"b\r\rc\r\n\nd"[..]));
        let mut text = String::new();
        lines.read_to_string(&mut text).unwrap();
        assert_eq!((text.as_str(), lines.unterminated), ("a\nb\n\nc\n\nd\n", true));
    }
}
