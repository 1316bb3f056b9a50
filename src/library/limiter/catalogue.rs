//! Every fact about each method: its id, description, family, system, sleep and construction.

use super::adaptive::Adaptive;
use super::counters::{Counter, Milliseconds, Rounding};
use super::grid::Grid;
use super::pace::{Pace, Wait};
use super::relative::{Carry, Relative};
use super::sliced::Sliced;
use super::waits::{Busy, Hybrid, Plain, SpinSleep};
use crate::library::ids::{UnknownId, enum_with_ids};
use crate::library::time::{Clock, Primitive, Rate, Spin, Unavailable};

enum_with_ids! {
    /// A way of holding a frame rate. It parses from, and prints as, its id.
    ///
    /// ```
    /// use tickscope::Method;
    ///
    /// assert_eq!("sleep-deadline".parse(), Ok(Method::SleepDeadline));
    /// assert_eq!(Method::Adaptive.to_string(), "adaptive");
    /// ```
    "method" Method {
        MsRounded "ms-rounded" "Reads a millisecond clock in a loop. It rounds a frame to whole milliseconds, so 60 fps becomes 58.8."
        MsTruncated "ms-truncated" "Reads a millisecond clock in a loop. It rounds a frame down to whole milliseconds, so 60 fps becomes 62.5."
        MsPattern "ms-pattern" "Reads a millisecond clock in a loop. It mixes frame lengths, such as 16, 17 and 17 ms, so that the average is right."
        Counter "counter" "Reads the system's most precise clock in a loop, until the frame's time is over."
        Sleep "sleep" "Sleeps for the rest of the frame. Each sleep ends a little late, so the game runs too slowly."
        SleepCarry "sleep-carry" "Sleeps for the rest of the frame, minus the time by which the last sleep was late. MangoHud does this."
        SleepDeadline "sleep-deadline" "Sleeps until the time at which each frame is due, so one late wake-up does not delay the next frames."
        Yield "yield" "Stays awake until the frame is due, and lets other threads use its core meanwhile."
        Spin "spin" "Stays awake until the frame is due, and keeps its core busy."
        SpinSleep "spin-sleep" "The spin_sleep crate with its defaults: one sleep, then a short spin."
        Sliced "sliced" "Sleeps a millisecond at a time, then spins, as SDL3 does."
        Hybrid "hybrid" "Sleeps once, wakes a fixed margin early, then spins."
        Adaptive "adaptive" "Learns how late this machine wakes a thread. It sleeps for most of the wait and spins for the rest, within a CPU budget."
        Timerfd "timerfd" "Waits on a Linux timer descriptor, which has no timer slack."
        WinSleep "win-sleep" "The Windows Sleep call at the default timer resolution."
        WinSleep1ms "win-sleep-1ms" "The Windows Sleep call with the timer resolution raised to 1 ms."
        WaitableTimer "waitable-timer" "Waits on a Windows high-resolution waitable timer."
        MachWait "mach-wait" "Waits with the macOS kernel's own deadline call."
    }
}

/// How a method spends its wait. Their order is that of their colours in plots.
#[cfg(feature = "cli")]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Learns,
    NeverSleeps,
    OnlySleeps,
    SleepsThenSpins,
}

#[cfg(feature = "cli")]
impl Method {
    pub(crate) const fn family(self) -> Family {
        match self {
            Self::Adaptive => Family::Learns,
            Self::SpinSleep | Self::Sliced | Self::Hybrid => Family::SleepsThenSpins,
            _ if self.primitive(Primitive::Deadline).is_some() => Family::OnlySleeps,
            _ => Family::NeverSleeps,
        }
    }

    /// The family of systems that has it, if only one does.
    pub(crate) fn only_on(self) -> Option<&'static str> {
        Some(self.primitive(Primitive::Deadline)?.only_on()?.0)
    }

    /// Whether it stands for a game's own plain sleep. The others choose their own call.
    pub(crate) const fn is_plain_sleep(self) -> bool {
        matches!(self, Self::Sleep | Self::SleepCarry | Self::SleepDeadline)
    }

    /// Its place among the methods that are advised when several do equally well. The simplest and
    /// most portable comes first. The rest follow these, cheapest first.
    pub(crate) const fn simplicity(self) -> Option<usize> {
        Some(match self {
            Self::SleepDeadline => 0,
            Self::Timerfd => 1,
            Self::WaitableTimer => 2,
            Self::MachWait => 3,
            Self::WinSleep1ms => 4,
            Self::WinSleep => 5,
            Self::SleepCarry => 6,
            Self::Hybrid => 7,
            Self::Adaptive => 8,
            Self::Sliced => 9,
            Self::MsRounded
            | Self::MsTruncated
            | Self::MsPattern
            | Self::Counter
            | Self::Sleep
            | Self::Yield
            | Self::Spin
            | Self::SpinSleep => return None,
        })
    }
}

