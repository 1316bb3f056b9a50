//! Did it help? Each side against the first, in one word and one sentence.

use super::{Figure, Quantity, Side};
use crate::game::verdict::{Difference, Hitch, Smoothness, Verdict};

#[derive(Debug, Clone, Default)]
pub struct Answer {
    /// One sentence on the smoothness.
    pub headline: String,
    /// What else changed: the rate, the work, the latency, the CPU and the verdict.
    pub rest: String,
    /// The hitches that the baseline has no match for.
    pub new_hitches: Vec<Hitch>,
}

/// The word for each side, and the sentences for each that is not the baseline.
pub fn answers(sides: &[Side]) -> Vec<(Smoothness, Answer)> {
    let first = sides.iter().position(|side| side.steadiness.is_some());
    let baseline = first.unwrap_or(0);
    let answer = |(at, side): (usize, &Side)| match &side.steadiness {
        Some(_) if at == baseline => (Smoothness::Baseline, Answer::default()),
        Some(_) => against(&sides[baseline], side),
        None => (Smoothness::Unknown, unknown(&sides[baseline], side)),
    };
    sides.iter().enumerate().map(answer).collect()
}

/// The two values of a figure, if they differ by more than the noise.
fn changed(quantity: Quantity, before: &Side, after: &Side) -> Option<(f64, f64)> {
    let (old, new) = before.estimate(quantity).zip(after.estimate(quantity))?;
    Figure::of(quantity, [Some(old), Some(new)].into_iter())
        .differs()
        .then_some((old.value, new.value))
}

/// A row with too few frames to show its smoothness may still show what it costs.
fn unknown(baseline: &Side, side: &Side) -> Answer {
    let why = match &side.doubt {
        Some(doubt) => doubt.clone(),
        None if side.frames > 0 => "It holds too few frames.".to_owned(),
        None => format!("It has no frames to compare ({}).", side.shows),
    };
    let cpu = changed(Quantity::CpuPercent, baseline, side).map(|(old, new)| {
        format!(" It uses {new:.1}% of a core, and {} uses {old:.1}%.", baseline.label)
    });
    Answer {
        headline: format!("The smoothness of {} is unknown.", side.label),
        rest: why + &cpu.unwrap_or_default(),
        new_hitches: Vec::new(),
    }
}

fn against(before: &Side, after: &Side) -> (Smoothness, Answer) {
    let Some((old, new)) = before.steadiness.as_ref().zip(after.steadiness.as_ref()) else {
        return Default::default();
    };
    let mut differences = new.differences(old);
    // A benchmark's frames are far more even than a game's, so finer differences count.
    let are_presets = before.method.is_some() && after.method.is_some();
    let on_time = changed(Quantity::OnTimePercent, before, after).filter(|_| are_presets);
    differences.extend(on_time.map(|(old, new)| Difference {
        is_better: new > old,
        words: format!("{new:.1}% of its frames are on time instead of {old:.1}%"),
    }));
    let cpu = changed(Quantity::CpuPercent, before, after).map(|(old, new)| {
        let more = if new > old { "more" } else { "less" };
        format!("It uses {more} CPU: {new:.1}% of a core instead of {old:.1}%.")
    });
    let still = match [before, after].map(|side| side.judgement.as_ref().map(|one| one.pacing)) {
        [Some(Verdict::Poor), Some(Verdict::Poor)] => Some("Its pacing is still poor."),
        [Some(Verdict::Good), Some(Verdict::Good)] => Some("The pacing of both is good."),
        [_, Some(Verdict::Poor)] => Some("Its pacing is poor."),
        [_, Some(Verdict::Good)] => Some("Its pacing is good."),
        _ => None,
    };
    let rest = new.other_changes(old).into_iter().chain(cpu).chain(still.map(str::to_owned));
    let answer = Answer {
        headline: Smoothness::sentence(&after.label, &before.label, &differences),
        rest: rest.collect::<Vec<_>>().join(" "),
        new_hitches: new.new_hitches(old).into_iter().cloned().collect(),
    };
    (Smoothness::of(&differences), answer)
}
