use super::model::{Hold, Machine};
use super::{Cause, Suspect, Watch};
use crate::base::system::Rank;
use crate::library::time::MICROSECOND;

fn names(watch: &Watch) -> Vec<&str> {
    watch.suspects.iter().map(|suspect| suspect.name.as_deref().unwrap()).collect()
}

fn causes(watch: &Watch) -> Vec<(Cause, u64)> {
    watch.causes.iter().map(|total| (Cause::of(&total.cause), total.stalls)).collect()
}

#[track_caller]
fn only<'a>(watch: &'a Watch, name: &str, period_ms: i64) -> &'a Suspect {
    assert_eq!(names(watch), [name], "{:?}", watch.causes);
    let suspect = &watch.suspects[0];
    let error = suspect.period_s.map(|period| period * 1e3 / period_ms as f64 - 1.0);
    assert!(error.is_some_and(|error| error.abs() < 0.01), "{suspect:?}");
    suspect
}

#[test]
fn each_cause_is_told_from_the_others() {
    for (hold, cores, cause) in [
        (Hold::Queue(99), &[1][..], Cause::OtherProgram),
        (Hold::Queue(99), &[0, 1, 2, 3, 4, 5], Cause::OtherProgram),
        (Hold::Hardware, &[0, 1, 2, 3, 4, 5], Cause::WholeMachine),
        (Hold::Hardware, &[2], Cause::OneCore),
        (Hold::Hardware, &[0, 2, 4], Cause::Unknown),
        (Hold::Quota, &[0, 1, 2, 3, 4, 5], Cause::Quota),
        (Hold::Quota, &[3], Cause::Quota),
        (Hold::Fault, &[0], Cause::Paging),
        (Hold::Fault, &[0, 1, 2, 3, 4, 5], Cause::Paging),
        (Hold::Stop, &[0, 1, 2, 3, 4, 5], Cause::Paused),
        (Hold::Suspend, &[0, 1, 2, 3, 4, 5], Cause::Paused),
    ] {
        let mut machine = Machine::new(6, 3);
        machine.hold(hold, cores, &machine.every(500), 20);
        let watch = machine.watch();
        assert_eq!((causes(&watch), names(&watch)), (vec![(cause, 6)], vec![]), "{hold:?}");
        assert!((watch.causes[0].period_s.unwrap() - 0.5).abs() < 0.002);
        let stall = &watch.stalls[1];
        assert!(
            (stall.at_s - 0.871).abs() < 0.002 && (18.5..=20.0).contains(&stall.length_ms),
            "{stall:?}"
        );
        assert_eq!(stall.cores as usize, cores.len());
    }
}

#[test]
fn a_quiet_machine_has_no_stall_and_a_delay_under_two_milliseconds_is_none() {
    let mut machine = Machine::new(2, 3);
    let pid = machine.program("brief", Rank::Higher);
    machine.hog(pid, &[0], &machine.every(100), 1);
    let watch = machine.watch();
    assert_eq!((watch.stall_count(), watch.suspects.len(), watch.missing.len()), (0, 0, 0));
}

#[test]
fn a_hog_is_named_with_its_period_and_a_busy_program_beside_it_is_not() {
    for (period, length) in [(2_000, 12), (3_100, 40), (250, 5), (50, 10), (1_000, 300)] {
        for (cores, busy_core) in [(&[0][..], 0), (&[0], 1), (&[0, 1], 1)] {
            let mut machine = Machine::new(2, 8);
            let pid = machine.program("sensors-poll", Rank::Higher);
            let starts = machine.every(period);
            machine.hog(pid, cores, &starts, length);
            machine.spinner("encoder", busy_core);
            let watch = machine.watch();
            let suspect = only(&watch, "sensors-poll", period);
            assert!(
                suspect.stalls.abs_diff(starts.len() as u64) <= 1 + starts.len() as u64 / 5,
                "{suspect:?}"
            );
            assert!((suspect.typical_ms - length as f64).abs() < 1.5, "{suspect:?}");
            assert_eq!((suspect.pid, suspect.higher_priority), (Some(pid), true));
        }
    }
}

#[test]
fn a_busy_program_is_not_accused_of_fair_waits_or_of_the_hardwares_stalls() {
    let mut machine = Machine::new(2, 10);
    machine.hold(Hold::Hardware, &[0, 1], &machine.every(700), 15);
    machine.spinner("game", 0);
    let light = machine.program("browser", Rank::Same);
    machine.run(light, 1, &machine.every(23), 9);
    let watch = machine.watch();
    assert_eq!(names(&watch), [""; 0]);
    assert_eq!(causes(&watch)[1], (Cause::WholeMachine, 14));
    assert!(causes(&watch)[0].1 > 100);
}

