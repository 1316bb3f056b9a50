//! A table's column of frame numbers, which shows whether frames lie between its rows.

use crate::game::capture::number;

/// The frame number of each row. One that could not be read is NaN.
#[derive(Default)]
pub struct FrameNumbers(Vec<f64>);

/// Where the frame numbers rise by more than one from a row to the next.
pub enum Gaps {
    None,
    /// In this many places.
    Few(usize),
    /// After more than a fifth of the rows, so the table holds only samples.
    Many,
}

impl FrameNumbers {
    /// A frame number is whole and rises, so `1,001` and a `2,000` after it are thousands. A `2.000`
    /// after `1.000` is two.
    pub fn push(&mut self, value: f64, cell: &[u8]) {
        let falls = self.0.last().is_some_and(|&last| value < last);
        let grouped = (value.fract() != 0.0 || falls).then(|| number::whole(cell));
        self.0.push(grouped.flatten().unwrap_or(value));
    }

    /// The number of frames from each row to the next.
    pub fn steps(&self) -> impl Iterator<Item = f64> {
        self.0.array_windows().map(|[before, now]| now - before)
    }

    pub fn gaps(&self) -> Gaps {
        let count =
            |least: f64| self.steps().filter(|step| *step >= least && step.fract() == 0.0).count();
        let (steps, rises, gaps) = (self.steps().count(), count(1.0), count(2.0));
        // A column that often stays or falls counts something else, such as frames in a second.
        if gaps == 0 || rises * 10 < steps * 9 {
            Gaps::None
        } else if gaps * 5 > steps {
            Gaps::Many
        } else {
            Gaps::Few(gaps)
        }
    }
}
