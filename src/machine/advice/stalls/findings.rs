//! A finding for each suspect, and one for each cause of the stalls that name nobody.

use serde_json::{Value, json};

use crate::base::finding::{Finding, Kind, Severity};
use crate::base::text::one_line;
use crate::machine::watch::{Cause, CauseTotal, FAIR_WAIT, Suspect, Watch};

const FAIR_WAIT_MS: f64 = FAIR_WAIT as f64 / 1e6;

const NOBODY: &str =
    "No program lines up with that, which leaves firmware, a driver or the hypervisor.";

/// A finding, and its first sentence.
pub struct Told {
    pub sentence: String,
    pub finding: Finding,
}

impl Told {
    fn new(
        kind: Kind,
        severity: Severity,
        figures: Value,
        [sentence, rest, advice]: [&str; 3],
    ) -> Self {
        let finding = Finding::of(kind, figures.clone(), &format!("{sentence} {rest}"), advice);
        Self {
            sentence: Finding::of(kind, figures, sentence, "").message,
            finding: finding.with_severity(severity),
        }
    }
}

/// Suspects come first, then what is serious, then what repeats, then what cost most time.
pub fn tell(watch: &Watch) -> Vec<Told> {
    let totals = watch.causes.iter().filter(|total| total.unnamed > 0);
    let mut unnamed: Vec<_> = totals.map(|total| (of_cause(total, watch), total)).collect();
    unnamed.sort_by(|a, b| {
        let order = |(told, total): &(Told, &CauseTotal)| {
            (told.finding.severity(), total.period_s.is_some())
        };
        order(b).cmp(&order(a)).then(b.1.total_ms.total_cmp(&a.1.total_ms))
    });
    let suspects = watch.suspects.iter().map(|suspect| of_suspect(suspect, watch));
    suspects.chain(unnamed.into_iter().map(|(told, _)| told)).collect()
}

/// What a sentence calls a suspect.
pub fn called(suspect: &Suspect) -> String {
    match suspect.name.as_deref().map(one_line) {
        Some(name) if suspect.through_children => format!("a brief program that `{name}` starts"),
        Some(name) => format!("`{name}`"),
        None if suspect.kernel => "one thread of the kernel".to_owned(),
        None => "one program".to_owned(),
    }
}

fn times(count: u64) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{count} times"),
    }
}

fn of_suspect(suspect: &Suspect, watch: &Watch) -> Told {
    let figures = json!({
        "program": called(suspect),
        "started_by": suspect.started_by.as_deref().map(one_line),
        "stalls": suspect.stalls,
        "typical_ms": suspect.typical_ms,
        "period_s": suspect.period_s,
        "watched_s": watch.seconds,
        "in_stalls_percent": suspect.in_stalls_percent,
    });
    let often = times(suspect.stalls);
    let sentence = match suspect.period_s {
        Some(period) if suspect.stalls as f64 >= 0.7 * (watch.seconds / period).floor() => {
            "Every {period_s} the machine stalls for {typical_ms}, each time while {program} runs."
                .to_owned()
        }
        Some(_) => format!(
            "The machine stalled {often} for about {{typical_ms}}, each time in a burst of \
             {{program}} that comes every {{period_s}}."
        ),
        None if suspect.stalls == 1 => {
            "The machine stalled once for {typical_ms}, while {program} ran.".to_owned()
        }
        None => format!(
            "The machine stalled {often} in {{watched_s}} for about {{typical_ms}}, each time while \
             {{program}} ran."
        ),
    };
    let evidence = [
        (
            suspect.higher_priority,
            "It has a higher priority than ordinary programs, so a game waits for it.",
        ),
        (!suspect.through_children, "Of its CPU time, {in_stalls_percent} fell inside stalls."),
        (suspect.through_children, "That program ends before its name can be read."),
        (suspect.started_by.is_some(), "It lives only briefly, and `{started_by}` starts it."),
    ];
    let evidence: Vec<_> = evidence.iter().filter(|part| part.0).map(|part| part.1).collect();
    let advice = if suspect.kernel {
        "It is a part of the kernel that works for a driver, or for memory. Close tools that poll \
         hardware, update the drivers, and watch again."
    } else if suspect.started_by.is_some() {
        "Close `{started_by}`, or stop it from starting that program, and watch again."
    } else {
        "Close it, or lower its priority, and watch again. If this program is your game, do \
         nothing: it delays only the other programs."
    };
    let severity =
        if suspect.typical_ms >= FAIR_WAIT_MS { Severity::Problem } else { Severity::Warning };
    Told::new(Kind::StallingProgram, severity, figures, [&sentence, &evidence.join(" "), advice])
}

