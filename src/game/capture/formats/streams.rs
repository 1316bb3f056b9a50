//! Sorting interleaved rows into their streams.

use std::collections::HashMap;

use crate::game::capture::Stream;
use crate::game::capture::header::Row;

#[derive(Default)]
pub struct Streams {
    pub all: Vec<Stream>,
    /// By the bytes of a row's naming cells, so that a known stream costs no parsing.
    by_spelling: HashMap<Vec<u8>, usize>,
    by_identity: HashMap<String, usize>,
    spelling: Vec<u8>,
    /// The spelling and the place of the row before, which most rows share.
    last: (Vec<u8>, usize),
}

impl Streams {
    /// The place of the stream that a row's `columns` name. `describe` gives a new stream and its identity,
    /// which is the same however those cells are spelt.
    pub fn place(
        &mut self,
        row: Row<'_>,
        columns: [Option<usize>; 3],
        describe: impl FnOnce() -> (String, Stream),
    ) -> usize {
        self.spelling.clear();
        for column in columns {
            self.spelling.extend(column.map_or(&[][..], |column| row.cell(column)));
            self.spelling.push(b'\n');
        }
        if self.spelling != self.last.0 {
            self.last.1 = self.look_up(describe);
            self.last.0.clone_from(&self.spelling);
        }
        self.last.1
    }

    fn look_up(&mut self, describe: impl FnOnce() -> (String, Stream)) -> usize {
        if let Some(&index) = self.by_spelling.get(&self.spelling) {
            return index;
        }
        let (identity, stream) = describe();
        let index = *self.by_identity.entry(identity).or_insert_with(|| {
            self.all.push(stream);
            self.all.len() - 1
        });
        // This only saves time, so a file of endless spellings is not allowed to fill memory.
        if self.spelling.len() < 1_000 && self.by_spelling.len() < 10_000 {
            self.by_spelling.insert(self.spelling.clone(), index);
        }
        index
    }
}
