//! Findings about the timer resolution and the power settings of Windows.

use serde_json::json;

use super::check::{Check, point_near};
use crate::base::finding::{Finding, Kind};
use crate::library::time::Primitive;
use crate::machine::measure::{Host, Measurements, SleepPoint};

pub const CHECKS: &[Check] = &[
    sleep_ticks,
    resolution_per_process,
    resolution_borrowed,
    resolution_ignored,
    no_high_resolution_timer,
    timer_throttling,
    power_saver_plan,
];

/// A short sleep takes 1 to 2 ms at a raised resolution, and 10 to 16 ms at the default one.
const TICK_BOUND_US: f64 = 7_000.0;

const FIRST_BUILD_OF_2004: u32 = 19_041;
const FIRST_BUILD_OF_11: u32 = 22_000;

fn build(host: &Host) -> Option<u32> {
    host.kernel.parse().ok()
}

/// How long the median sleep lasted.
fn length_us(point: &SleepPoint) -> f64 {
    point.requested_us + point.error_us.p50
}

/// The length of `Sleep(1)` in a process that asked for no resolution.
fn plain_sleep_us(host: &Host, run: &Measurements) -> Option<f64> {
    let on_curve = || point_near(run, Primitive::WinSleep, 500.0).map(length_us);
    host.timers.shortest_sleep_ns.map(|ns| ns as f64 / 1e3).or_else(on_curve)
}

/// The length of `Sleep(1)` after `timeBeginPeriod(1)`. `Sleep` rounds a shorter request up to 1 ms.
fn raised_sleep_us(run: &Measurements) -> Option<f64> {
    point_near(run, Primitive::WinSleep1ms, 500.0).map(length_us)
}

fn sleep_ticks(host: &Host, run: &Measurements) -> Option<Finding> {
    let tick = plain_sleep_us(host, run).filter(|&length| length > TICK_BOUND_US)?;
    let frame = point_near(run, Primitive::WinSleep, 16_667.0);
    let raised = raised_sleep_us(run).filter(|&length| length <= TICK_BOUND_US);
    let message = [
        "Sleep(1) takes {tick_us}",
        frame.map_or("", |_| ", and a sleep of {frame_us} takes {frame_sleep_us}"),
        ". At the default timer resolution Windows ends a sleep only at a clock tick, so a game \
         that sleeps in every frame cannot pass about {highest_fps} fps.",
        raised.map_or("", |_| " After timeBeginPeriod(1), Sleep(1) takes {raised_us}."),
    ];
    let timer = match host.timers.high_resolution_timer {
        Some(false) => "call",
        _ => "wait on a high-resolution waitable timer, as `hybrid` and `adaptive` do, or call",
    };
    Some(Finding::of(
        Kind::SleepTicks,
        json!({
            "tick_us": tick, "highest_fps": (1e6 / tick).round(), "raised_us": raised,
            "frame_us": frame.map(|point| point.requested_us), "frame_sleep_us": frame.map(length_us),
        }),
        &message.concat(),
        &format!(
            "Turn the game's cap off, and set one in the graphics driver. In a game's code, \
             {timer} timeBeginPeriod(1)."
        ),
    ))
}

fn resolution_per_process(host: &Host, run: &Measurements) -> Option<Finding> {
    let claimed = host.timers.timer_resolution_ns? as f64 / 1e3;
    let measured = plain_sleep_us(host, run)?;
    (measured > TICK_BOUND_US && measured > 3.0 * claimed).then(|| {
        Finding::of(
            Kind::TimerResolutionPerProcess,
            json!({"claimed_us": claimed, "sleep_us": measured}),
            "Windows claims a timer resolution of {claimed_us}, yet Sleep(1) takes {sleep_us}. \
             Another program raised the resolution. Since Windows 10 version 2004, that helps \
             only the programs that ask for it themselves.",
            "In a game's code, call timeBeginPeriod(1). A separate timer resolution tool does not \
             help: it changes the resolution that Windows reports, but not the game's sleeps.",
        )
    })
}

fn resolution_borrowed(host: &Host, run: &Measurements) -> Option<Finding> {
    let measured = plain_sleep_us(host, run).filter(|&length| length <= TICK_BOUND_US)?;
    let cause = if host.timers.global_timer_requests == Some(true) {
        "GlobalTimerResolutionRequests is set, so when one program raises it, all programs get it"
    } else if build(host).is_some_and(|build| build < FIRST_BUILD_OF_2004) {
        "Before Windows 10 version 2004, when one program raises it, all programs get it"
    } else {
        "Something loaded into this process, such as a graphics driver or an overlay, probably \
         raised it"
    };
    Some(Finding::of(
        Kind::TimerResolutionBorrowed,
        json!({"sleep_us": measured}),
        &format!(
            "Sleep(1) takes only {{sleep_us}}, although Tickscope did not raise the timer \
             resolution. {cause}. On most machines, Sleep(1) takes about 15.6 ms."
        ),
        "Choose a method that raises the resolution itself, or that does not depend on it. \
         `win-sleep` will do worse on other machines than in this run.",
    ))
}

fn resolution_ignored(_: &Host, run: &Measurements) -> Option<Finding> {
    let measured = raised_sleep_us(run).filter(|&length| length > TICK_BOUND_US)?;
    Some(Finding::of(
        Kind::TimerResolutionIgnored,
        json!({"sleep_us": measured}),
        "Sleep(1) takes {sleep_us} even after timeBeginPeriod(1). Windows ignores that request \
         when it slows a program down to save power, for example while the program's window is \
         hidden.",
        "Measure again with the window in view and the machine plugged in. In a game's code, \
         prefer a high-resolution waitable timer, which needs no raised resolution.",
    ))
}

fn no_high_resolution_timer(host: &Host, _: &Measurements) -> Option<Finding> {
    (!host.timers.high_resolution_timer?).then(|| {
        Finding::of(
            Kind::NoHighResolutionTimer,
            json!({}),
            "A high-resolution waitable timer could not be created. It needs Windows 10 version \
             1803 or later. Without it, sleeps are exact only to about 1 ms, so accurate frames \
             cost more CPU.",
            "Update Windows, or use `adaptive`, which raises the timer resolution instead.",
        )
    })
}

fn timer_throttling(host: &Host, _: &Measurements) -> Option<Finding> {
    build(host).filter(|&build| build >= FIRST_BUILD_OF_11)?;
    let cause = "Windows 11 takes a raised timer resolution away from a program whose window is \
                 covered or minimised";
    Some(if host.timers.timer_throttling_off? {
        Finding::of(
            Kind::TimerThrottling,
            json!({}),
            &format!(
                "{cause}. Tickscope turned this throttling off for itself, so it did not affect \
                 this run."
            ),
            "If a game must keep its rate while hidden, its code should turn off \
             `PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION` with `SetProcessInformation`. A \
             graphics driver may cap background programs too, which this run cannot see.",
        )
    } else {
        Finding::of(
            Kind::TimerThrottlingRefused,
            json!({}),
            &format!("{cause}. Tickscope asked to turn this throttling off, but Windows refused."),
            "Keep the window in view for the whole run, or the `win-sleep-1ms` figures will be \
             wrong.",
        )
    })
}

fn power_saver_plan(host: &Host, _: &Measurements) -> Option<Finding> {
    (host.timers.power_plan.as_deref()? == "power saver").then(|| {
        Finding::of(
            Kind::PowerSaverPlan,
            json!({}),
            "The Power saver plan keeps cores slow or asleep for longer. A thread then wakes \
             later, and a frame's work takes longer.",
            "Choose Balanced in Control Panel, Power Options, and measure again.",
        )
    })
}
