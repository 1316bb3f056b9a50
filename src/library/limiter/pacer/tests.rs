//! The pacer, run exactly on the virtual clock.

use super::{PacerCore, Placement, Present};
use crate::library::limiter::{Method, Tuning};
use crate::library::time::{
    Clock, HostModel, Ideal, MICROSECOND as US, MILLISECOND as MS, Nanos, Rate, VirtualClock,
};

struct Game<H> {
    clock: VirtualClock<H>,
    pacer: PacerCore,
    tuning: Tuning,
}

impl Game<Ideal> {
    fn just_in_time(fps: u64) -> Self {
        Self::new(Ideal, Method::SleepDeadline, Placement::JustInTime, fps)
    }
}

impl<H: HostModel> Game<H> {
    fn new(host: H, method: Method, placement: Placement, fps: u64) -> Self {
        let mut clock = VirtualClock::new(host);
        let pacer = PacerCore::start(method, placement, Rate::whole(fps), &mut clock).unwrap();
        Self { clock, pacer, tuning: Tuning::default() }
    }

    /// The time that the game was told to advance by, and the present.
    fn frame(&mut self, work: Nanos) -> (Nanos, Present) {
        let elapsed = self.pacer.begin_frame(&mut self.clock, &self.tuning);
        self.clock.work(work);
        (elapsed, self.pacer.before_present(&mut self.clock, &self.tuning))
    }

    fn play(&mut self, work: impl IntoIterator<Item = Nanos>) -> Vec<Present> {
        work.into_iter().map(|work| self.frame(work).1).collect()
    }
}

fn even(least: Nanos, most: Nanos, frames: usize) -> impl Iterator<Item = Nanos> {
    let mut rng = fastrand::Rng::with_seed(frames as u64);
    (0..frames).map(move |_| rng.i64(least..=most))
}

fn about(work: Nanos, frames: usize) -> impl Iterator<Item = Nanos> {
    even(work - 200 * US, work + 200 * US, frames)
}

fn mean_age(presents: &[Present]) -> Nanos {
    presents.iter().map(Present::input_age).sum::<Nanos>() / presents.len() as Nanos
}

fn misses(presents: &[Present]) -> usize {
    presents.iter().filter(|present| present.missed).count()
}

#[test]
fn each_placement_waits_in_its_own_place() {
    let run = |placement| {
        let presents = Game::new(Ideal, Method::Spin, placement, 100).play([3 * MS, 5 * MS, MS]);
        presents.iter().map(|present| [present.started / MS, present.at / MS]).collect::<Vec<_>>()
    };
    assert_eq!(run(Placement::AfterPresent), [[0, 3], [10, 15], [20, 21]]);
    assert_eq!(run(Placement::BeforePresent), [[0, 10], [10, 20], [20, 30]]);
    let last = Game::just_in_time(100).play([4 * MS; 20])[19];
    assert_eq!((last.started, last.finished, last.at), (195_900 * US, 199_900 * US, 200 * MS));
}

#[test]
fn every_method_keeps_its_own_rate_under_every_placement() {
    for (&method, &placement) in
        Method::ALL.iter().flat_map(|method| Placement::ALL.iter().map(move |one| (method, one)))
    {
        let presents = Game::new(Ideal, method, placement, 60).play([4 * MS; 61]);
        let span = presents[60].at - presents[30].at;
        let expected = match method {
            Method::MsRounded => 30 * 17 * MS,
            Method::MsTruncated => 30 * 16 * MS,
            _ => 500 * MS,
        };
        assert!((span - expected).abs() < 100, "{method}, {placement}: {span}");
        assert_eq!(misses(&presents), 0, "{method}, {placement}");
        let age = mean_age(&presents[30..]);
        let fresh = placement != Placement::BeforePresent;
        assert_eq!((4 * MS..=5 * MS).contains(&age), fresh, "{method}, {placement}: {age}");
    }
}

