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
        _ if standing.surely_off_rate() || standing.is_level() => Rank::OffRate,
        _ => Rank::Uneven,
    }
}

impl Rank {
    pub fn is_chosen(self) -> bool {
        matches!(self, Self::Pick | Self::Nearest | Self::Tie)
    }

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
            Self::OffRate => ("off rate", "Its frame rate was more than 0.1% from the one asked."),
            Self::Uneven => {
                ("uneven", "Its share of frames on time was more than 3 points below the best.")
            }
        }
    }
}