impl Method {
    /// The sleep that it uses on a host whose best wait is `best_wait`, if it sleeps at all.
    pub(crate) const fn primitive(self, best_wait: Primitive) -> Option<Primitive> {
        Some(match self {
            Self::MsRounded
            | Self::MsTruncated
            | Self::MsPattern
            | Self::Counter
            | Self::Yield
            | Self::Spin => {
                return None;
            }
            Self::Sleep | Self::SleepCarry | Self::SpinSleep | Self::Sliced => Primitive::Sleep,
            Self::SleepDeadline => Primitive::Deadline,
            Self::Hybrid => best_wait,
            Self::Adaptive => Primitive::Precise,
            Self::Timerfd => Primitive::Timerfd,
            Self::WinSleep => Primitive::WinSleep,
            Self::WinSleep1ms => Primitive::WinSleep1ms,
            Self::WaitableTimer => Primitive::WaitableTimer,
            Self::MachWait => Primitive::MachWait,
        })
    }

    /// Opens its sleep on `clock`, or says why that host cannot run it.
    pub(crate) fn open(self, clock: &mut dyn Clock) -> Result<(), Unavailable> {
        if matches!(self, Self::MsRounded | Self::MsTruncated | Self::MsPattern) {
            // Windows' millisecond counter moves by whole ticks, so games that poll it raise the
            // resolution. Other hosts have no such thing to raise.
            let _ = clock.open(Primitive::WinSleep1ms);
        } else if matches!(self, Self::Counter | Self::Yield | Self::Spin) {
            // This ends the settings that an earlier method on this clock may have left.
            let _ = clock.open(Primitive::Sleep);
        }
        self.primitive(clock.best_wait()).map_or(Ok(()), |primitive| clock.open(primitive))
    }

    /// Starts the first frame now. The limiter must go on with the same clock.
    pub(crate) fn start(
        self,
        rate: Rate,
        clock: &mut dyn Clock,
    ) -> Result<Box<dyn Pace>, Unavailable> {
        fn grid(wait: impl Wait + 'static, rate: Rate, clock: &mut dyn Clock) -> Box<dyn Pace> {
            Box::new(Grid::new(wait, rate, clock.now()))
        }

        self.open(clock)?;
        Ok(match self {
            Self::MsRounded => Box::new(Milliseconds::new(Rounding::Nearest, rate, clock)),
            Self::MsTruncated => Box::new(Milliseconds::new(Rounding::Down, rate, clock)),
            Self::MsPattern => Box::new(Milliseconds::new(Rounding::Pattern, rate, clock)),
            Self::Counter => Box::new(Counter::new(rate, clock)),
            Self::Sleep => Box::new(Relative::new(Carry::Nothing, rate, clock.now())),
            Self::SleepCarry => Box::new(Relative::new(Carry::LastOversleep, rate, clock.now())),
            Self::SleepDeadline => grid(Plain(Primitive::Deadline), rate, clock),
            Self::Yield => grid(Busy(Spin::Yield), rate, clock),
            Self::Spin => grid(Busy(Spin::Pause), rate, clock),
            Self::SpinSleep => grid(SpinSleep, rate, clock),
            Self::Sliced => grid(Sliced, rate, clock),
            Self::Hybrid => grid(Hybrid, rate, clock),
            Self::Adaptive => grid(Adaptive::default(), rate, clock),
            Self::Timerfd => grid(Plain(Primitive::Timerfd), rate, clock),
            Self::WinSleep => grid(Plain(Primitive::WinSleep), rate, clock),
            Self::WinSleep1ms => grid(Plain(Primitive::WinSleep1ms), rate, clock),
            Self::WaitableTimer => grid(Plain(Primitive::WaitableTimer), rate, clock),
            Self::MachWait => grid(Plain(Primitive::MachWait), rate, clock),
        })
    }
}

/// The error for text that is no [`Method`]'s id.
pub type UnknownMethod = UnknownId;
