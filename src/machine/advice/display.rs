//! The cap that suits a display.

use super::{DisplayAdvice, Requirements};
use crate::base::Extra;
use crate::base::display::Display;
use crate::base::duration::format_duration;
use crate::library::time::Rate;

/// Advice for a run at the `measured` rate, if anything is known of the display.
pub fn advise(measured: Rate, requirements: &Requirements) -> Option<DisplayAdvice> {
    let display = Some(requirements.display).filter(|display| display.is_known())?;
    let best = display.highest_cap().filter(|_| requirements.follows_display == Some(measured));
    let fps = best.unwrap_or(measured);
    let (cap_fps, vsync, reason) = match (display.hz, display.vrr) {
        (None, _) => (fps, true, NO_LIMIT_GIVEN.to_owned()),
        (Some(hz), vrr) if requirements.fixed_rate => {
            let (vsync, reason) = for_fixed_rate(hz, vrr, measured);
            (measured, vsync, format!("The program must run at exactly {measured} fps. {reason}"))
        }
        (Some(hz), true) => on_variable(hz, fps),
        (Some(hz), false) => on_fixed(hz, fps),
    };
    Some(DisplayAdvice { cap_fps, vsync, reason, extra: Extra::new() })
}

const NO_LIMIT_GIVEN: &str = "A variable-refresh display shows this rate evenly, if it is a few fps \
    under the display's highest rate. Give that rate to have it checked. Leave vsync on.";

fn on_variable(hz: Rate, fps: Rate) -> (Rate, bool, String) {
    let highest = Display::variable(hz).highest_cap().unwrap_or(hz);
    let reason = if fps < highest {
        format!(
            "This cap suits your {hz} Hz variable-refresh display. So does any cap up to \
             {highest} fps. Leave vsync on."
        )
    } else {
        format!(
            "This cap keeps the game just under the limit of your {hz} Hz variable-refresh \
             display, so frames do not tear or wait in a queue. Leave vsync on."
        )
    };
    (fps.min(highest), true, reason)
}

fn on_fixed(hz: Rate, fps: Rate) -> (Rate, bool, String) {
    let cap = Display::fixed(hz).cap_for(fps);
    let divisor = (hz.as_f64() / cap.as_f64()).round();
    let instruction = if cap == hz {
        format!(
            "Turn vsync on. Your {hz} Hz display then sets the pace, and you need the cap only if \
             the game has no vsync."
        )
    } else {
        format!(
            "Turn vsync on. Each frame then stays for exactly {divisor} refreshes of your {hz} Hz display."
        )
    };
    let beat = 1.0 / (hz.as_f64() - divisor * fps.as_f64()).abs();
    let why = if cap == fps {
        String::new()
    } else if beat >= 1.0 {
        format!(" At {fps} fps, motion would hitch every {}.", format_duration(beat * 1e9))
    } else if fps > hz {
        format!(" The display cannot show {fps} fps.")
    } else {
        let other = hz.divided(if cap > fps { divisor + 1.0 } else { divisor - 1.0 } as u64);
        format!(
            " At {fps} fps, some frames would stay longer than others. A cap of {other} fps is \
             smooth too."
        )
    };
    (cap, true, instruction + &why)
}

/// The rate cannot change, so the advice is about the display. Vsync is advised only where it
/// leaves the rate as it is.
fn for_fixed_rate(hz: Rate, vrr: bool, fps: Rate) -> (bool, String) {
    let rate = fps.as_f64();
    if vrr && fps <= hz {
        return (
            true,
            format!(
                "Your {hz} Hz variable-refresh display shows that rate evenly. Leave vsync on."
            ),
        );
    }
    let ratio = hz.as_f64() / rate;
    let beat_hz = (hz.as_f64() - ratio.round() * rate).abs();
    // 59.94 and 60000/1001 differ by a frame in five hours.
    if beat_hz < 1e-3 {
        let refreshes = ratio.round();
        return (
            true,
            format!(
                "Your {hz} Hz display refreshes at {refreshes} times that rate, so motion is \
                 even. Turn vsync on."
            ),
        );
    }
    let judder = if ratio < 1.0 {
        format!("a frame is lost every {}", format_duration(1e9 / (rate - hz.as_f64())))
    } else if beat_hz < 1.0 {
        format!("motion will hitch every {}", format_duration(1e9 / beat_hz))
    } else {
        let stay = |refreshes: f64| format_duration(refreshes * 1e9 / hz.as_f64());
        format!(
            "some frames stay for {} and others for {}, so motion judders",
            stay(ratio.floor()),
            stay(ratio.ceil())
        )
    };
    let mode = (rate * ratio.floor().max(1.0) * 1e3).round() / 1e3;
    let variable = if vrr { "" } else { "turn on variable refresh or " };
    let reason = format!(
        "On your {hz} Hz display, {judder}. For even motion, {variable}set the display to {mode} \
         Hz. If you cannot, turn vsync off and use only the cap."
    );
    (false, reason)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advice(hz: &str, vrr: bool, fps: &str, fixed_rate: bool) -> DisplayAdvice {
        let bar = crate::machine::ranking::Goal::Balanced.bar();
        let requirements = Requirements {
            bar,
            display: Display { hz: hz.parse().ok(), vrr },
            logic_hz: Rate::whole(60),
            fixed_rate,
            follows_display: None,
        };
        advise(fps.parse().unwrap(), &requirements).unwrap()
    }

    #[test]
    fn variable_refresh_with_no_rate_keeps_the_measured_cap() {
        let advice = advice("", true, "77", false);
        assert_eq!((advice.cap_fps, advice.vsync), (Rate::whole(77), true));
    }

    #[test]
    fn a_cap_that_a_fixed_display_changes_is_explained() {
        assert!(advice("144", false, "60", false).reason.contains("72 fps is smooth too"));
        assert!(advice("59.94", false, "60", false).reason.contains("every 16.7 s"));
    }

    #[test]
    fn a_fixed_rate_is_its_own_cap_and_the_advice_is_about_the_display() {
        for (hz, vrr, fps, vsync, words) in [
            ("144", false, "59.94", false, "13.9 ms and others for 20.8 ms, so motion judders"),
            ("144", false, "59.94", false, "set the display to 119.88 Hz"),
            ("60", false, "50", false, "set the display to 50 Hz"),
            ("60", false, "59.94", false, "hitch every 16.7 s"),
            ("59.94", false, "60", false, "a frame is lost every 16.7 s"),
            ("119.88", false, "60000/1001", true, "motion is even"),
            ("60", true, "59.94", true, "shows that rate evenly"),
        ] {
            let advice = advice(hz, vrr, fps, true);
            assert_eq!((advice.cap_fps.to_string().as_str(), advice.vsync), (fps, vsync));
            assert!(advice.reason.contains(words), "{}", advice.reason);
        }
    }
}
