//! Writing JSON that is easy to read and still small enough to attach.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// A preset, or a part of one, as it is saved: indented, with each list of plain values on one line.
pub fn to_json(preset: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    preset
        .serialize(&mut Serializer::with_formatter(&mut bytes, Layout::default()))
        .expect("a preset's keys are all text, and memory takes any write");
    bytes.push(b'\n');
    String::from_utf8(bytes).expect("JSON is written as UTF-8")
}

#[derive(Default)]
struct Layout {
    /// For each open list or object, whether its entries have lines of their own.
    open: Vec<bool>,
    /// Whether the value to come is an entry of a list.
    in_list: bool,
}

impl Layout {
    fn new_line<W: ?Sized + Write>(&self, writer: &mut W) -> io::Result<()> {
        write!(writer, "\n{}", "  ".repeat(self.open.len()))
    }

    fn entry_line<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        if let Some(has_lines) = self.open.last_mut() {
            *has_lines = true;
        }
        self.new_line(writer)
    }

    fn begin<W: ?Sized + Write>(&mut self, writer: &mut W, bracket: &[u8]) -> io::Result<()> {
        if std::mem::take(&mut self.in_list) {
            self.entry_line(writer)?;
        }
        self.open.push(false);
        writer.write_all(bracket)
    }

    fn end<W: ?Sized + Write>(&mut self, writer: &mut W, bracket: &[u8]) -> io::Result<()> {
        if self.open.pop() == Some(true) {
            self.new_line(writer)?;
        }
        writer.write_all(bracket)
    }
}

impl Formatter for Layout {
    fn begin_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.begin(writer, b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.end(writer, b"]")
    }

    fn begin_array_value<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        first: bool,
    ) -> io::Result<()> {
        self.in_list = true;
        writer.write_all(if first { b"" } else { b"," })
    }

    fn begin_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.begin(writer, b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.end(writer, b"}")
    }

    fn begin_object_key<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        first: bool,
    ) -> io::Result<()> {
        self.in_list = false;
        writer.write_all(if first { b"" } else { b"," })?;
        self.entry_line(writer)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }

    /// JSON allows these characters bare, but a terminal that shows the file would obey them.
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        text: &str,
    ) -> io::Result<()> {
        for (c, shown) in text.chars().zip(crate::base::text::one_line(text).chars()) {
            if c == shown {
                write!(writer, "{c}")
            } else {
                write!(writer, "\\u{:04x}", u32::from(c))
            }?;
        }
        Ok(())
    }
}
