//! The sentences about a game's waits, and the method of ours that they are most like.

use super::waits::{Unseen, WaitPattern, WaitStyle, Waits};
use super::{is_near, usual_rate};
use crate::base::duration::format_duration;
use crate::game::capture::Excerpt;
use crate::library::limiter::Method;
use crate::library::probe::ring::Translator;
use crate::library::time::Rate;

/// A recorded game's waits, with their sentences. `advised` is the last benchmark's pick.
pub fn waits_of(excerpt: &Excerpt<'_>, advised: Option<(Method, Rate)>) -> Option<Waits> {
    let (mut waits, pattern) = Waits::measure(excerpt)?;
    describe(&mut waits, &pattern, advised);
    Some(waits)
}

fn describe(waits: &mut Waits, pattern: &WaitPattern, advised: Option<(Method, Rate)>) {
    let nearest = nearest(waits, pattern);
    let sentences =
        bent_cap(pattern).into_iter().chain([manner(waits, pattern)]).chain(translated(pattern));
    waits.summary = sentences.collect::<Vec<_>>().join(" ");
    waits.nearest_method = nearest.map(Method::id);
    waits.advice = match nearest {
        Some(nearest) => Some(better(nearest, advised, has_a_fault(waits, pattern))),
        None if waits.style == WaitStyle::None && pattern.cap.is_none() => {
            Some(format!("Its frames are then as uneven as its work. {}", instead(advised)))
        }
        None => None,
    };
}

fn nearest(waits: &Waits, pattern: &WaitPattern) -> Option<Method> {
    let holds_a_rate = pattern.period.is_none_or(|period| {
        let whole = pattern.to_deadline.then(|| (1e9 / period).round());
        let rate = pattern.meant.or(usual_rate(period)).or(whole);
        rate.is_some_and(|rate| is_near(1e9 / period, rate, 0.001))
    });
    Some(match (waits.style, pattern.bent_cap) {
        (WaitStyle::None | WaitStyle::Present | WaitStyle::NotSeen, _) => return None,
        (_, Some((_, method))) => method,
        (WaitStyle::Sliced, _) => Method::Sliced,
        (WaitStyle::SleepSpin, _) => Method::Hybrid,
        (WaitStyle::Spin, _) => Method::Spin,
        (WaitStyle::OneSleep, _) if holds_a_rate => Method::SleepDeadline,
        (WaitStyle::OneSleep, _) => Method::Sleep,
    })
}

fn bent_cap(pattern: &WaitPattern) -> Option<String> {
    let ((cap, _), period) = pattern.bent_cap.zip(pattern.period)?;
    Some(format!(
        "This game {} whole milliseconds, so {} cap of {} runs at {:.1}.",
        if pattern.whole_ms_sleeps { "sleeps" } else { "counts" },
        if pattern.meant.is_some() { "its" } else { "a" },
        (cap * 100.0).round() / 100.0,
        1e9 / period
    ))
}

fn manner(waits: &Waits, pattern: &WaitPattern) -> String {
    let game = if pattern.bent_cap.is_some() { "It" } else { "This game" };
    let asked = format_duration(waits.requested_ms.p50.unwrap_or(0.0) * 1e6);
    let late = |us: Option<f64>| format_duration(us.unwrap_or(0.0) * 1e3);
    let (usually, worst) = (late(waits.oversleep_us.p50), late(waits.oversleep_us.p99));
    let share = |percent: Option<f64>| match percent.unwrap_or(0.0) {
        percent @ ..9.5 => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    };
    let spin = share(waits.spin_percent);
    let whole = if pattern.whole_ms_sleeps && pattern.bent_cap.is_none() {
        " in whole milliseconds"
    } else {
        ""
    };
    let count = waits.sleeps_per_frame.unwrap_or(0.0);
    let often = if count < 1.5 { "once".to_owned() } else { format!("{count:.0} times") };
    match (waits.style, pattern.unseen) {
        (WaitStyle::OneSleep, _) => format!(
            "{game} sleeps {often} a frame{whole}, usually for {asked}. It wakes {usually} late, and \
             one time in a hundred {worst} late or more."
        ),
        (WaitStyle::Sliced, _) => {
            let then = if waits.spin_percent.is_some_and(|percent| percent >= 0.5) {
                format!("and then spins, for {spin} of its time")
            } else {
                "so a frame can start a whole sleep late".to_owned()
            };
            format!("{game} sleeps {often} a frame, for {asked} each time, {then}.")
        }
        (WaitStyle::SleepSpin, _) => format!(
            "{game} sleeps{whole}, usually for {asked}, and then spins until the frame is due. \
             The spin takes {spin} of its time."
        ),
        (WaitStyle::Spin, _) => format!(
            "{game} does not sleep. It reads the clock until the frame is due, which keeps a core \
             busy for {spin} of the time."
        ),
        (WaitStyle::Present, _) => format!(
            "No limiter of its own holds this game back. It spends {} of its time in the present \
             call and the driver, held by vsync, the GPU or another tool's cap.",
            share(waits.present_percent)
        ),
        (WaitStyle::None, _) => match pattern.cap {
            Some(cap) => {
                format!("This game does not wait by itself under Tickscope's cap of {cap}.")
            }
            None => {
                "This game does not wait: each frame starts when the last one is done.".to_owned()
            }
        },
        (WaitStyle::NotSeen, Some(Unseen::OffCpu(time))) => format!(
            "This game's wait was not seen. Its thread is off the CPU for {} a frame, \
             in no call that Tickscope watches. It may wait for another thread, make its own \
             system calls, or lose its core to other programs.",
            format_duration(time as f64)
        ),
        (WaitStyle::NotSeen, Some(Unseen::Steady)) => "This game's wait was not seen. Its frames \
            are steadier than work alone would make them, so it probably watches a clock that \
            Tickscope cannot see."
            .to_owned(),
        (WaitStyle::NotSeen, _) if pattern.translator.is_some() => {
            "This game's wait and its work were not seen. The frame times are still right."
                .to_owned()
        }
        (WaitStyle::NotSeen, _) => "This game's wait was not seen. Either the game draws from \
            several threads, or its launcher blocked the part of Tickscope that sees waits. The \
            frame times are still right."
            .to_owned(),
    }
}