#[test]
fn uneven_work_is_presented_evenly_with_fresh_input_and_an_even_timestep() {
    let mut game = Game::just_in_time(100);
    let (elapsed, presents): (Vec<_>, Vec<_>) =
        even(3 * MS, 5 * MS, 1_000).map(|work| game.frame(work)).unzip();
    assert!(misses(&presents) <= 10 && mean_age(&presents) < 5_500 * US);
    assert!(presents.iter().all(|present| present.missed || present.at % (10 * MS) == 0));
    assert_eq!((elapsed[0], &elapsed[1..]), (0, &[10 * MS; 999][..]));
}

#[test]
fn its_own_oversleep_is_learnt() {
    let mut rng = fastrand::Rng::with_seed(1);
    let coarse = move |_: Nanos, deadline: Nanos| deadline + rng.i64(0..2 * MS);
    let presents =
        Game::new(coarse, Method::Hybrid, Placement::JustInTime, 60).play(about(4 * MS, 1_000));
    assert!(misses(&presents) <= 10 && mean_age(&presents) < 7 * MS);
}

#[test]
fn the_budget_trades_misses_for_input_age() {
    let [none, default, large] = [0.0, 1.0, 20.0].map(|percent| {
        let mut game = Game::just_in_time(100);
        game.tuning.set_miss_budget_percent(percent);
        let presents = game.play(even(2 * MS, 8 * MS, 2_000));
        assert!(misses(&presents) as f64 <= percent * 20.0, "{percent}: {}", misses(&presents));
        mean_age(&presents)
    });
    assert!(none == 10 * MS && default < 8_600 * US && large < default - 700 * US);
}

#[test]
fn a_cap_pays_input_age_for_a_rough_rhythm_but_not_for_rare_slow_frames() {
    let run = |every: usize| {
        let mut game = Game { tuning: Tuning::for_a_cap(), ..Game::just_in_time(60) };
        let work = (1..=1_200).map(|frame| if frame % every == 0 { 10 * MS } else { 4 * MS });
        game.play(work).split_off(200)
    };
    for every in [2, 3, 4] {
        assert_eq!(misses(&run(every)), 0, "every {every}");
    }
    let rare = run(40);
    assert!(misses(&rare) == 25 && mean_age(&rare) < 6 * MS, "{}", mean_age(&rare));
}

#[test]
fn spikes_are_ignored_while_the_budget_covers_them_and_allowed_for_beyond_it() {
    let run = |every: usize| {
        let work = (1..=3_000).map(|frame| if frame % every == 0 { 10 * MS } else { 4 * MS });
        Game::just_in_time(60).play(work)
    };
    let (rare, frequent) = (run(250), run(40));
    assert!(misses(&rare) == 12 && mean_age(&rare) < 4_300 * US);
    assert!(misses(&frequent) <= 30 && mean_age(&frequent) > 9 * MS);
}

#[test]
fn a_second_after_a_hitch_or_a_change_of_scene_it_has_recovered() {
    let rough: Vec<Nanos> = even(MS, 6 * MS, 25).collect();
    let events: [(&str, &[Nanos], Nanos); 6] = [
        ("a hitch within the period", &[6 * MS], 2 * MS),
        ("a long hitch", &[300 * MS], 2 * MS),
        ("ten slow frames", &[6 * MS; 10], 2 * MS),
        ("a rough stretch", &rough, 2 * MS),
        ("a heavier scene", &[], 5 * MS),
        ("a lighter scene", &[], 500 * US),
    ];
    for (fps, before) in [(30, 100), (60, 40), (60, 700), (144, 700)] {
        for (name, event, after) in events {
            let mut game = Game::just_in_time(fps as u64);
            game.play(about(2 * MS, before).chain(event.iter().copied()));
            let presents = game.play(about(after, 2 * fps));
            let (age, missed) = (mean_age(&presents[fps..fps + 10]), misses(&presents));
            assert!(age < after + 900 * US && missed <= 2, "{name} at {fps}: {age}, {missed}");
        }
    }
}

