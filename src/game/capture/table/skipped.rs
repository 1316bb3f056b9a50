//! The count of rows that gave no frame, with the first of each kind.

use std::mem::discriminant;

use crate::game::capture::Problem;
use crate::game::capture::error::Skip;
use crate::game::capture::header::{Header, Row};

#[derive(Default)]
pub struct Skipped(Vec<Kind>);

struct Kind {
    skip: Skip,
    count: u64,
    first: Problem,
}

impl Skipped {
    pub fn add(&mut self, skip: Skip, line: u64, row: Row<'_>, header: &Header) {
        let alike = |kind: &&mut Kind| discriminant(&kind.skip) == discriminant(&skip);
        if let Some(kind) = self.0.iter_mut().find(alike) {
            kind.count += 1;
            return;
        }
        let cause = match skip {
            Skip::Missing(column) => format!("{} is empty, NA or zero", header.name(column)),
            Skip::Zero(column) => format!("{} is zero", header.name(column)),
            Skip::Unreadable(column) => {
                let cell: String = row.text(column).chars().take(40).collect();
                format!("`{cell}` in {} gives no frame time", header.name(column))
            }
            Skip::CutShort => "the last row is cut short".to_owned(),
            Skip::TooManyCells => "the row has more cells than the header; with decimal commas, \
                                   separate the cells by semicolons"
                .to_owned(),
            Skip::Totals => "the row holds totals".to_owned(),
        };
        self.0.push(Kind { skip, count: 1, first: Problem::at(line, cause) });
    }

    /// Takes back the zeros, which were not skipped after all.
    pub fn forget_zeros(&mut self) {
        self.0.retain(|kind| !matches!(kind.skip, Skip::Zero(_)));
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|kind| kind.count).sum()
    }

    /// The reason to refuse the file, if what was read is too little to stand for it.
    pub fn refusal(&self, rows_read: u64) -> Option<Problem> {
        let damaged =
            |kind: &&Kind| rows_read == 0 || !matches!(kind.skip, Skip::Missing(_) | Skip::Zero(_));
        let worst = self.0.iter().filter(damaged).max_by_key(|kind| kind.count)?;
        let Problem { line, cause, .. } = &worst.first;
        (worst.count > rows_read).then(|| Problem {
            line: *line,
            ..Problem::new(format!(
                "{cause} ({} of {} rows)",
                worst.count,
                rows_read + self.count()
            ))
        })
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> + '_ {
        self.0.iter().map(|Kind { count, first, .. }| match count {
            1 => format!("Skipped 1 row, at {first}."),
            _ => format!("Skipped {count} rows, the first at {first}."),
        })
    }
}
