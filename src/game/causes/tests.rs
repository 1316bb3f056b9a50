//! Modelled games with one planted hitch go through the ring, the file and its reader.

use super::*;
use crate::game::capture::{Capture, Doing, RecordingNotes, Selection};
use crate::game::record::tests::{read, recording};
use crate::library::probe::tests::ModelGame;
use crate::library::time::{Clock, MILLISECOND as MS};

const HITCH: usize = 200;

/// A game that works for 4 ms and sleeps for 12, and does this too in one frame.
fn planted(extra: impl Fn(&mut ModelGame<'_>)) -> Capture {
    read(&recording(&RecordingNotes::default(), |game, count| {
        game.clock.work(4 * MS);
        game.sleep(12 * MS, 0);
        game.counters.blocks += 1;
        if count == HITCH as i64 + 1 {
            extra(game);
        }
    }))
}

fn block(game: &mut ModelGame<'_>, length: Nanos) {
    game.clock.stall(length);
    game.counters.blocks += 1;
}

fn queue(game: &mut ModelGame<'_>, length: Nanos) {
    game.clock.stall(length);
    game.counters.queued += length;
}

fn in_kernel(game: &mut ModelGame<'_>, length: Nanos) {
    game.clock.work(length);
    game.counters.system += length;
}

fn with_causes<'a, T>(capture: &'a Capture, ask: impl FnOnce(&Causes<'a>, Range<usize>) -> T) -> T {
    let excerpt = capture.excerpt(Selection::default()).unwrap();
    ask(&Causes::new(&excerpt), HITCH - excerpt.first..HITCH + 1 - excerpt.first)
}

fn named(capture: &Capture) -> String {
    let Explanation { cause, detail } = with_causes(capture, Causes::of);
    [Some(<&str>::from(cause).to_owned()), detail]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(": ")
}

/// Adds what the witness would have seen.
fn witnessed(mut capture: Capture, testify: impl FnOnce(&mut Evidence)) -> Capture {
    testify(&mut capture.streams[0].recorded.as_mut().unwrap().evidence[0].1);
    capture
}

#[test]
fn a_pause_is_not_blamed_on_the_work_beside_it() {
    let paused = planted(|game| (game.clock.work(12 * MS), block(game, 40 * MS)).0);
    assert_eq!(named(&witnessed(paused, |it| it.doing = Some(Doing::Stopped))), "machine");
}

#[test]
fn the_games_counters_alone_give_the_cause() {
    type Plant = fn(&mut ModelGame<'_>);
    let cases: [(&str, Plant); 13] = [
        ("game-code", |game| game.clock.work(40 * MS)),
        ("game-code", |game| game.spin(40 * MS)),
        ("own-wait: its sleeps asked for 52 ms, and usually for 12 ms", |game| {
            game.sleep(40 * MS, 0);
        }),
        ("machine", |game| game.sleep(0, 40 * MS)),
        ("machine", |game| queue(game, 40 * MS)),
        // The host took the core away: the thread neither ran, nor queued, nor blocked.
        ("machine", |game| game.clock.stall(40 * MS)),
        ("unknown", |game| block(game, 40 * MS)),
        ("shader", |game| (game.clock.work(40 * MS), game.counters.compiling += 39 * MS).0),
        ("disk: read 24 MB", |game| (block(game, 40 * MS), game.counters.read += 24_000_000).0),
        ("memory: 9000 page faults", |game| {
            in_kernel(game, 40 * MS);
            game.counters.faults += 9_000;
        }),
        ("game-code: system calls", |game| (in_kernel(game, 40 * MS), game.counters.faults += 9).0),
        ("gpu", |game| (block(game, 40 * MS), game.tally.driver_wait(40 * MS)).0),
        // A small read does not explain a long computation.
        ("game-code", |game| (game.clock.work(40 * MS), game.counters.read += 4_096).0),
    ];
    for (expected, plant) in cases {
        assert_eq!(named(&planted(plant)), expected);
    }
}

#[test]
fn beside_a_busy_program_a_stall_is_the_games_only_if_it_would_be_one_alone() {
    for (own, lost, expected) in [(15, 25, "game-code"), (3, 25, "machine"), (10, 900, "machine")] {
        let capture = planted(|game| (game.clock.work(own * MS), queue(game, lost * MS)).0);
        assert_eq!(named(&capture), expected);
        assert_eq!(with_causes(&capture, Causes::lost_to_machine), lost * MS);
    }
    let slowed_compile =
        planted(|game| (queue(game, 40 * MS), game.counters.compiling += 40 * MS).0);
    assert_eq!(named(&slowed_compile), "machine");
}

#[test]
fn a_thread_that_was_waited_for_is_named_with_what_it_did() {
    let waited = |cpu: Nanos, read: i64, compiling: Nanos, doing: Doing| {
        let capture = planted(|game| {
            block(game, 40 * MS);
            game.counters.others_cpu += cpu;
            game.counters.others_read += read;
            game.counters.others_compiling += compiling;
        });
        named(&witnessed(capture, |seen| {
            (seen.doing, seen.thread_doing) = (Some(Doing::Lock), Some(doing));
            seen.thread = Some("loader".to_owned());
        }))
    };
    assert_eq!(waited(40 * MS, 0, 0, Doing::Running), "other-thread: loader, which was busy");
    assert_eq!(
        waited(MS, 8_000_000, 0, Doing::Disk),
        "other-thread: loader, which read 8.0 MB from the disk"
    );
    assert_eq!(waited(0, 0, 0, Doing::Sleeping), "other-thread: loader, which slept");
    assert_eq!(waited(40 * MS, 0, 40 * MS, Doing::Running), "shader: on the thread loader");
    assert_eq!(waited(0, 0, 0, Doing::Running), "machine", "it was ready, and had no core");
}

#[test]
fn a_thread_that_was_polled_spun_for_or_yielded_to_is_named() {
    let polled: fn(&mut ModelGame<'_>) = |game| (0..40).for_each(|_| game.sleep(MS, 0));
    for wait in [polled, |game| game.clock.work(40 * MS), |game| queue(game, 44 * MS)] {
        let capture = planted(|game| (wait(game), game.counters.others_cpu += 40 * MS).0);
        let capture = witnessed(capture, |seen| {
            (seen.thread, seen.thread_doing) = (Some("job".to_owned()), Some(Doing::Running));
            seen.code = Some("bake".to_owned());
        });
        assert_eq!(named(&capture), "other-thread: job, which ran bake");
    }
}

#[test]
fn a_large_mapped_read_is_the_disks_although_the_game_ran() {
    let capture = planted(|game| (game.clock.work(40 * MS), game.counters.read += 85_000_000).0);
    let capture = witnessed(capture, |seen| seen.code = Some("main".to_owned()));
    assert_eq!(named(&capture), "disk: read 85 MB");
}

#[test]
fn a_present_that_waits_on_a_crowded_machine_is_not_blamed_on_the_gpu() {
    let capture = planted(|game| (block(game, 40 * MS), game.tally.driver_wait(40 * MS)).0);
    assert_eq!(named(&witnessed(capture, |seen| seen.around.crowded = 20 * MS)), "machine");
}

#[test]
fn a_major_fault_is_the_disks_unless_pages_came_from_swap() {
    let capture = planted(|game| (block(game, 40 * MS), game.counters.major_faults += 300).0);
    assert_eq!(named(&capture), "disk");
    assert_eq!(
        named(&witnessed(capture, |seen| seen.around.swapped = 310)),
        "memory: 300 page faults, from swap"
    );
}

#[test]
fn the_hint_comes_only_where_sampling_was_forbidden() {
    let capture = planted(|game| game.clock.work(40 * MS));
    assert_eq!(with_causes(&capture, |causes, _| causes.hint()), None);
    let capture = witnessed(capture, |seen| seen.code_kind = Some(CodeKind::Forbidden));
    assert!(
        with_causes(&capture, |causes, _| causes.hint()).unwrap().contains("perf_event_paranoid")
    );
    assert_eq!(named(&capture), "game-code");
}

#[test]
fn a_file_without_the_later_columns_opens_and_its_slow_work_gets_no_guess() {
    let file = recording(&RecordingNotes::default(), |game, count| {
        game.clock.work(if count == HITCH as i64 + 1 { 50 * MS } else { 10 * MS });
    });
    let first_columns = |line: &str| line.split(',').take(26).collect::<Vec<_>>().join(",") + "\n";
    let old = read(
        String::from_utf8_lossy(&file).lines().map(first_columns).collect::<String>().as_bytes(),
    );
    assert_eq!(old.streams[0].frames, read(&file).streams[0].frames);
    assert_eq!((&*named(&old), &*named(&read(&file))), ("unknown", "game-code"));
}