#[test]
fn programs_that_crowd_a_core_take_turns_in_bursts_and_none_is_accused() {
    let (mut machine, mut random) = (Machine::new(2, 6), fastrand::Rng::with_seed(3));
    let crowd: Vec<_> =
        (0..8).map(|job| machine.program(&format!("job {job}"), Rank::Same)).collect();
    for start in machine.every(25) {
        machine.hog(crowd[random.usize(..8)], &[0], &[start], random.i64(8..22));
    }
    let watch = machine.watch();
    assert_eq!((names(&watch), watch.stall_count()), (vec![], machine.every(25).len() as u64));
}

#[test]
fn a_program_that_bursts_at_the_same_time_on_another_core_is_not_accused() {
    for is_hog_visible in [true, false] {
        let mut machine = Machine::new(2, 6);
        let (starts, twin) = (machine.every(500), machine.program("twin", Rank::Same));
        machine.run(twin, 1, &starts, 30);
        if is_hog_visible {
            let hog = machine.program("hog", Rank::Same);
            machine.hog(hog, &[0], &starts, 12);
        } else {
            machine.hold(Hold::Queue(99), &[0], &starts, 12);
        }
        assert_eq!(names(&machine.watch()), &["hog"][..usize::from(is_hog_visible)]);
    }
}

#[test]
fn an_innocent_program_of_the_same_name_does_not_hide_the_guilty_one() {
    let mut machine = Machine::new(2, 6);
    let pid = machine.program("python3", Rank::Higher);
    machine.hog(pid, &[0], &machine.every(1_000), 12);
    machine.spinner("python3", 0);
    let watch = machine.watch();
    let suspect = only(&watch, "python3", 1_000);
    assert_eq!((suspect.pid, suspect.stalls), (Some(pid), 6));
}

#[test]
fn two_hogs_are_both_named_and_the_dearer_comes_first() {
    let mut machine = Machine::new(2, 8);
    let (small, large) =
        (machine.program("small", Rank::Higher), machine.program("large", Rank::Higher));
    machine.hog(small, &[0], &machine.every(700), 5);
    machine.hog(large, &[1], &machine.every(1_130)[1..], 25);
    let watch = machine.watch();
    let periods: Vec<_> =
        watch.suspects.iter().map(|suspect| (suspect.period_s.unwrap() * 100.0).round()).collect();
    assert_eq!((names(&watch), periods), (vec!["large", "small"], vec![113.0, 70.0]));
}

#[test]
fn one_process_for_each_core_makes_one_suspect() {
    let mut machine = Machine::new(2, 5);
    for core in 0..2 {
        let pid = machine.program("workers", Rank::Higher);
        machine.hog(pid, &[core], &machine.every(1_000), 12);
    }
    assert_eq!(only(&machine.watch(), "workers", 1_000).stalls, 5);
}

#[test]
fn a_poller_that_makes_the_firmware_stop_every_core_is_named() {
    let mut machine = Machine::new(4, 8);
    let (starts, pid) = (machine.every(1_000), machine.program("rgb", Rank::Same));
    machine.run(pid, 2, &starts, 14);
    machine.hold(Hold::Hardware, &[0, 1, 2, 3], &starts, 12);
    let watch = machine.watch();
    assert_eq!(
        (only(&watch, "rgb", 1_000).stalls, causes(&watch)),
        (8, vec![(Cause::WholeMachine, 8)])
    );
}

#[test]
fn a_hog_that_stalls_only_now_and_then_has_the_period_of_its_bursts() {
    let mut machine = Machine::new(2, 10);
    let (starts, pid) = (machine.every(600), machine.program("nice", Rank::Higher));
    machine.run(pid, 0, &starts, 10);
    machine.hold(Hold::Queue(pid), &[0], &[1, 5, 6, 11, 15].map(|burst| starts[burst] + 2), 6);
    assert_eq!(only(&machine.watch(), "nice", 600).stalls, 5);
}

#[test]
fn irregular_stalls_name_their_program_without_a_period() {
    let mut machine = Machine::new(2, 6);
    let pid = machine.program("indexer", Rank::Higher);
    machine.hog(pid, &[1], &[200, 900, 1_150, 3_400, 5_300], 20);
    let watch = machine.watch();
    assert_eq!((names(&watch), watch.suspects[0].period_s), (vec!["indexer"], None));
}

#[test]
fn regular_stalls_that_no_frame_would_feel_accuse_nobody() {
    for (rank, burst, stall) in [(Rank::Same, 8, 4), (Rank::Same, 50, 5), (Rank::Higher, 3, 3)] {
        let mut machine = Machine::new(2, 10);
        let pid = machine.program("chore", rank);
        machine.run(pid, 0, &machine.every(700), burst);
        machine.hold(Hold::Queue(pid), &[0], &machine.every(700), stall);
        let watch = machine.watch();
        assert!(watch.suspects.is_empty() && watch.stall_count() > 10, "{:?}", watch.suspects);
    }
}