fn of_cause(total: &CauseTotal, watch: &Watch) -> Told {
    let cause = Cause::of(&total.cause);
    let unnamed =
        watch.stalls.iter().filter(|stall| stall.cause == total.cause && stall.suspect.is_none());
    let longest = unnamed.map(|stall| stall.length_ms).reduce(f64::max).unwrap_or(total.longest_ms);
    let typical = total.typical_ms.unwrap_or(longest);
    let figures = json!({
        "stalls": total.unnamed,
        "typical_ms": typical,
        "longest_ms": longest,
        "period_s": total.period_s,
        "watched_s": watch.seconds,
    });
    let is_shared_fairly = typical < FAIR_WAIT_MS && longest < 3.0 * FAIR_WAIT_MS;
    let (kind, [does, did], rest, advice) = words(cause, is_shared_fairly);
    let sentence = match (total.period_s, total.unnamed) {
        (Some(_), _) => format!("Every {{period_s}} {does} for {{typical_ms}}."),
        (None, 1) => format!("Once in {{watched_s}}, {did} for {{longest_ms}}."),
        (None, count) => {
            format!("In {{watched_s}}, {did} {}, for up to {{longest_ms}}.", times(count))
        }
    };
    let severity = match cause {
        Cause::Quota => Severity::Problem,
        Cause::Paused | Cause::Paging => Severity::Warning,
        Cause::OtherProgram if is_shared_fairly => Severity::Note,
        _ if total.period_s.is_some() && typical >= FAIR_WAIT_MS => Severity::Problem,
        _ if total.period_s.is_some() || longest >= FAIR_WAIT_MS => Severity::Warning,
        _ => Severity::Note,
    };
    Told::new(kind, severity, figures, [&sentence, rest, advice])
}

/// The kind, what happens and what happened, what that means, and what to do.
fn words(
    cause: Cause,
    is_shared_fairly: bool,
) -> (Kind, [&'static str; 2], &'static str, &'static str) {
    const FIRMWARE: &str = "Close tools that poll sensors or set lights, unplug devices one at a time, \
        and update the firmware and the drivers. In a virtual machine, the host may be busy.";
    let busy = ["other programs keep a core busy", "other programs kept a core busy"];
    match cause {
        Cause::OtherProgram if is_shared_fairly => (
            Kind::BusyCores,
            busy,
            "Such short waits are usual where programs share a core, so no program is named for them.",
            "If a game hitches, close what is busy beside it, so that it has cores of its own.",
        ),
        Cause::OtherProgram => (
            Kind::BusyCores,
            busy,
            "No program's bursts line up with that. Many programs may share the blame, or it may be \
             one that this user cannot see, or the work of a driver.",
            "Close what is busy, and watch for longer. In a container, watch from outside it.",
        ),
        Cause::WholeMachine => (
            Kind::MachineStalls,
            ["the whole machine stops", "the whole machine stopped"],
            NOBODY,
            FIRMWARE,
        ),
        Cause::OneCore => {
            (Kind::CoreStalls, ["one core stops", "one core stopped"], NOBODY, FIRMWARE)
        }
        Cause::Quota => (
            Kind::QuotaStalls,
            ["a CPU quota stops Tickscope", "a CPU quota stopped Tickscope"],
            "A game that is started in the same container or service is stopped in the same way.",
            "Raise or remove the CPU limit (cpu.max), and watch again.",
        ),
        Cause::Paging => (
            Kind::PagingStalls,
            ["paging holds programs up", "paging held programs up"],
            "Memory is short, so the system takes pages away and must fetch them again.",
            "Close programs that use much memory, and watch again.",
        ),
        Cause::Paused => (
            Kind::WatchPaused,
            ["Tickscope is paused", "Tickscope was paused"],
            "A stop signal, a debugger, a frozen container or a suspended machine does that.",
            "If you did not pause it, look for a tool that pauses programs to save power or limit CPU use.",
        ),
        Cause::Unknown => (
            Kind::UnexplainedStalls,
            ["the machine stalls", "the machine stalled"],
            NOBODY,
            FIRMWARE,
        ),
    }
}

/// What this system kept from the watch.
pub fn limits(watch: &Watch) -> Option<Finding> {
    let meaning = |missing: &String| match missing.as_str() {
        "run-delay" => Some(
            "This system does not say why a thread woke late, so a quota, paging, a short pause and a program \
             that this user cannot see all read as the whole machine or as unknown.",
        ),
        "cores" => {
            Some("It does not keep a thread on one core, so a stall of one core may be missed.")
        }
        "brief-programs" => Some(
            "It shows other programs only a few times a second, so a brief program is missed, and a \
             name needs more stalls.",
        ),
        "ordinary-priority" => Some(
            "The watch ran with a changed priority, as under `nice`, so a game would wait more or less \
             than it did. Start it as you start the game.",
        ),
        _ => None,
    };
    let meanings: Vec<_> = watch.missing.iter().filter_map(meaning).collect();
    (!meanings.is_empty()).then(|| {
        Finding::of(
            Kind::WatchLimits,
            json!({}),
            &format!("The watch saw only part of what happens. {}", meanings.join(" ")),
            "To name a driver, use a tool with an administrator's rights: LatencyMon on Windows, \
             Instruments on macOS or `rtla` on Linux.",
        )
    })
}