#[test]
fn rough_stretches_that_keep_coming_are_not_forgotten() {
    let stretch = |frames| about(4 * MS, 270).chain(even(4 * MS, 10 * MS, frames));
    let presents = Game::just_in_time(60).play((25..45).flat_map(stretch));
    assert!(misses(&presents) <= presents.len() / 100, "{}", misses(&presents));
}

#[test]
fn work_that_is_longer_than_the_period_is_never_delayed() {
    for &placement in Placement::ALL {
        let mut game = Game::new(Ideal, Method::Adaptive, placement, 100);
        let (elapsed, presents): (Vec<_>, Vec<_>) = (0..100).map(|_| game.frame(14 * MS)).unzip();
        assert_eq!((presents[99].at, misses(&presents)), (1_400 * MS, 99), "{placement}");
        let lost = presents[99].started - elapsed.iter().sum::<Nanos>();
        assert!(lost.abs() <= 10 * MS, "{placement}: {lost}");
    }
}

#[test]
fn the_rate_holds_when_one_of_the_two_calls_is_left_out() {
    for &placement in Placement::ALL {
        let mut game = Game::new(Ideal, Method::Spin, placement, 100);
        for _ in 0..=50 {
            game.pacer.begin_frame(&mut game.clock, &game.tuning);
        }
        assert_eq!(game.clock.now(), 500 * MS, "{placement}");
        for _ in 0..50 {
            game.pacer.before_present(&mut game.clock, &game.tuning);
        }
        assert!((990 * MS..=1_000 * MS).contains(&game.clock.now()), "{placement}");
    }
}

#[test]
fn the_placement_and_the_rate_can_change_in_the_middle_of_a_frame() {
    let mut game = Game::new(Ideal, Method::Spin, Placement::BeforePresent, 100);
    game.frame(MS);
    game.pacer.begin_frame(&mut game.clock, &game.tuning);
    game.pacer.set_placement(Placement::AfterPresent);
    game.pacer.set_rate(Rate::whole(50));
    game.clock.work(15 * MS);
    let present = game.pacer.before_present(&mut game.clock, &game.tuning);
    assert_eq!((present.at, present.missed, game.frame(MS).1.at), (30 * MS, false, 51 * MS));
}

#[test]
fn presents_lock_to_a_display_whose_reports_are_noisy_and_whose_rate_is_not_the_nominal_one() {
    const REFRESH: Nanos = 16_683_333;
    const PHASE: Nanos = 7 * MS;
    for (fps, report_every, claimed) in [(60, 1, "60"), (30, 1, "60"), (60, 60, "60000/1001")] {
        let (mut game, mut rng) = (Game::just_in_time(fps), fastrand::Rng::with_seed(1));
        let mut last = 0;
        for frame in 0..1_200 {
            if frame % report_every == 0 {
                let vblank = (last - PHASE).div_euclid(REFRESH) * REFRESH + PHASE;
                assert!(
                    game.pacer
                        .lock_to(vblank + rng.i64(-50 * US..50 * US), claimed.parse().unwrap())
                );
            }
            let at = game.frame(4 * MS).1.at;
            let off = (at - PHASE + REFRESH / 2) % REFRESH - REFRESH / 2;
            let refreshes = (at - last + REFRESH / 2) / REFRESH;
            let locked = off.abs() < 150 * US && refreshes == 60 / fps as Nanos;
            assert!(frame < 2 || locked, "{fps} fps, frame {frame}: {off} ns, {refreshes}");
            last = at;
        }
    }
}

#[test]
fn it_refuses_a_lock_that_would_change_its_rate_or_its_method() {
    let mut game = Game::just_in_time(100);
    assert!(!game.pacer.lock_to(MS, Rate::whole(144)));
    assert_eq!(game.play([MS; 10])[9].at, 100 * MS);
    let mut game = Game::new(Ideal, Method::MsPattern, Placement::JustInTime, 60);
    assert!(!game.pacer.lock_to(MS, Rate::whole(60)));
}
