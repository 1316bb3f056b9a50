//! The library as a game links it. These use the real clock, and assert nothing about speed.
#![expect(clippy::disallowed_methods, reason = "the API takes an `Instant`")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::time::{Duration, Instant};

use tickscope::{LatePolicy, Limiter, Method, Pacer, Rate, Sleeper};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

#[expect(unsafe_code, reason = "an allocator can only be counted by wrapping it")]
// SAFETY: every call goes unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn waiting_does_not_allocate() {
    let unused = ALLOCATIONS.get();
    let (mut limiter, mut sleeper) = (Limiter::new("1000".parse().unwrap()), Sleeper::new());
    let before = ALLOCATIONS.get();
    assert!(before > unused, "the counter counts");
    for frame in 0..80 {
        limiter.set_rate(Rate::new(500 + frame, 1).unwrap());
        limiter.wait();
        sleeper.sleep_until(Instant::now() + Duration::from_micros(300));
    }
    assert_eq!((ALLOCATIONS.get(), limiter.stats().frames), (before, 80));
}

#[test]
fn pacing_does_not_allocate_even_once_its_history_is_full() {
    let mut pacer = Pacer::new(Rate::whole(4_000));
    let before = ALLOCATIONS.get();
    for _ in 0..700 {
        assert!(pacer.lock_to_vblank(Instant::now(), Rate::whole(4_000), Duration::MAX));
        pacer.begin_frame();
        pacer.before_present();
    }
    assert_eq!((ALLOCATIONS.get(), pacer.stats().frames), (before, 700));
}

#[test]
fn a_limiter_can_move_to_another_thread_and_takes_any_setting() {
    let mut limiter = Limiter::with_method("2000".parse().unwrap(), Method::Hybrid).unwrap();
    limiter.set_margin(Duration::MAX);
    limiter.set_cpu_budget(f64::NAN);
    limiter.set_late_policy(LatePolicy::Skip);
    let game = std::thread::spawn(move || {
        limiter.wait();
        let counted = limiter.stats().frames;
        limiter.reset_stats();
        (counted, limiter.stats().frames)
    });
    assert_eq!(game.join().unwrap(), (1, 0));
}

#[test]
fn another_systems_method_is_refused_and_not_replaced() {
    let refusals = [Method::Timerfd, Method::WinSleep, Method::MachWait].map(|method| {
        Limiter::with_method("60".parse().unwrap(), method).err().map(|why| why.to_string())
    });
    assert_eq!(
        refusals.iter().flatten().filter(|why| why.starts_with("it exists only on")).count(),
        2
    );
}
