//! The cap that suits a display.

use super::DisplayAdvice;
use crate::measure::{Extra, Pacing};
use crate::stats::{Percentile, sorted};
use crate::time::{MICROSECOND, MILLISECOND, Nanos, Rate, format_duration};

/// The least by which a capped frame should outlast a VRR display's fastest refresh. It gives the
/// caps in common use: 138 for 144 Hz, 157 for 165.
const LEAST_HEADROOM: Nanos = 300 * MICROSECOND;

/// A frame shorter than this much was repaying a stall, which no headroom would hide.
const MOST_HEADROOM: Nanos = MILLISECOND;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Monitor {
    pub hz: Rate,
    pub vrr: bool,
}

/// The highest cap that suits a display, before anything is measured.
pub fn cap_for(display: Monitor) -> Rate {
    if display.vrr { vrr_ceiling(display.hz, LEAST_HEADROOM) } else { display.hz }
}

fn vrr_ceiling(hz: Rate, headroom: Nanos) -> Rate {
    Rate::new(1_000_000_000 / (hz.period_ns() + headroom) as u64, 1).unwrap_or(hz)
}

/// Advice for someone who wants `fps` on `display`, with a limiter that paced as in `row`.
pub fn advise(display: Monitor, fps: Rate, row: &Pacing) -> DisplayAdvice {
    let (cap_fps, vsync, reason) =
        if display.vrr { variable(display.hz, fps, row) } else { fixed(display.hz, fps) };
    DisplayAdvice { cap_fps, vsync, reason, extra: Extra::new() }
}

fn variable(hz: Rate, fps: Rate, row: &Pacing) -> (Rate, bool, String) {
    let shortfalls =
        sorted(row.intervals_ns.iter().map(|interval| row.target_fps.period_ns() - interval));
    let percentile =
        if Percentile::P99.is_thin(shortfalls.len()) { Percentile::P90 } else { Percentile::P99 };
    let headroom = percentile.of(&shortfalls).unwrap_or(0).clamp(LEAST_HEADROOM, MOST_HEADROOM);
    let ceiling = vrr_ceiling(hz, headroom);
    let reason = if fps < ceiling {
        format!(
            "A cap of {fps} fps suits your {hz} Hz variable-refresh display, as would any up to {ceiling}. Leave vsync on."
        )
    } else {
        format!(
            "Cap at {ceiling} fps and leave vsync on. The game then stays just under the limit of your {hz} Hz \
             variable-refresh display, so frames neither tear nor queue up."
        )
    };
    (fps.min(ceiling), true, reason)
}

fn fixed(hz: Rate, fps: Rate) -> (Rate, bool, String) {
    let (above, below) = hz.fraction();
    let divided =
        |divisor: f64| Rate::new(above, below.saturating_mul(divisor as u64)).unwrap_or(hz);
    let ratio = (hz.as_f64() / fps.as_f64()).max(1.0);
    // A cap well above the rate that was measured may be more than the game can do.
    let divisor = (ratio / 1.01).ceil();
    let cap = divided(divisor);
    let instruction = if cap == hz {
        format!("Turn vsync on and let your {hz} Hz display set the pace.")
    } else {
        format!(
            "Cap at {cap} fps with vsync on, so that each frame stays for exactly {divisor} refreshes of your {hz} Hz display."
        )
    };
    let beat = 1.0 / (hz.as_f64() - divisor * fps.as_f64()).abs();
    let why = if cap == fps {
        String::new()
    } else if beat >= 1.0 {
        format!(" A cap of {fps} would hitch every {}.", format_duration(beat * 1e9))
    } else if fps > hz {
        format!(" It cannot show {fps} frames a second.")
    } else {
        let other = divided(if cap > fps { divisor + 1.0 } else { divisor - 1.0 });
        format!(
            " At {fps} fps, frames would stay for uneven times; {other} is the other even choice."
        )
    };
    (cap, true, instruction + &why)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advice(hz: &str, vrr: bool, fps: &str, shortfall: Nanos) -> DisplayAdvice {
        let fps: Rate = fps.parse().unwrap();
        let intervals = [shortfall, -shortfall]
            .repeat(200)
            .iter()
            .map(|error| fps.period_ns() + error)
            .collect();
        advise(
            Monitor { hz: hz.parse().unwrap(), vrr },
            fps,
            &Pacing::new("spin", fps, 0, intervals, vec![], 0).unwrap(),
        )
    }

    #[test]
    fn a_vrr_cap_leaves_headroom_and_more_for_a_loose_limiter() {
        let cap = |hz, fps, shortfall| advice(hz, true, fps, shortfall).cap_fps.to_string();
        assert_eq!(
            [cap("144", "144", 0), cap("240", "300", 0), cap("144", "60", 0)],
            ["138", "223", "60"]
        );
        assert_eq!(cap("144", "144", 600_000), "132");
    }

    #[test]
    fn a_fixed_display_gets_an_exact_divisor() {
        let cap = |hz, fps| advice(hz, false, fps, 0).cap_fps.to_string();
        assert_eq!(
            [cap("144", "60"), cap("60", "144"), cap("60000/1001", "30")],
            ["48", "60", "30000/1001"]
        );
        assert!(advice("144", false, "60", 0).reason.contains("72 is the other"));
        assert!(advice("59.94", false, "60", 0).reason.contains("every 16.7 s"));
    }
}
