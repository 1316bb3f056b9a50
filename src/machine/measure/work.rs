//! The work that a frame does besides waiting.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::duration::parse_duration;
use crate::library::time::{Nanos, SECOND};

/// CPU work in each frame: steady, or spread evenly between two amounts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Work {
    least: Nanos,
    most: Nanos,
}

impl Work {
    /// Between the two amounts, in either order, held to the range from none to a second.
    pub fn between(a: Nanos, b: Nanos) -> Self {
        Self { least: a.min(b).clamp(0, SECOND), most: a.max(b).clamp(0, SECOND) }
    }

    pub fn least(self) -> Nanos {
        self.least
    }

    pub fn most(self) -> Nanos {
        self.most
    }

    pub fn mean(self) -> Nanos {
        self.least.midpoint(self.most)
    }

    /// About how long a frame with this work takes, when it is paced to `period`.
    pub fn frame_time(self, period: Nanos) -> Nanos {
        period.max(self.mean())
    }

    pub fn is_none(self) -> bool {
        self.most == 0
    }

    pub fn varies(self) -> bool {
        self.least < self.most
    }

    /// The amount for one frame.
    pub fn draw(self, rng: &mut fastrand::Rng) -> Nanos {
        rng.i64(self.least..=self.most)
    }
}

/// Reads `4ms`, `2ms..6ms` or `3-5ms`.
impl FromStr for Work {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_end =
            |at: &usize| text[..*at].trim_end().ends_with(|c: char| c.is_ascii_digit() || c == 's');
        let dash = text.match_indices(['-', '–']).find(|(at, _)| is_end(at));
        let dashed = dash.map(|(at, dash)| (&text[..at], &text[at + dash.len()..]));
        let (least, most) = text.split_once("..").or(dashed).unwrap_or((text, text));
        // In `3-5ms`, the first number has the unit of the second.
        let unit = most.trim().trim_start_matches(|c: char| !c.is_alphabetic());
        let least = parse_duration(least)
            .or_else(|error| parse_duration(&[least, unit].concat()).or(Err(error)))?;
        let most = parse_duration(most)?;
        if least > most {
            return Err(
                "a range of work must start with the shorter time, such as 2ms..6ms".to_owned()
            );
        }
        if most > SECOND {
            return Err("a frame's work must be at most 1 s".to_owned());
        }
        Ok(Self { least, most })
    }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}ms", self.least as f64 / 1e6)?;
        if self.varies() { write!(f, "..{}ms", self.most as f64 / 1e6) } else { Ok(()) }
    }
}

impl TryFrom<String> for Work {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Work> for String {
    fn from(work: Work) -> Self {
        work.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_one_amount_or_a_rising_range() {
        assert_eq!("2ms..6ms".parse(), Ok(Work::between(2_000_000, 6_000_000)));
        assert_eq!("250us".parse::<Work>().unwrap().to_string(), "0.25ms");
        for text in ["3-5ms", "3ms-5ms", "3 – 5 ms", "3..5ms"] {
            assert_eq!(text.parse(), Ok(Work::between(3_000_000, 5_000_000)), "{text}");
        }
        for text in ["6ms..2ms", "2..6", "2s", "4ms..", "4", "-4ms", "3-"] {
            assert!(text.parse::<Work>().is_err(), "{text}");
        }
    }
}
