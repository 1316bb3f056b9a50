//! The cap that suits a display.

use super::{DisplayAdvice, Requirements};
use crate::base::Extra;
use crate::base::display::{Monitor, cap_for};
use crate::base::duration::format_duration;
use crate::library::time::Rate;

/// Advice for a run at the `measured` rate.
pub fn advise(display: Monitor, measured: Rate, requirements: &Requirements) -> DisplayAdvice {
    let fps =
        if requirements.follows_display == Some(measured) { cap_for(display) } else { measured };
    let (cap_fps, vsync, reason) = match (requirements.fixed_rate, display.vrr) {
        (true, _) => {
            let (vsync, reason) = for_fixed_rate(display, measured);
            (measured, vsync, format!("The program must run at exactly {measured} fps. {reason}"))
        }
        (false, true) => on_variable(display, fps),
        (false, false) => on_fixed(display.hz, fps),
    };
    DisplayAdvice { cap_fps, vsync, reason, extra: Extra::new() }
}

fn on_variable(display: Monitor, fps: Rate) -> (Rate, bool, String) {
    let (hz, highest) = (display.hz, cap_for(display));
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
    let (above, below) = hz.fraction();
    let divided =
        |divisor: f64| Rate::new(above, below.saturating_mul(divisor as u64)).unwrap_or(hz);
    let ratio = (hz.as_f64() / fps.as_f64()).max(1.0);
    // A cap well above the rate that was measured may be more than the game can do.
    let divisor = (ratio / 1.01).ceil();
    let cap = divided(divisor);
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
        let other = divided(if cap > fps { divisor + 1.0 } else { divisor - 1.0 });
        format!(
            " At {fps} fps, some frames would stay longer than others. A cap of {other} fps is \
             smooth too."
        )
    };
    (cap, true, instruction + &why)
}

/// The rate cannot change, so the advice is about the display. Vsync is advised only where it
/// leaves the rate as it is.
fn for_fixed_rate(display: Monitor, fps: Rate) -> (bool, String) {
    let (hz, rate) = (display.hz, fps.as_f64());
    if display.vrr && fps <= hz {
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
    let variable = if display.vrr { "" } else { "turn on variable refresh or " };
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
            display: None,
            logic_hz: Rate::whole(60),
            fixed_rate,
            follows_display: None,
        };
        advise(Monitor { hz: hz.parse().unwrap(), vrr }, fps.parse().unwrap(), &requirements)
    }

    #[test]
    fn a_vrr_cap_comes_from_the_display_alone() {
        let caps = ["60", "120", "144", "165", "240", "360"]
            .map(|hz| advice(hz, true, "500", false).cap_fps);
        assert_eq!(caps, [59, 116, 138, 157, 224, 324].map(Rate::whole));
        assert_eq!(advice("144", true, "60", false).cap_fps, Rate::whole(60));
    }

    #[test]
    fn a_fixed_display_gets_an_exact_divisor() {
        let cap = |hz, fps| advice(hz, false, fps, false).cap_fps.to_string();
        assert_eq!(
            [cap("144", "60"), cap("60", "144"), cap("60000/1001", "30")],
            ["48", "60", "30000/1001"]
        );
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
