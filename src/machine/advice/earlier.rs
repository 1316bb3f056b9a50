//! Showing the advice that the first release stored. Its pick and its cap stand, but some of its
//! sentences disagreed with its own figures.

use super::{Recommendation, pick, run_findings, setup};
use crate::base::finding::{Finding, Kind};
use crate::machine::measure::Measurements;
use crate::machine::ranking::Ranking;

/// Makes those sentences again from the figures. Words that the release did not write stay.
/// `rankings` are led by the stored picks.
pub fn reword(
    run: &Measurements,
    rankings: &[Ranking],
    recommendations: &mut [Recommendation],
    findings: &mut Vec<Finding>,
) {
    for advice in recommendations {
        let Some(ranking) = rankings.iter().find(|ranking| ranking.rate == advice.target_fps)
        else {
            continue;
        };
        let is_generated = ["It held ", "No method both held "]
            .iter()
            .any(|start| advice.reason.starts_with(start));
        if is_generated && ranking.pick().method == advice.method {
            advice.reason = format!(
                "An older Tickscope chose this method. To choose by today's rule, add `--goal \
                 balanced`. {}",
                pick::figures(ranking.pick(), ranking.bar)
            );
        }
        if let Some(hybrid) =
            advice.hybrid.as_mut().filter(|hybrid| hybrid.reason.contains("Measured over"))
        {
            *hybrid = setup::hybrid(run, ranking).unwrap_or_else(|| hybrid.clone());
        }
    }
    for finding in findings.iter_mut() {
        // Advice starts with a step to take.
        if let Some(step) = finding.advice.strip_prefix("Nothing, for a player. ") {
            finding.advice = step.to_owned();
        }
    }
    let corrected = [Kind::Paused, Kind::StealTime, Kind::RateNotHeld];
    let is_corrected = |finding: &Finding| corrected.iter().any(|&kind| finding.is(kind));
    findings.retain(|finding| !is_corrected(finding));
    findings.splice(
        ..0,
        run_findings::findings(run, rankings, crate::base::display::Display::default())
            .into_iter()
            .filter(is_corrected),
    );
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn stored_advice_starts_with_its_step() {
        let stored = "Nothing, for a player. In code, keep a spin short.";
        let mut findings = vec![Finding::of(Kind::WorseUnderLoad, json!({}), "", stored)];
        reword(&Measurements::default(), &[], &mut [], &mut findings);
        assert_eq!(findings[0].advice, "In code, keep a spin short.");
    }
}
