//! What a recording holds about a slow frame, from which `causes` explains it.

use std::fmt::Write;

use crate::library::probe::figures::figures;
use crate::library::probe::ring::Counters;

figures! {
    /// What the rest of the process and of the system did during the frame.
    Surroundings {
        /// The other threads' CPU time, beyond what their usual load gives in a frame this long.
        others_surge,
        /// The time in which some program waited for a core, as a mean over the cores.
        crowded,
        /// The pages that came back from swap at about that time.
        swapped,
    }
}

/// What a thread was seen doing while the frame was overdue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Doing {
    /// It ran, or waited for a core.
    Running,
    Sleeping,
    /// It waited for another thread of its process.
    Lock,
    /// It waited for a socket or a pipe, so usually for another program.
    Socket,
    Disk,
    Gpu,
    /// A signal or a debugger had stopped it.
    Stopped,
    Other,
}

/// The kind of code in which the samples found the frame's extra time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum CodeKind {
    /// The game's, of which ordinary frames run little or none.
    Rare,
    /// The game's, which ordinary frames run too.
    Usual,
    Compiler,
    Driver,
    /// Code that the process made while it ran.
    Generated,
    /// The system allowed no samples.
    Forbidden,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Evidence {
    /// How much more than in a usual frame. `blocks` is the whole count, less the game's own sleeps.
    pub grown: Counters,
    pub around: Surroundings,
    /// What the presenting thread was doing.
    pub doing: Option<Doing>,
    /// The other thread that stood out, and what it was doing.
    pub thread: Option<String>,
    pub thread_doing: Option<Doing>,
    /// The function or the library: the presenting thread's if that ran alone, and otherwise the other's.
    pub code: Option<String>,
    pub code_kind: Option<CodeKind>,
}

impl Evidence {
    /// Whether another thread's extra work lasted about as long as the presenting thread's. That one
    /// then spun until the other was done.
    pub fn ran_beside_another(&self) -> bool {
        self.thread_doing == Some(Doing::Running)
            && 4 * self.around.others_surge >= 3 * self.grown.cpu
    }

    /// All but the two names, as `key=value` with spaces between. It is never empty.
    pub(super) fn cell(&self) -> String {
        let names = Counters::NAMES.iter().chain(Surroundings::NAMES);
        let figures = names.zip(self.grown.to_array().into_iter().chain(self.around.to_array()));
        let figures = figures.filter(|&(&name, figure)| figure != 0 || name == "cpu");
        let words = [
            ("doing", self.doing.map(|it| it.to_string())),
            ("thread_doing", self.thread_doing.map(|it| it.to_string())),
            ("code_kind", self.code_kind.map(|it| it.to_string())),
        ];
        let words = words.into_iter().filter_map(|(name, word)| Some((name, word?)));
        let all = figures.map(|(name, figure)| (*name, figure.to_string())).chain(words);
        all.fold(String::new(), |mut cell, (name, value)| {
            let _ = write!(cell, "{}{name}={value}", if cell.is_empty() { "" } else { " " });
            cell
        })
    }

    /// None for a cell that is empty or damaged. Keys and words of later versions are passed over.
    pub(super) fn read(cell: &str, thread: Option<String>, code: Option<String>) -> Option<Self> {
        /// Over a week, and small enough that sums cannot overflow.
        const LARGEST: u64 = 1_000_000_000_000_000;
        let pairs: Vec<_> =
            cell.split_whitespace().map(|it| it.split_once('=')).collect::<Option<_>>()?;
        let word = |name: &str| pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1);
        let figures = |names: &[&str]| -> Option<Vec<i64>> {
            let figure =
                |text: &str| text.parse().ok().filter(|it: &i64| it.unsigned_abs() < LARGEST);
            names.iter().map(|name| word(name).map_or(Some(0), figure)).collect()
        };
        word("cpu")?;
        Some(Self {
            grown: Counters::from_array(figures(Counters::NAMES)?.try_into().ok()?),
            around: Surroundings::from_array(figures(Surroundings::NAMES)?.try_into().ok()?),
            doing: word("doing").and_then(|it| it.parse().ok()),
            thread,
            thread_doing: word("thread_doing").and_then(|it| it.parse().ok()),
            code,
            code_kind: word("code_kind").and_then(|it| it.parse().ok()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_reads_back_and_a_damaged_one_is_no_evidence() {
        let evidence = Evidence {
            grown: Counters { queued: -5, read: 4_096, ..Counters::default() },
            doing: Some(Doing::Disk),
            ..Evidence::default()
        };
        assert_eq!(evidence.cell(), "cpu=0 queued=-5 read=4096 doing=disk");
        let later = evidence.cell() + " heat=9 code_kind=new";
        assert_eq!(Evidence::read(&later, None, None), Some(evidence));
        for cell in ["", "read=1", "cpu=1 read", "cpu=x", "cpu=-9223372036854775808"] {
            assert_eq!(Evidence::read(cell, None, None), None, "{cell}");
        }
    }
}
