use std::sync::atomic::AtomicU64;

use super::game_thread::Board;
use super::ring::{CAPACITY, Cap, Counters, NAME_BYTES, Path, Ring, Sample, WORDS};
use super::surface::{Presenter, Purpose, Surface};
use super::thread_times::{Asked, ThreadTimes};
use crate::library::limiter::{Method, Placement};
use crate::library::time::{
    Clock, Ideal, MICROSECOND as US, MILLISECOND as MS, Nanos, Rate, SECOND, VirtualClock,
};

pub fn memory() -> Vec<AtomicU64> {
    (0..WORDS).map(|_| AtomicU64::new(0)).collect()
}

/// A game on the virtual clock, which reports to the library as the hooks would.
pub struct ModelGame<'a> {
    pub ring: Ring<'a>,
    pub clock: VirtualClock<Ideal>,
    pub presenter: Presenter<'static>,
    /// The totals that the system would count. The clock gives the CPU time.
    pub counters: Counters,
    pub tally: ThreadTimes,
    pub purpose: Purpose<'a>,
    surface: Surface,
}

impl<'a> ModelGame<'a> {
    pub fn new(ring: Ring<'a>) -> Self {
        static BOARD: Board = Board::new();
        let name = std::array::from_fn::<_, NAME_BYTES, _>(|at| *b"=quake".get(at).unwrap_or(&0));
        let purpose = Purpose { ring: Some(ring), standing_cap: None };
        Self {
            ring,
            purpose,
            clock: VirtualClock::new(Ideal),
            presenter: Presenter {
                process: 7,
                thread: 7,
                name,
                path: Path::Vulkan,
                sees_waits: true,
                meter: &|_| Counters::default(),
                board: &BOARD,
                cpu_time_of: |_| None,
            },
            counters: Counters::default(),
            tally: ThreadTimes::default(),
            surface: Surface::new(purpose, None),
        }
    }

    pub fn sleep(&mut self, asked: Nanos, late: Nanos) {
        self.clock.stall(asked + late);
        self.tally.sleep(Asked::For(asked), asked + late);
    }

    pub fn sleep_to_deadline(&mut self, length: Nanos) {
        self.clock.stall(length);
        self.tally.sleep(Asked::Until(length), length);
    }

    pub fn spin(&mut self, length: Nanos) {
        self.tally.mark(self.clock.now());
        for _ in 0..length / (10 * US) {
            self.clock.work(10 * US);
            self.tally.mark(self.clock.now());
        }
    }

    pub fn present(&mut self, length: Nanos) {
        self.try_to_present(length, true);
    }

    fn try_to_present(&mut self, length: Nanos, succeeds: bool) {
        let counters = self.counters;
        let presenter = Presenter { meter: &|cpu| Counters { cpu, ..counters }, ..self.presenter };
        self.surface.before_present(self.purpose, &mut self.clock, &mut self.tally, &presenter);
        self.clock.stall(length);
        self.surface.after_present(self.purpose, &mut self.clock, &mut self.tally, succeeds);
    }
}

fn drain(ring: Ring<'_>) -> Vec<Sample> {
    std::iter::from_fn(|| ring.pop()).collect()
}

#[test]
fn a_frame_is_split_into_its_parts() {
    let memory = memory();
    let mut game = ModelGame::new(Ring::new(&memory).unwrap());
    game.present(2 * MS);
    // Polls before a long sleep are work, and a few polls are no spin.
    game.spin(3 * MS);
    game.sleep(5 * MS, 70 * US);
    game.spin(MS);
    game.clock.stall(4 * MS);
    game.spin(20 * US);
    game.present(0);
    let [Sample { interval, spent, one_sleep, process: 7, path: Path::Vulkan, .. }] =
        drain(game.ring)[..]
    else {
        panic!("there is not one frame");
    };
    assert_eq!((interval, one_sleep), (15_090 * US, [5 * MS, 5_070 * US]));
    assert_eq!(
        (spent.present, spent.slept, spent.spun, spent.unseen),
        (2 * MS, 5_070 * US, MS, 4 * MS)
    );
    assert_eq!((spent.sleeps, spent.whole_ms_sleeps, spent.held), (1, 1, 0));
}

