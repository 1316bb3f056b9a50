//! The pacer on any clock and with any method. Everything that places a wait runs this code.

use super::Placement;
use super::forecast::Forecast;
use super::vblank::Vblanks;
use crate::library::limiter::{Method, Pace, Tuning};
use crate::library::time::{Clock, Nanos, Rate, Unavailable};

/// Call [`begin_frame`](Self::begin_frame) and [`before_present`](Self::before_present) by turns,
/// always with the same clock. Neither allocates.
///
/// The method keeps its own schedule under every placement, faults included: `ms-rounded` gives
/// 58.8 fps for 60 wherever it waits. The schedule holds the frames' starts under `after-present`,
/// and their presents otherwise. `just-in-time` adds a pause before the work, in the method's way.
pub struct PacerCore {
    pace: Box<dyn Pace>,
    period: Nanos,
    placement: Placement,
    is_uncapped: bool,
    forecast: Forecast,
    vblanks: Option<Vblanks>,
    /// The frame that has begun and is not yet presented.
    frame: Option<Begun>,
    /// The instant that the last frame showed. None before the first.
    shown: Option<Nanos>,
}

#[derive(Clone, Copy)]
struct Begun {
    /// A change of placement waits for the next frame.
    placement: Placement,
    /// When its work was meant to start. Counting from here learns the oversleep with the work.
    planned: Nanos,
    started: Nanos,
    due: Nanos,
    is_first: bool,
}

/// How a frame went, as known just before its present.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Present {
    /// When the frame's work started.
    pub started: Nanos,
    /// When its work ended.
    pub finished: Nanos,
    /// When it was let through to be presented.
    pub at: Nanos,
    /// Whether the work ended after the frame's deadline. The first frame never counts as missed.
    pub missed: bool,
}

impl Present {
    /// The time from the start of the work, where input is read, to the present.
    pub fn input_age(&self) -> Nanos {
        self.at - self.started
    }
}

impl PacerCore {
    /// Starts the schedule now.
    pub fn start(
        method: Method,
        placement: Placement,
        rate: Rate,
        clock: &mut dyn Clock,
    ) -> Result<Self, Unavailable> {
        Ok(Self::new(method.start(rate, clock)?, placement, rate))
    }

    /// Places the waits of a limiter that has just started at `rate`.
    pub fn new(pace: Box<dyn Pace>, placement: Placement, rate: Rate) -> Self {
        Self {
            pace,
            period: rate.period_ns(),
            placement,
            is_uncapped: false,
            forecast: Forecast::default(),
            vblanks: None,
            frame: None,
            shown: None,
        }
    }

    /// Waits until the frame's work should start, which for the first frame is at once.
    ///
    /// Returns the time by which the game should advance: from the last frame's start to this one's
    /// under `after-present`, and otherwise from one planned present to the next.
    pub fn begin_frame(&mut self, clock: &mut dyn Clock, tuning: &Tuning) -> Nanos {
        // A frame that was never presented still takes its slot, or the loop would run free.
        if self.frame.is_some_and(|frame| frame.placement != Placement::AfterPresent) {
            self.hold(clock, tuning);
        }
        // With no cap there is no planned present, so a frame shows its own start.
        let placement = if self.is_uncapped { Placement::AfterPresent } else { self.placement };
        let is_first = self.shown.is_none();
        let mut due = self.next_deadline(clock);
        let mut planned = clock.now();
        match placement {
            Placement::AfterPresent if !is_first => {
                self.hold(clock, tuning);
                due = self.pace.due(clock);
                planned = clock.now();
            }
            Placement::JustInTime => {
                let start = due - self.forecast.lead(self.period, tuning);
                if start > clock.now() && !is_first {
                    self.pace.pause_until(clock, start, tuning);
                    planned = start;
                }
            }
            _ => {}
        }
        let started = clock.now();
        // A pause that ends early, as a millisecond counter's does, may not do so next time.
        let planned = planned.min(started);
        self.frame = Some(Begun { placement, planned, started, due, is_first });
        let shown = if placement == Placement::AfterPresent { started } else { due.max(started) };
        let last = self.shown.unwrap_or(shown);
        self.shown = Some(shown.max(last));
        (shown - last).max(0)
    }

    /// Waits until the frame should be presented. If no frame has begun, it begins one first.
    pub fn before_present(&mut self, clock: &mut dyn Clock, tuning: &Tuning) -> Present {
        let had_begun = self.frame.is_some();
        if !had_begun {
            self.begin_frame(clock, tuning);
        }
        let frame = self.frame.take().expect("a frame has begun");
        let finished = clock.now();
        let missed = finished > frame.due && !frame.is_first && !self.is_uncapped;
        if frame.placement != Placement::AfterPresent {
            // Work that was not seen must not make the forecast lighter.
            if had_begun {
                self.forecast.record(finished - frame.planned, self.period);
            }
            self.hold(clock, tuning);
        }
        Present { started: frame.started, finished, at: clock.now(), missed }
    }

    /// Changes the rate. The frame under way gets the new period.
    pub fn set_rate(&mut self, rate: Rate) {
        let period = rate.period_ns();
        if let Some(frame) = &mut self.frame {
            frame.due += period - self.period;
        }
        self.period = period;
        self.pace.set_rate(rate);
    }

    /// Turns every wait off, or on again.
    pub fn set_uncapped(&mut self, uncapped: bool) {
        self.is_uncapped = uncapped;
    }

    /// Goes on after a pause as from a first frame, with all that was learnt.
    pub fn resume(&mut self, clock: &mut dyn Clock) {
        self.pace.restart(clock);
        (self.frame, self.shown) = (None, None);
    }

    /// Changes the placement, from the next frame.
    pub fn set_placement(&mut self, placement: Placement) {
        self.placement = placement;
    }

    /// From the next frame, keeps the deadlines on instants that are whole refreshes from `instant`.
    /// Returns whether it can: see [`Pacer::lock_to_vblank`](super::Pacer::lock_to_vblank).
    pub fn lock_to(&mut self, instant: Nanos, refresh: Rate) -> bool {
        let vblanks = Vblanks::follow(self.vblanks, instant, refresh);
        self.vblanks = Some(vblanks);
        vblanks.divide(self.period) && self.pace.shift(0)
    }

    /// The limiter whose waits it places.
    #[cfg(feature = "cli")]
    pub fn pace(&self) -> &dyn Pace {
        &*self.pace
    }

    fn hold(&mut self, clock: &mut dyn Clock, tuning: &Tuning) {
        if self.is_uncapped { self.pace.restart(clock) } else { self.pace.wait(clock, tuning) }
    }

    fn next_deadline(&mut self, clock: &mut dyn Clock) -> Nanos {
        let due = self.pace.due(clock);
        match self.vblanks.and_then(|vblanks| vblanks.nearest(due, self.period)) {
            Some(vblank) if self.pace.shift(vblank - due) => vblank,
            _ => due,
        }
    }
}
