//! The sentences of a verdict that no single finding holds.

use super::evidence::Evidence;
use super::hitches::Hitch;
use super::play::{LeftOut, Why};
use crate::base::duration::format_duration;
use crate::base::stats::sorted;
use crate::game::capture::Series;
use crate::game::causes::Cause;

/// A length of time, as roughly as a person would say it.
pub fn seconds(seconds: f64) -> String {
    let step = match seconds {
        ..10.0 => 0.001,
        ..150.0 => return format!("{seconds:.0} s"),
        ..600.0 => 30.0,
        _ => 60.0,
    };
    format_duration((seconds / step).round() * step * 1e9)
}

/// Such as `1 hitch` or `3 hitches`.
pub fn count_of_hitches(count: usize) -> String {
    format!("{count} hitch{}", if count == 1 { "" } else { "es" })
}

pub fn place(series: Series) -> &'static str {
    if series == Series::Displayed { " on the screen" } else { "" }
}

/// For how long the frames were uneven, unless that is nearly all of the time.
pub fn uneven_time(evidence: &Evidence<'_>) -> String {
    let (uneven, all) = (evidence.rhythm.uneven_s, evidence.play.seconds());
    if uneven < 0.7 * all {
        format!(" for {} of {}", seconds(uneven), seconds(all))
    } else {
        String::new()
    }
}

/// How many hitches there are, when, and why.
pub fn hitches(evidence: &Evidence<'_>) -> String {
    let (hitches, all) = (&evidence.hitches, evidence.play.seconds());
    let (count, worst) = (count_of_hitches(hitches.count), hitches.worst_ms.unwrap_or(0.0));
    let worst = format_duration(if worst >= 10.0 { worst.round() } else { worst } * 1e6);
    let began = evidence.play.span(&(0..1))[0];
    let seen = match hitches.span.map(|span| (span.from_s - began, span.to_s - span.from_s)) {
        _ if hitches.count == 1 => format!("1 hitch of {worst} in {}.", seconds(all)),
        Some((before, own))
            if before > all / 2.0 && before >= 30.0 && !evidence.rhythm.is_uneven =>
        {
            format!(
                "Smooth for {}, then {count} in {}, the worst {worst}.",
                seconds(before),
                seconds(own)
            )
        }
        Some((_, own)) if own < all / 3.0 && all >= 60.0 => {
            format!("{count} within {} of {}, the worst {worst}.", seconds(own), seconds(all))
        }
        _ => format!("{count} in {}, the worst {worst}.", seconds(all)),
    };
    [Some(seen), cause(evidence)].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Such as "9 came while shaders were compiled." A second cause is named if it has several hitches.
pub fn cause(evidence: &Evidence<'_>) -> Option<String> {
    let causes = evidence.hitches.causes();
    let why = |(cause, own): &(Cause, Vec<&Hitch>)| {
        let detail = shared_detail(own).map(|detail| format!(" ({detail})")).unwrap_or_default();
        format!("{}{detail}", cause.clause())
    };
    let chief = causes.first()?;
    let who = match (chief.1.len(), evidence.hitches.list.len()) {
        (1, 1) => "It".to_owned(),
        (some, kept) if kept < evidence.hitches.count => format!("Of the {kept} longest, {some}"),
        (some, all) if some == all => "All".to_owned(),
        (some, _) => some.to_string(),
    };
    let second = causes.get(1).filter(|it| it.1.len() > 1);
    let second = second.map(|it| format!(" {} came {}.", it.1.len(), why(it)));
    Some(format!("{who} came {}.{}", why(chief), second.unwrap_or_default()))
}

/// The detail that more than half of these hitches have.
fn shared_detail<'a>(hitches: &[&'a Hitch]) -> Option<&'a str> {
    let details = sorted(hitches.iter().filter_map(|hitch| hitch.detail.as_deref()));
    let most = details.chunk_by(|a, b| a == b).max_by_key(|alike| alike.len())?;
    (most.len() * 2 > hitches.len()).then_some(most[0])
}

/// What was left out, kind by kind.
pub fn left_out(parts: &[LeftOut]) -> Option<String> {
    let kinds = [
        (Why::StartUp, "start-up"),
        (Why::Loading, "loading, with very fast frames"),
        (Why::Overlay, "an overlay"),
        (Why::Background, "the background, a menu or a film"),
    ];
    let said = kinds.into_iter().filter_map(|(why, name)| {
        let own = parts.iter().filter(|part| part.why == why);
        let time = own.map(|part| part.to_s - part.from_s).reduce(|a, b| a + b)?;
        // A frame or two at the start is not worth a sentence.
        (time >= 0.2).then(|| format!("{} of {name}", seconds(time)))
    });
    let said = said.collect::<Vec<_>>().join("; ");
    (!said.is_empty()).then(|| format!("Left out as not play: {said}."))
}
