//! Every kind of finding: its id, its usual severity and its title.

/// How much a finding matters.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::EnumString, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    /// Worth knowing. Healthy machines have these too.
    Note,
    /// It may harm the pacing, or the run's figures.
    Warning,
    /// It does harm them.
    Problem,
}

macro_rules! kinds {
    ($($variant:ident $severity:ident $title:literal)*) => {
        /// A kind of finding. Its id is its name in kebab case.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
        #[strum(serialize_all = "kebab-case")]
        pub enum Kind { $($variant,)* }

        impl Kind {
            pub fn id(self) -> &'static str {
                self.into()
            }

            pub(super) fn describe(self) -> (Severity, &'static str) {
                match self { $(Self::$variant => (Severity::$severity, $title),)* }
            }
        }
    };
}

kinds! {
    // What disturbed a run.
    Suspended Warning "The machine was suspended during the run"
    Paused Warning "The run was paused"
    CpuThrottled Problem "A CPU quota stopped the run"
    OtherLoad Warning "Other programs were busy"
    StealTime Warning "The hypervisor took CPU time away"

    // What a run's pacing showed.
    RateNotHeld Problem "No limiter held the frame rate in every condition"
    SpinCost Warning "Steady frames cost a lot of CPU here"
    VrrHeadroom Warning "Some frames come too soon for the display"
    ShortFrames Note "A right average hides uneven frames"
    WorseUnderLoad Note "A limiter that yields fails on a busy machine"
    BudgetLimited Warning "`adaptive` needs a larger CPU budget"

    // The machine's clocks and power settings.
    SlowClock Warning "Reading the clock is slow"
    CoarseClock Problem "The main clock is coarse"
    ClockStepsBack Problem "The main clock runs backward"
    ResolutionOverstated Note "A clock is coarser than it claims"
    CounterNearWrap Warning "A counter will soon return to zero"
    OnBattery Warning "The machine runs on its battery"
    PowerSavingGovernor Warning "The CPU is set to save power"
    DeepIdle Note "Cores wake slowly from long sleeps"
    TimerSlack Note "Linux delays wake-ups a little"
    CompatibilityLayer Warning "The run used a compatibility layer"
    CoarseCpuTime Note "The CPU figures are rough"
    LowPowerMode Warning "The system's power saving is on"

    // What a watch for stalls showed.
    StallingProgram Problem "A program stalls the machine"
    BusyCores Note "Programs wait for a core"
    MachineStalls Warning "The whole machine stops"
    CoreStalls Warning "Single cores stop"
    QuotaStalls Problem "A CPU quota stops programs"
    PagingStalls Warning "Programs wait for memory"
    WatchPaused Warning "The watch was paused"
    UnexplainedStalls Warning "Some stalls have no known cause"
    WatchLimits Note "The watch could not see everything"

    // Windows.
    SleepTicks Note "`Sleep` ends only on a timer tick"
    TimerResolutionPerProcess Note "A raised timer resolution does not reach other programs"
    TimerResolutionBorrowed Note "Something else raised the timer resolution"
    TimerResolutionIgnored Warning "Windows ignored the raised timer resolution"
    NoHighResolutionTimer Warning "There is no high-resolution timer"
    TimerThrottling Note "Windows slows the timers of hidden windows"
    TimerThrottlingRefused Warning "Windows would not stop throttling the timers"
    PowerSaverPlan Warning "The Power saver plan is active"

    // macOS.
    TimerLeeway Note "macOS lets long sleeps end late"
    BackgroundQos Warning "The run had background priority"
    AppNap Note "macOS slows the timers of hidden windows"

    // A game's frames.
    Hitches Problem "The game hitches"
    Freeze Problem "The game freezes"
    Throttling Problem "Heat slows the hardware down"
    LowRate Problem "The rate is too low for smooth motion"
    Composited Note "The desktop's compositor shows the game"
    CoarseTimer Problem "The game's sleeps end on a coarse timer"
    WholeMsLimiter Warning "The limiter counts in whole milliseconds"
    VsyncHalving Problem "Vsync halves the frame rate"
    PeriodicStutter Problem "A hitch comes back regularly"
    CatchUp Problem "The game hurries after late frames"
    DisplayBeat Warning "The cap is slightly off the display's rate"
    OffTarget Problem "The game misses its target rate"
    UnevenFrames Problem "Frame times change from one frame to the next"
    AlternatingFrames Problem "Long and short frames take turns"
    CapMismatch Problem "The cap does not fit the display"
    Slowdown Problem "The game slows down and stays slow"
    FastForward Problem "The game runs too fast after a pause"
    QuantisedClock Warning "The frames were timed by a coarse clock"
    AnimationError Problem "Motion is uneven although the frames are even"
    GeneratedFrames Note "Frame generation was on"
}
