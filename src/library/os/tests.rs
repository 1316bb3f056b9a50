//! What every back end must do. These check orders and identities, and never a speed.

use super::*;

#[test]
fn waits_can_move_to_another_thread() {
    let mut waits = Waits::default();
    let opened = std::thread::spawn(move || waits.open(Primitive::Precise));
    assert_eq!(opened.join().unwrap(), Ok(()));
}

#[test]
fn a_system_opens_its_own_primitives_and_says_where_the_others_exist() {
    assert!(PRIMITIVES.contains(&BEST_WAIT));
    for &primitive in Primitive::ALL {
        let expected =
            if PRIMITIVES.contains(&primitive) { Ok(()) } else { Err(primitive.missing()) };
        assert_eq!(Waits::default().open(primitive), expected);
    }
}

#[test]
fn every_sleep_lets_time_pass_and_returns_from_a_deadline_that_is_gone() {
    for &primitive in PRIMITIVES {
        let mut waits = Waits::default();
        waits.open(primitive).unwrap();
        let start = now();
        waits.sleep_until(primitive, 0);
        waits.sleep_until(primitive, start + 40_000_000);
        // Windows may end a sleep up to one tick early.
        assert!(now() >= start + 20_000_000, "{}", primitive.id());
    }
}

#[test]
fn the_counter_at_its_frequency_tells_the_same_time_as_the_clock() {
    let (before, reading, after) = (now(), counter(), now());
    let time = (u128::from(reading) * 1_000_000_000 / u128::from(counter_hz())) as Nanos;
    assert!((before..=after).contains(&time), "{before} {time} {after}");
}
