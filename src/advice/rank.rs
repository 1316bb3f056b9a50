//! A method's place in the ranking, in a word or two.

use super::Recommendation;
use crate::measure::Standing;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    Pick,
    Nearest,
    Tie,
    Dearer,
    Level,
    Partial,
    Unsure,
    OffRate,
    Uneven,
}

pub fn rank(standing: &Standing, recommendation: Option<&Recommendation>) -> Rank {
    match recommendation {
        Some(advice) if advice.method == standing.method && advice.nearest_only => Rank::Nearest,
        Some(advice) if advice.method == standing.method => Rank::Pick,
        Some(advice) if advice.ties.iter().any(|tie| tie == standing.method) => Rank::Tie,
        Some(_) if standing.qualifies() => Rank::Dearer,
        None if standing.qualifies() => Rank::Level,
        _ if !standing.is_complete() => Rank::Partial,
        _ if standing.may_catch_up() => Rank::Unsure,
        _ if standing.surely_off_rate() => Rank::OffRate,
        _ => Rank::Uneven,
    }
}

impl Rank {
    pub fn word(self) -> &'static str {
        self.text().0
    }

    pub fn meaning(self) -> &'static str {
        self.text().1
    }

    fn text(self) -> (&'static str, &'static str) {
        match self {
            Self::Pick => {
                ("pick", "The cheapest that holds the rate and keeps level with the steadiest.")
            }
            Self::Nearest => ("nearest", "No method qualified, and this one came closest."),
            Self::Tie => {
                ("tie", "It qualifies too, and this run cannot tell its cost from the pick's.")
            }
            Self::Dearer => ("dearer", "It qualifies, but uses more CPU than the pick."),
            Self::Level => ("level", "It holds the rate and keeps level with the steadiest."),
            Self::Partial => ("partial", "It was not measured in every condition."),
            Self::Unsure => ("unsure", "It fell short, but on too few frames to rule it out."),
            Self::OffRate => ("off rate", "Its frame rate was more than 0.1% from the one asked."),
            Self::Uneven => {
                ("uneven", "Its share of frames on time was more than 3 points below the best.")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::{Measurements, Pacing, Round, standings};
    use crate::time::{MILLISECOND as MS, Rate};

    /// A row at 100 fps in which each round of 20 frames has one that is this `late`.
    fn row(method: &str, rounds: usize, late: i64) -> Pacing {
        let mut frames = [10 * MS; 20];
        (frames[5], frames[6]) = (10 * MS + late, 10 * MS - late);
        let round = Round { frames: 20, ..Round::default() };
        Pacing::new(method, Rate::whole(100), 0, frames.repeat(rounds), vec![round; rounds], MS)
            .unwrap()
    }

    #[test]
    fn a_method_is_called_uneven_only_on_enough_frames() {
        let pacing = vec![row("best", 50, 0), row("brief", 1, 4 * MS), row("long", 50, 4 * MS)];
        let run = Measurements { pacing, ..Measurements::default() };
        let ranks: Vec<_> = standings(&run, Rate::whole(100), MS)
            .iter()
            .map(|one| (one.method, rank(one, None)))
            .collect();
        assert_eq!(ranks, [("best", Rank::Level), ("brief", Rank::Unsure), ("long", Rank::Uneven)]);
    }
}
