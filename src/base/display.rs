//! The display that a game is shown on, and the caps that suit it.

use crate::library::time::Rate;

/// A cap may be this much above the rate that a game is known to hold. It lets a game that held
/// 59.94 fps have the 60 of its display, and is less than the noise of a measured rate.
const CAP_ABOVE_HELD: f64 = 1.01;

/// What is known of a display. The default is that nothing is.
///
/// A display with `vrr` and no `hz` shows each frame when it is ready, up to a limit that nobody
/// gave. Any cap is then taken to be inside its range.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Display {
    /// Its refresh rate. With variable refresh, its highest.
    pub hz: Option<Rate>,
    /// Whether variable refresh (G-SYNC, FreeSync) is on.
    pub vrr: bool,
}

impl Display {
    pub const fn fixed(hz: Rate) -> Self {
        Self { hz: Some(hz), vrr: false }
    }

    pub const fn variable(hz: Rate) -> Self {
        Self { hz: Some(hz), vrr: true }
    }

    pub fn is_known(self) -> bool {
        self != Self::default()
    }

    /// The rate at which it refreshes whatever the game does, if it has one.
    pub fn fixed_hz(self) -> Option<Rate> {
        self.hz.filter(|_| !self.vrr)
    }

    /// What a person gave, completed by what a file stored. A new rate describes a new display, so
    /// it does not take variable refresh from the stored one.
    pub fn or(self, stored: Self) -> Self {
        Self { hz: self.hz.or(stored.hz), vrr: self.vrr || (stored.vrr && self.hz.is_none()) }
    }

    /// The highest cap that suits it. With variable refresh that is `hz - hz x hz / 3600`, rounded
    /// down, which makes a frame about 0.3 ms longer than the fastest refresh: 138 for 144 Hz.
    pub fn highest_cap(self) -> Option<Rate> {
        // The formula has its top at 1,800 Hz.
        let hz = self.hz?.as_f64().min(1_800.0);
        let below = Rate::new((hz - hz * hz / 3_600.0 + 1e-9) as u64, 1).ok();
        below.filter(|_| self.vrr).or(self.hz)
    }

    /// The cap for a game that can hold `held`. On a fixed display it is the refresh rate divided
    /// by a whole number, exactly, so that every frame stays for as many refreshes.
    pub fn cap_for(self, held: Rate) -> Rate {
        match self.fixed_hz() {
            Some(hz) => hz.divided((hz.as_f64() / held.as_f64() / CAP_ABOVE_HELD).ceil() as u64),
            None => self.highest_cap().map_or(held, |highest| held.min(highest)),
        }
    }

    /// For a table, such as `144 Hz` or `up to 144 Hz, variable`.
    pub fn describe(self) -> Option<String> {
        match (self.hz, self.vrr) {
            (Some(hz), true) => Some(format!("up to {hz} Hz, variable")),
            (Some(hz), false) => Some(format!("{hz} Hz")),
            (None, vrr) => vrr.then(|| "variable".to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate(text: &str) -> Rate {
        text.parse().unwrap()
    }

    #[test]
    fn a_variable_display_takes_any_cap_up_to_just_under_its_limit() {
        let highest = [60, 120, 144, 165, 240, 360]
            .map(|hz| Display::variable(Rate::whole(hz)).cap_for(Rate::whole(500)));
        assert_eq!(highest, [59, 116, 138, 157, 224, 324].map(Rate::whole));
        assert_eq!(Display::variable(rate("144")).cap_for(rate("77")), rate("77"));
        assert_eq!(Display { hz: None, vrr: true }.cap_for(rate("500")), rate("500"));
    }

    #[test]
    fn a_fixed_display_gets_an_exact_divisor_of_its_rate() {
        for (hz, held, cap) in [
            ("144", "60", "48"),
            ("60", "144", "60"),
            ("60", "59.94", "60"),
            ("60", "59", "30"),
            ("60000/1001", "30", "30000/1001"),
            ("100", "40", "100/3"),
        ] {
            assert_eq!(Display::fixed(rate(hz)).cap_for(rate(held)), rate(cap), "{held} on {hz}");
        }
    }

    #[test]
    fn a_new_rate_replaces_a_stored_display_and_vrr_alone_adds_to_it() {
        let (hz, other) = (rate("144"), rate("60"));
        assert_eq!(Display::fixed(other).or(Display::variable(hz)), Display::fixed(other));
        assert_eq!(Display { hz: None, vrr: true }.or(Display::fixed(hz)), Display::variable(hz));
        assert_eq!(Display::default().or(Display::variable(hz)), Display::variable(hz));
    }
}