fn translated(pattern: &WaitPattern) -> Option<String> {
    let name = pattern.translator?.summary();
    let thread = match pattern.unseen {
        Some(Unseen::NoThread) => "and none of the game's threads could be tied to the frames",
        _ => "and these figures are about the game's thread",
    };
    let cost = pattern.translator.zip(pattern.cap).map(|(it, cap)| cost_of_our_cap(it, cap));
    Some(format!("{name} presents on a thread of its own, {thread}.{}", cost.unwrap_or_default()))
}

/// A translator's own cap holds the game's thread, and takes only whole numbers.
fn cost_of_our_cap(translator: Translator, cap: Rate) -> String {
    let cost = " The cap holds only the presenting thread, so the game can run up to three frames \
        ahead, and its input is that much older.";
    let (name, cap) = (translator.summary(), cap.as_f64().round());
    let variable = match translator {
        Translator::WineD3d => return cost.to_owned(),
        // DXVK 3.0 dropped DXVK_FRAME_RATE. These keys work before and after it.
        Translator::Dxvk => {
            format!("DXVK_CONFIG=\"dxgi.maxFrameRate = {cap}; d3d9.maxFrameRate = {cap}\"")
        }
        Translator::Vkd3d => format!("VKD3D_FRAME_RATE={cap}"),
    };
    format!("{cost} For fresher input, set `{variable}` instead, which is the cap of {name}.")
}

/// Whether its limiter misses the rate, starts frames unevenly, or keeps a core busy.
fn has_a_fault(waits: &Waits, pattern: &WaitPattern) -> bool {
    /// `adaptive` spins for far less than this, even on a busy machine.
    const WASTEFUL_SPIN_PERCENT: f64 = 10.0;
    let spin = waits.spin_percent.unwrap_or(0.0);
    match nearest(waits, pattern) {
        Some(Method::SleepDeadline) => pattern.whole_ms_sleeps,
        Some(Method::Sliced) => !(0.5..WASTEFUL_SPIN_PERCENT).contains(&spin),
        Some(Method::Hybrid) => spin >= WASTEFUL_SPIN_PERCENT,
        _ => true,
    }
}

fn better(nearest: Method, advised: Option<(Method, Rate)>, has_a_fault: bool) -> String {
    let like = format!("Of Tickscope's methods, it is most like `{nearest}`.");
    match advised {
        Some((method, rate)) if method == nearest => {
            format!("{like} That is what this machine's benchmark advised, at {rate} fps.")
        }
        _ if has_a_fault => format!(
            "{like} {} If the game is yours, run `tickscope bench -o mine.json` and then `tickscope \
             export mine.json --to c` (or `rust`, or `python`) for a limiter to paste.",
            instead(advised)
        ),
        _ => format!("{like} {}", instead(advised)),
    }
}

fn instead(advised: Option<(Method, Rate)>) -> String {
    match advised {
        Some((method, rate)) => {
            format!("On this machine, the benchmark advised `{method}`, at {rate} fps.")
        }
        None => "On most machines, `adaptive` holds an exact rate with little CPU.".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translator_with_a_cap_of_its_own_offers_it_in_whole_numbers() {
        let offer = |translator| cost_of_our_cap(translator, "59.94".parse().unwrap());
        assert!(offer(Translator::Dxvk).contains("DXVK_CONFIG=\"dxgi.maxFrameRate = 60; "));
        assert!(offer(Translator::Vkd3d).contains("`VKD3D_FRAME_RATE=60`"));
        assert!(offer(Translator::WineD3d).ends_with("that much older."));
    }
}
