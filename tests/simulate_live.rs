//! The Live page's view model: on the virtual clock, and with its real threads.
#![cfg(feature = "cli")]

use tickscope::internal::motion::{
    FrameSource, Live, LiveSettings, METHODS, MILLISECOND, Machine, Mode, Player, Rival, SECOND,
    Setup, Work,
};
use tickscope::{Method, Placement, Rate};

fn rate(per_second: u64) -> Rate {
    Rate::new(per_second, 1).unwrap()
}

fn live(source: FrameSource, fps: u64) -> Live {
    Live::new(LiveSettings { source, ..LiveSettings::new(rate(fps)) })
}

fn ideal(fps: u64) -> Live {
    live(FrameSource::Simulated(Machine::ideal()), fps)
}

fn newest(player: &Player) -> Option<u64> {
    player.marks(0).next().map(|mark| mark.number)
}

/// Updates until the real thread has brought `done` about.
fn until(player: &mut Player, done: impl Fn(&Player) -> bool) {
    for _ in 0..60_000 {
        player.update(MILLISECOND);
        if done(player) {
            return;
        }
        std::thread::park_timeout(std::time::Duration::from_millis(1));
    }
    panic!("the thread never got there");
}

/// Fails if `test` does not end. A player that cannot stop its thread would block when it is
/// dropped, even after a failed assertion, so the test runs on a thread that nobody joins.
fn must_end(test: fn()) {
    let (done, ended) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        test();
        done.send(())
    });
    ended.recv_timeout(std::time::Duration::from_mins(3)).expect("the test failed, or it hangs");
}

fn real(fps: u64, mode: Mode, paused: bool) -> Player {
    let setup = Setup { method: Method::SleepDeadline, ..Setup::new(rate(fps), &[mode]) };
    Player::new(&FrameSource::Real, &setup, paused)
}

#[test]
fn it_opens_with_one_lane_smooth_and_the_other_plainly_not() {
    for display in [60, 75, 120, 144, 165, 240] {
        let mut live = ideal(display);
        live.update(SECOND);
        assert!(
            live.judder_ms(0).unwrap() < 1e-5 && live.judder_ms(1).unwrap() > 10.0,
            "{display}"
        );
        assert!(live.beat().unwrap().error_ms < 1e-5);
    }
}

#[test]
fn a_cap_off_the_displays_rate_shows_as_the_beat() {
    let mut live = ideal(60);
    live.settings.fps = rate(50);
    live.update(SECOND);
    let beat = live.beat().unwrap();
    assert!((beat.repeats_per_second - 10.0).abs() < 1e-6 && beat.error_ms > 6.0, "{beat:?}");
    assert!(live.judder_ms(0).unwrap() < 1e-5);
}

#[test]
fn a_change_forgets_the_figures_from_before_it() {
    let mut live = ideal(60);
    live.update(SECOND);
    (live.settings.method, live.settings.overlay) =
        (Method::MsRounded, Some(Rival::Method(Method::MsTruncated)));
    live.update(SECOND);
    assert!(live.main().intervals().all(|interval| interval == 17 * MILLISECOND));
    assert!(live.overlay().unwrap().intervals().all(|interval| interval == 16 * MILLISECOND));
    let readings = live.main().readings().unwrap();
    assert_eq!((readings.on_time_percent, readings.cpu_percent), (0.0, Some(100.0)));

    live.settings.work = Work::between(25 * MILLISECOND, 25 * MILLISECOND);
    live.update(SECOND);
    assert!(live.main().intervals().eq([25 * MILLISECOND; 39]));
}

#[test]
fn the_placement_changes_the_presents_on_time_and_the_input_age() {
    let mut live = ideal(60);
    live.settings.work = Work::between(3 * MILLISECOND, 5 * MILLISECOND);
    for (placement, on_time, age) in [
        (Placement::AfterPresent, 15.0..35.0, 3.9..4.1),
        (Placement::BeforePresent, 99.9..100.1, 16.6..16.7),
        (Placement::JustInTime, 97.0..100.1, 5.0..6.0),
    ] {
        live.settings.placement = placement;
        for _ in 0..5 {
            live.update(SECOND);
        }
        let readings = live.main().readings().unwrap();
        assert!(on_time.contains(&readings.on_time_percent), "{placement}: {readings:?}");
        assert!(age.contains(&readings.input_age_ms.unwrap()), "{placement}: {readings:?}");
        assert!((readings.achieved_fps - 60.0).abs() < 0.01, "{placement}: {readings:?}");
    }
}

#[test]
fn a_second_placement_runs_beside_the_first_with_the_same_work() {
    let mut live = ideal(60);
    live.settings.work = Work::between(3 * MILLISECOND, 5 * MILLISECOND);
    live.settings.overlay = Some(Rival::Placement(Placement::BeforePresent));
    live.update(SECOND);
    let ages = [live.main(), live.overlay().unwrap()]
        .map(|player| player.readings().unwrap().input_age_ms.unwrap().round() as i64);
    assert_eq!(ages, [4, 17]);
}

#[test]
fn a_real_thread_that_is_paused_before_its_present_goes_on_with_sane_times() {
    for &placement in Placement::ALL {
        let setup = Setup { placement, ..Setup::new(rate(200), &[Mode::Delta]) };
        let mut player = Player::new(&FrameSource::Real, &setup, false);
        for round in 1..4 {
            until(&mut player, |player| newest(player) > Some(15 * round));
            player.set_paused(true);
            player.set_paused(false);
        }
        until(&mut player, |player| player.intervals().len() > 20);
        // A wait that is cut short makes the clock leap by 10,000 s.
        assert!(player.intervals().all(|interval| (0..5_000 * SECOND).contains(&interval)));
    }
}

