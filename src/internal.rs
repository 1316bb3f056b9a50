//! What the binary, the tests and the benchmarks use. Nothing here is promised.

pub use crate::base::system::activity;
pub use crate::library::limiter::{PacerCore, Tuning};
pub use crate::library::os::thread_cpu_time;
pub use crate::library::time::{Clock, Ideal, Nanos, RealClock, VirtualClock};
pub use crate::machine::measure::{Load, PacingThread};
pub use crate::preset::file::Settings;
pub use crate::ui::cli::main;
#[cfg(feature = "gui")]
pub use crate::ui::gui::App;

/// What tests and benchmarks of captures use.
pub mod captures {
    pub use crate::base::display::Display;
    pub use crate::base::frames::{Frames, Part};
    pub use crate::game::capture::{
        Capture, ColumnChoice, Input, Intent, Progress, Selection, Series, Unit, read,
    };
    pub use crate::game::verdict::{Analysis, NextStep, Outcome, Smoothness, Step, Verdict};
    pub use crate::machine::measure::{Host, Measurements, Pacing, Round};
    pub use crate::preset::compare::{
        Change, Comparison, Contents, Entry, Figure, Options, Quantity,
    };
    pub use crate::preset::file::{Preset, Settings, to_json};
}

/// What tests and benchmarks of motion use.
pub mod motion {
    pub use crate::library::time::{Clock, MILLISECOND, Nanos, Primitive, RealClock, SECOND};
    pub use crate::machine::measure::{Measurements, Work};
    pub use crate::model::live::{
        Experiment, FrameSource, Lab, LabSettings, Live, LiveSettings, Player, Rival,
    };
    pub use crate::model::motion::{Fault, MotionFigures, Refresh, Scene, Setup};
    pub use crate::model::simulate::{JudderMap, Machine, Outcome, Scenario, WRAP};
    pub use crate::model::timestep::{Filter, Mode};

    /// Every limiter method.
    pub const METHODS: &[crate::Method] = crate::Method::ALL;
}

/// What tests and benchmarks of presets use.
pub mod presets {
    pub use crate::base::text::file_stem;
    pub use crate::preset::file::{
        Destination, Preset, Settings, Store, edit, looks_like_preset, max_items, max_length,
        parse, range, shipped, to_json,
    };
    pub use crate::preset::fleet::{Question, Summary, gather};
    pub use crate::report::export::Target;
}