#[test]
fn one_small_stall_that_is_felt_does_not_accuse_a_program_of_its_harmless_ones() {
    let mut machine = Machine::new(2, 5);
    let pid = machine.program("agent", Rank::Higher);
    machine.hog(pid, &[0], &[500, 1_500], 3);
    machine.hog(pid, &[0], &[2_500], 9);
    let watch = machine.watch();
    assert!(watch.suspects.is_empty() && watch.stall_count() == 3, "{watch:?}");
}

#[test]
fn copies_of_a_program_that_take_turns_in_one_burst_are_named_together() {
    // Each copy runs for so long at a turn, and a sleeper waits for so many turns.
    for (turn, waited) in [(2, 6), (3, 2)] {
        for has_one_name in [true, false] {
            let mut machine = Machine::new(2, 8);
            let starts = machine.every(1_000);
            let later = |by: i64| starts.iter().map(|start| start + by).collect::<Vec<_>>();
            for copy in 0..8 {
                let name = if has_one_name { "worker".to_owned() } else { format!("job {copy}") };
                let pid = machine.program(&name, Rank::Same);
                machine.run(pid, 0, &later(copy * turn), turn);
                if copy % waited == 0 && copy + waited <= 8 {
                    machine.hold(Hold::Crowd, &[0], &later(copy * turn), waited * turn - 1);
                }
            }
            let watch = machine.watch();
            if has_one_name {
                assert!(only(&watch, "worker", 1_000).typical_ms >= 8.0);
            } else {
                assert_eq!(names(&watch), [""; 0]);
            }
        }
    }
}

#[test]
fn one_short_stall_accuses_nobody() {
    let mut machine = Machine::new(2, 3);
    let pid = machine.program("once", Rank::Higher);
    machine.hog(pid, &[1], &[900], 9);
    assert_eq!((machine.watch().stall_count(), machine.watch().suspects.len()), (1, 0));
}

#[test]
fn a_program_that_lives_only_for_its_burst_is_named_or_else_its_parent_is() {
    // The cores that it takes, and for how long it lives before that.
    for (cores, lead, name) in [(&[0][..], 0, "probe"), (&[0, 1], 4, "probe"), (&[0, 1], 0, "cron")]
    {
        let mut machine = Machine::new(2, 6);
        let parent = machine.program("cron", Rank::Same);
        for start in machine.every(800) {
            let child = machine.child("probe", Rank::Higher, parent, start - lead, lead + 15);
            machine.hog(child, cores, &[start], 15);
            machine.child("sleep", Rank::Same, parent, start + 16, 780 - lead);
        }
        let watch = machine.watch();
        let suspect = only(&watch, name, 800);
        assert_eq!((suspect.stalls, suspect.through_children), (7, name == "cron"));
        assert_eq!(suspect.started_by.as_deref(), Some("cron").filter(|&parent| parent != name));
    }
}

#[test]
fn whoever_runs_during_a_pause_or_under_a_quota_is_not_accused() {
    for hold in [Hold::Stop, Hold::Quota] {
        let mut machine = Machine::new(2, 5);
        let (starts, pid) = (machine.every(500), machine.program("other", Rank::Higher));
        machine.run(pid, 0, &starts, 50);
        machine.hold(hold, &[0, 1], &starts, 50);
        assert_eq!(names(&machine.watch()), [""; 0]);
    }
}

#[test]
fn a_system_that_shows_less_still_names_a_hog_and_says_what_is_missing() {
    let mut machine = Machine::new(2, 20);
    machine.is_opaque = true;
    let pid = machine.program("poller.exe", Rank::Higher);
    machine.hog(pid, &[0], &machine.every(2_000), 12);
    machine.spinner("game.exe", 1);
    let watch = machine.watch();
    assert_eq!(only(&watch, "poller.exe", 2_000).stalls, 10);
    assert_eq!(watch.missing, ["run-delay", "brief-programs"]);
    assert_eq!(
        (causes(&watch)[0], causes(&watch).last().unwrap().0),
        ((Cause::OtherProgram, 10), Cause::Unknown)
    );
}

#[test]
fn many_cores_or_dear_wake_ups_lengthen_the_naps_and_not_the_cost() {
    for (cores, wake_cost) in [(32, 5), (2, 40)] {
        let mut machine = Machine::new(cores, 10);
        machine.wake_cost = wake_cost * MICROSECOND;
        let watch = machine.watch();
        assert!((2.1..2.8).contains(&watch.own_cpu_percent) && watch.nap_ms > 2.0, "{watch:?}");
    }
}

#[test]
fn a_flood_of_stalls_is_counted_in_full_and_the_longest_are_listed() {
    let mut machine = Machine::new(1, 25);
    machine.hold(Hold::Queue(99), &[0], &machine.every(10), 4);
    machine.hold(Hold::Stop, &[0], &[100], 90);
    let watch = machine.watch();
    assert_eq!(
        (watch.stall_count(), watch.stalls.len()),
        (machine.every(10).len() as u64 + 1, 2_000)
    );
    assert_eq!(watch.stalls[0].cause, "paused");
}