#[test]
fn a_present_that_failed_ends_no_frame() {
    let memory = memory();
    let mut game = ModelGame::new(Ring::new(&memory).unwrap());
    for succeeds in [true, false, true] {
        game.clock.work(4 * MS);
        game.try_to_present(MS, succeeds);
    }
    let seen = |it: &Sample| (it.interval, it.spent.present, it.counters.unwrap().cpu);
    assert_eq!(drain(game.ring).iter().map(seen).collect::<Vec<_>>(), [(10 * MS, 2 * MS, 8 * MS)]);
}

#[test]
fn a_frame_between_two_threads_is_not_split() {
    let memory = memory();
    let mut game = ModelGame::new(Ring::new(&memory).unwrap());
    for thread in [1, 2, 2] {
        game.presenter.thread = thread;
        game.sleep(MS, 0);
        game.present(0);
    }
    let seen: Vec<_> = drain(game.ring).iter().map(|it| (it.is_split, it.spent.slept)).collect();
    assert_eq!(seen, [(false, 0), (true, MS)]);
}

#[test]
fn a_cap_holds_under_every_placement_and_ends_with_the_recorder() {
    for &placement in Placement::ALL {
        let memory = memory();
        let mut game = ModelGame::new(Ring::new(&memory).unwrap());
        game.ring.show_life(game.clock.now());
        game.ring.set_cap(Some(Cap {
            rate: Rate::whole(50),
            method: Method::SleepDeadline,
            placement,
        }));
        let start = game.clock.now();
        for _ in 0..200 {
            game.clock.work(3 * MS);
            game.present(MS);
        }
        let frames = drain(game.ring);
        for frame in frames.iter().skip(2).take_while(|frame| frame.end - start < 3 * SECOND) {
            assert_eq!(
                (frame.interval, frame.spent.held, frame.spent.slept),
                (20 * MS, 16 * MS, 0)
            );
        }
        let last = frames.last().unwrap();
        assert_eq!((last.interval, last.setting), (4 * MS, Some(0)), "{placement}");
    }
}

#[test]
fn a_standing_cap_needs_no_recorder_and_outlasts_a_pause() {
    let memory = memory();
    let mut game = ModelGame::new(Ring::new(&memory).unwrap());
    game.purpose = Purpose { ring: None, standing_cap: "50 sleep-deadline".parse().ok() };
    for pause in [0, 3_600 * SECOND] {
        game.clock.stall(pause);
        let mut frame = || {
            game.clock.work(3 * MS);
            game.present(MS);
            game.clock.now()
        };
        let ends: Vec<_> = (0..400).map(|_| frame()).collect();
        assert_eq!(ends[399] - ends[349], SECOND);
    }
    assert_eq!(drain(game.ring), []);
}

#[test]
fn a_cap_is_read_back_from_its_text() {
    let rate = "60000/1001".parse().unwrap();
    let cap = Cap { rate, method: Method::Hybrid, placement: Placement::AfterPresent };
    assert_eq!(cap.to_string().parse(), Ok(cap));
    for text in ["", "0", "60 fast", "60 adaptive soon", "60 adaptive just-in-time now"] {
        assert_eq!(text.parse::<Cap>(), Err(()), "{text}");
    }
}

#[test]
fn a_full_ring_counts_what_it_loses_and_then_goes_on() {
    let memory = memory();
    let mut game = ModelGame::new(Ring::new(&memory).unwrap());
    (0..=CAPACITY + 5).for_each(|_| game.present(MS));
    assert_eq!((drain(game.ring).len(), game.ring.lost()), (CAPACITY, 5));
    game.present(MS);
    assert_eq!(drain(game.ring)[0].interval, MS);
}

#[test]
fn writers_on_many_threads_lose_no_frame_uncounted() {
    let memory = memory();
    let ring = Ring::new(&memory).unwrap();
    let mut read = 0;
    std::thread::scope(|scope| {
        let write = move |length| {
            let mut game = ModelGame::new(ring);
            game.presenter.process = length as u32;
            (0..=10_000).for_each(|_| game.present(length));
        };
        let writers = [1, 2, 3].map(|length| scope.spawn(move || write(length)));
        while writers.iter().any(|writer| !writer.is_finished()) || ring.is_behind() {
            let frames = drain(ring);
            assert!(frames.iter().all(|frame| frame.interval == Nanos::from(frame.process)));
            read += frames.len() as u64;
            std::thread::yield_now();
        }
    });
    assert_eq!(read + ring.lost(), 30_000);
}