#[test]
fn speed_changes_the_spacing_of_the_marks_and_keeps_the_figures() {
    let mut live = ideal(100);
    live.settings.speed = 2.0;
    live.update(SECOND);
    let marks: Vec<f64> = live.main().marks(0).take(2).map(|mark| mark.lane.position).collect();
    assert!((marks[0] - marks[1] - 0.02).abs() < 1e-6, "{marks:?}");
    assert_eq!(live.main().intervals().len(), 150);
}

#[test]
fn slow_motion_pause_and_reset_move_the_frames_as_they_say() {
    let mut live = ideal(100);
    live.settings.playback = 0.1;
    live.update(SECOND);
    assert_eq!(newest(live.main()), Some(60));
    live.settings.paused = true;
    live.update(SECOND);
    assert_eq!((newest(live.main()), live.main().is_moving()), (Some(60), false));
    live.reset();
    assert_eq!(newest(live.main()), Some(50));
}

#[test]
fn history_is_bounded_by_time_and_by_count() {
    for (fps, kept) in [(1, 63), (100, 1_000), (1_000, 2_047)] {
        let mut live = ideal(fps);
        for _ in 0..(8_000 / fps).min(100) {
            live.update(SECOND);
        }
        assert_eq!(live.main().intervals().len(), kept, "{fps}");
    }
}

#[test]
fn a_recording_plays_its_own_intervals_and_has_no_cpu_figure() {
    let intervals = [10, 10, 40].map(|millis| millis * MILLISECOND);
    let mut live = live(FrameSource::Recorded(intervals.into()), 60);
    live.update(SECOND);
    assert!(live.main().intervals().eq(intervals.into_iter().cycle().skip(1).take(75)));
    assert_eq!(live.main().readings().unwrap().cpu_percent, None);
    assert!(live.judder_ms(0).unwrap() > 20.0);

    live.settings.source = FrameSource::Recorded([].into());
    live.update(SECOND);
    assert_eq!(live.main().unavailable(), Some("there are no frames to play"));
}

#[test]
fn a_method_that_the_host_lacks_says_why_and_shows_no_figures() {
    let mut live = live(FrameSource::Simulated(Machine::model("macos").unwrap()), 60);
    live.settings.method = Method::Timerfd;
    live.update(SECOND);
    assert_eq!(
        live.main().unavailable(),
        Some("`timerfd` cannot run on macos: it exists only on Linux")
    );
    assert_eq!(live.main().readings(), None);

    let foreign = *METHODS
        .iter()
        .find(|&&method| tickscope::Limiter::with_method(rate(60), method).is_err())
        .unwrap();
    let mut player = Player::new(
        &FrameSource::Real,
        &Setup { method: foreign, ..Setup::new(rate(60), &[]) },
        false,
    );
    until(&mut player, |player| player.unavailable().is_some());
}

#[test]
fn a_real_thread_steps_while_paused_and_goes_on_from_there() {
    let mut player = real(500, Mode::Delta, true);
    for frame in 0..3 {
        until(&mut player, |player| !player.is_moving());
        assert_eq!(newest(&player), Some(frame));
        player.step();
    }
    player.set_paused(false);
    until(&mut player, |player| newest(player) > Some(20));
    assert_eq!(player.marks(0).last().unwrap().number, 0);
}

#[test]
fn slow_motion_lags_a_real_thread_until_something_is_done_to_it() {
    let mut player = real(500, Mode::Delta, false);
    until(&mut player, |player| newest(player).is_some());
    let first = newest(&player).unwrap();
    player.playback = 0.0;
    until(&mut player, |player| player.intervals().len() as u64 > first + 10);
    assert_eq!(newest(&player), Some(first));
    player.hitch(0);
    assert!(newest(&player).unwrap() > first + 10);
}

#[test]
fn real_threaded_logic_runs_on_through_a_hitch() {
    let mut player = real(500, Mode::Threaded, false);
    player.hitch(400 * MILLISECOND);
    until(&mut player, |player| player.marks(0).any(|mark| mark.lane.steps > 15));
}

#[test]
fn a_frame_of_hours_ends_with_its_player_even_after_a_pause() {
    must_end(|| {
        let mut player = real(500, Mode::Delta, false);
        player.hitch(10_000 * SECOND);
        for paused in [true, false, true, false] {
            std::thread::park_timeout(std::time::Duration::from_millis(10));
            player.set_paused(paused);
        }
        player.reset();
        until(&mut player, |player| newest(player).is_some());
    });
}

#[test]
fn a_loop_at_its_slowest_gives_way_to_a_thousand_switches_and_then_ends() {
    must_end(|| {
        // Were any wait seen out, this would take 1,000 s a switch.
        let mut setup = Setup::new("0.001".parse().unwrap(), &[Mode::Threaded]);
        let mut player = Player::new(&FrameSource::Real, &setup, false);
        for (switch, &method) in METHODS[..13].iter().cycle().take(1_000).enumerate() {
            setup.method = method;
            player.set(&FrameSource::Real, &setup);
            if switch < 13 || switch == 999 {
                until(&mut player, |player| newest(player) == Some(0));
            }
        }
    });
}
