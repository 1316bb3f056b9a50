//! Showing the advice that the first release stored. Its pick and its cap stand, but some of its
//! sentences disagreed with its own figures.

use super::{Finding, Kind, Recommendation, pick, run_findings, setup};
use crate::measure::Measurements;
use crate::ranking::Ranking;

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
                "An earlier release chose it by another rule; `--goal` ranks the run again. {}",
                pick::figures(ranking.pick(), ranking.bar)
            );
        }
        if let Some(hybrid) =
            advice.hybrid.as_mut().filter(|hybrid| hybrid.reason.contains("Measured over"))
        {
            *hybrid = setup::hybrid(run, ranking).unwrap_or_else(|| hybrid.clone());
        }
    }
    let corrected = [Kind::Paused, Kind::StealTime, Kind::RateNotHeld];
    let is_corrected = |finding: &Finding| corrected.iter().any(|&kind| finding.is(kind));
    findings.retain(|finding| !is_corrected(finding));
    findings
        .splice(..0, run_findings::findings(run, rankings, None).into_iter().filter(is_corrected));
}
