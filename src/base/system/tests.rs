//! What every back end must tell the application.

use super::*;
use crate::library::os::now;

#[test]
fn the_first_clock_is_the_one_that_times_everything() {
    let first = clocks()[0];
    let (before, reading, after) = (now(), (first.read)(), now());
    let time = (reading as f64 * first.tick_ns) as Nanos;
    // The product is rounded as a float.
    assert!((before - 100..=after + 100).contains(&time), "{before} {time} {after}");
}

#[test]
fn this_systems_facts_survive_a_preset() {
    let facts = timer_facts(&MeasuringGuard::hold());
    assert_ne!(facts, TimerFacts::default());
    let text = serde_json::to_string(&facts).unwrap();
    assert_eq!(serde_json::from_str::<TimerFacts>(&text).unwrap(), facts);
}
