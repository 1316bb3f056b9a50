use super::{Outcome, WatchSummary};
use crate::base::duration::format_duration;
use crate::base::finding::{Kind, Severity};
use crate::base::system::Rank;
use crate::machine::watch::Watch;
use crate::machine::watch::model::{Hold, Machine};

/// A watch beside a busy game, with a poller of this period if there is one.
fn watch(seconds: i64, period: Option<i64>) -> Watch {
    let mut machine = Machine::new(2, seconds);
    if let Some(period) = period {
        let pid = machine.program("sensors-poll", Rank::Higher);
        machine.hog(pid, &[0], &machine.every(period), 12);
    }
    machine.spinner("game", 1);
    machine.watch()
}

fn held(hold: Hold, starts: &[i64], length: i64) -> Watch {
    let mut machine = Machine::new(2, 4);
    machine.hold(hold, &[0, 1], starts, length);
    machine.watch()
}

#[test]
fn the_sentence_gives_the_period_the_length_and_the_name() {
    let summary = WatchSummary::of(watch(8, Some(2_000)), None);
    let length = format_duration(summary.watch.suspects[0].typical_ms * 1e6);
    assert!((11.0..=12.0).contains(&summary.watch.suspects[0].typical_ms));
    assert_eq!(
        summary.sentence,
        format!("Every 2 s the machine stalls for {length}, each time while `sensors-poll` runs.")
    );
    let kinds: Vec<_> =
        summary.findings.iter().map(|found| (found.id.as_str(), found.severity())).collect();
    assert_eq!(kinds, [("stalling-program", Severity::Problem), ("busy-cores", Severity::Note)]);
    assert!(!serde_json::to_string(&summary).unwrap().contains("`game`"));
}

#[test]
fn each_cause_has_its_finding_and_hardware_is_what_is_left() {
    for (hold, kind, words) in [
        (Hold::Hardware, Kind::MachineStalls, "firmware, a driver or the hypervisor"),
        (Hold::Quota, Kind::QuotaStalls, "Every 800 ms a CPU quota stops"),
        (Hold::Fault, Kind::PagingStalls, "paging"),
        (Hold::Stop, Kind::WatchPaused, "stop signal"),
        (Hold::Queue(9), Kind::BusyCores, "one that this user cannot see"),
    ] {
        let summary = WatchSummary::of(held(hold, &[500, 1_300, 2_100, 2_900], 30), None);
        let [found] = &summary.findings[..] else { panic!("{summary:?}") };
        assert!(
            found.is(kind) && found.message.contains(words) && found.severity() > Severity::Note,
            "{found:?}"
        );
        assert!(found.message.starts_with(&summary.sentence));
    }
    assert_eq!(
        WatchSummary::of(held(Hold::Stop, &[], 0), None).sentence,
        "No stall of 2 ms or more came in 4 s."
    );
}

#[test]
fn a_second_watch_says_whether_the_stalls_went() {
    let before = watch(8, Some(1_000));
    for (after, outcome) in [
        (watch(8, None), Outcome::Gone),
        (watch(8, Some(1_000)), Outcome::Remain),
        (watch(8, Some(3_000)), Outcome::Remain),
        (watch(2, None), Outcome::Unknown),
    ] {
        let since = WatchSummary::of(after, Some(&before)).since_earlier.unwrap();
        assert_eq!(since.outcome(), outcome, "{}", since.sentence);
    }
    let outcome = |before: &Watch, after| {
        WatchSummary::of(after, Some(before)).since_earlier.map(|since| since.outcome())
    };
    assert_eq!(
        outcome(&before.without_names(), watch(8, Some(1_000)).without_names()),
        Some(Outcome::Remain)
    );
    assert_eq!(
        outcome(&before.without_names(), watch(8, Some(3_000)).without_names()),
        Some(Outcome::Fewer)
    );
    assert_eq!(outcome(&watch(4, None), watch(4, None)), None);
    let firmware = held(Hold::Hardware, &[500, 1_300, 2_100, 2_900], 30);
    assert_eq!(outcome(&firmware, firmware.clone()), Some(Outcome::Remain));
    assert_eq!(outcome(&firmware, held(Hold::Hardware, &[700], 4)), Some(Outcome::Gone));
}

#[test]
fn a_stored_watch_has_names_only_when_asked_and_a_preset_keeps_two() {
    let (found, mut stored) = (watch(4, Some(1_000)), Vec::new());
    let has_name =
        |summary: &WatchSummary| serde_json::to_string(summary).unwrap().contains("sensors-poll");
    for names in [false, true, false] {
        WatchSummary::store(&found, &mut stored, names);
        assert_eq!(has_name(stored.last().unwrap()), names);
    }
    assert_eq!((stored.len(), stored[1].watch.suspects[0].pid), (2, None));
    assert!(stored[1].sentence.ends_with("each time while one program runs."));
    let text = serde_json::to_string(&stored).unwrap();
    assert_eq!(serde_json::from_str::<Vec<WatchSummary>>(&text).unwrap(), stored);
}
