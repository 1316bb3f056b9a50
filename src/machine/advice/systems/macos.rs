//! Findings about the ways in which macOS delays timers to save power.

use serde_json::json;

use super::check::{Check, point_near};
use crate::base::finding::{Finding, Kind};
use crate::library::time::Primitive;
use crate::machine::measure::{Host, Measurements};

pub const CHECKS: &[Check] = &[timer_leeway, background_qos, app_nap];

/// Waking from a deep idle state also makes a long sleep later than a short one, but by less.
const LEEWAY_FROM_US: f64 = 400.0;

fn timer_leeway(_: &Host, run: &Measurements) -> Option<Finding> {
    let ends = |sleep| Some((point_near(run, sleep, 1_000.0)?, point_near(run, sleep, 16_667.0)?));
    let (short, long) = ends(Primitive::MachWait).or_else(|| ends(Primitive::Sleep))?;
    if long.error_us.p50 < LEEWAY_FROM_US.max(3.0 * short.error_us.p50) {
        return None;
    }
    let critical = point_near(run, Primitive::Precise, long.requested_us)
        .map(|point| point.error_us.p50)
        .filter(|&late| late < long.error_us.p50 / 2.0);
    let advice = ["In a game's code, use several short sleeps, as `sliced` does. Or wake early by the delay \
         of a sleep as long as a frame, not by that of a short one.",
critical.map_or("", |_| " The critical kqueue timer that `adaptive` uses ends only {critical_late_us} late.")];
    Some(Finding::of(
        Kind::TimerLeeway,
        json!({
            "short_us": short.requested_us, "short_late_us": short.error_us.p50,
            "long_us": long.requested_us, "long_late_us": long.error_us.p50,
            "critical_late_us": critical,
        }),
        "A sleep of {short_us} ends {short_late_us} late, but one of {long_us} ends \
         {long_late_us} late. To save power, macOS delays a long sleep more than a short one.",
        &advice.concat(),
    ))
}

fn background_qos(host: &Host, _: &Measurements) -> Option<Finding> {
    let class = host.timers.thread_qos.as_deref()?;
    matches!(class, "utility" | "background").then(|| {
        Finding::of(
            Kind::BackgroundQos,
            json!({"class": class}),
            "The measuring thread had a low priority (the QoS class `{class}`), which it got from \
             the program that started Tickscope. macOS lets such a thread's sleeps end tens of \
             milliseconds late.",
            "Start Tickscope from Terminal or Finder, and measure again. In a game's code, give \
             the thread that runs the frames the class `user-interactive`.",
        )
    })
}

fn app_nap(host: &Host, _: &Measurements) -> Option<Finding> {
    host.timers.app_nap_off?.then(|| {
        Finding::of(
            Kind::AppNap,
            json!({}),
            "macOS slows the timers of a program that plays no sound and whose window is hidden. \
             This is called App Nap. Tickscope turned it off for itself, so it did not affect \
             this run.",
            "If a game must keep its rate while hidden, its code should begin a user-initiated \
             activity with `NSProcessInfo`.",
        )
    })
}
