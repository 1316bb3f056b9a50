//! What to measure and what for: the controls at the left, as they are kept between starts.

use eframe::egui::{Button, Ui};
use serde::{Deserialize, Serialize};

use crate::base::Extra;
use crate::base::display::Display;
use crate::base::duration::parse_seconds;
use crate::library::time::Rate;
use crate::machine::measure::{BenchmarkPlan, Load, Work, available_methods};
use crate::machine::ranking::Goal;
use crate::preset::benchmark::{self, RunChoices};
use crate::preset::file::Settings;
use crate::ui::gui::shared::SharedState;
use crate::ui::gui::shortcuts;
use crate::ui::gui::widgets::{
    caption, field, fold, goal_field, optional_rate_field, parsed_field, primary, rate_field,
    segmented, slider,
};

/// What `seconds` holds until a person sets it.
const UNSET_SECONDS: f64 = 42.0;

/// What is left unset follows the display, or the goal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    pub display_hz: Option<Rate>,
    pub vrr: bool,
    fps: Option<Rate>,
    more_fps: Vec<Rate>,
    goal: String,
    tolerance_us: Option<f64>,
    work: Work,
    logic_hz: Rate,
    cpu_budget_percent: Option<f64>,
    seconds: f64,
    /// Whether a person set the length, which matters if they set it to [`UNSET_SECONDS`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    seconds_chosen: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    fixed_rate: bool,
    load_threads: Option<u32>,
    skipped_methods: Vec<String>,
    #[serde(flatten)]
    extra: Extra,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            display_hz: None,
            vrr: false,
            fps: None,
            more_fps: Vec::new(),
            goal: Goal::default().id().to_owned(),
            tolerance_us: None,
            work: Work::default(),
            logic_hz: Settings::default().timestep.logic_hz,
            cpu_budget_percent: None,
            seconds: UNSET_SECONDS,
            seconds_chosen: false,
            fixed_rate: false,
            load_threads: None,
            skipped_methods: Vec::new(),
            extra: Extra::new(),
        }
    }
}

impl Form {
    fn display(&self, detected: Option<Rate>) -> Display {
        Display { hz: self.display_hz.or(detected), vrr: self.vrr }
    }

    pub fn settings(&self, detected: Option<Rate>) -> Settings {
        let work = Some(self.work).filter(|work| !work.is_none());
        let mut settings = Settings { work, ..Settings::default() };
        settings.limiter.cpu_budget_percent = self.cpu_budget_percent;
        self.wish(&mut settings, detected);
        benchmark::aim(&mut settings, self.fps);
        settings
    }

    /// Sets what can change without measuring again.
    fn wish(&self, settings: &mut Settings, detected: Option<Rate>) {
        settings.set_display(self.display(detected));
        (settings.goal, settings.tolerance_us) = (Some(self.goal.clone()), self.tolerance_us);
        (settings.timestep.logic_hz, settings.fixed_rate) = (self.logic_hz, self.fixed_rate);
        settings.fps_follows_display = self.fps.is_none() && !self.fixed_rate;
    }

    /// The length of the run, unless it is to stop once it is settled.
    pub fn length(&self) -> Option<f64> {
        (self.seconds_chosen || (self.seconds - UNSET_SECONDS).abs() > 1e-9).then_some(self.seconds)
    }

    pub fn plan(&self, settings: &Settings, seconds: Option<f64>) -> BenchmarkPlan {
        let mut methods = available_methods();
        methods.retain(|method| !self.skipped_methods.iter().any(|id| id == method.id()));
        let choices = RunChoices {
            more_rates: self.more_fps.clone(),
            methods: Some(methods),
            load_threads: self.load_threads,
            seconds: seconds.or(self.length()),
        };
        benchmark::plan(settings, &choices)
    }

    /// Draws the controls. Returns whether the button that starts and stops a run was pressed.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        shared: &mut SharedState,
        running: bool,
        blocked: bool,
    ) -> bool {
        let before = self.settings(shared.refresh);
        ui.add_enabled_ui(!running, |ui| {
            self.display_controls(ui, shared.refresh);
            self.goal_control(ui, shared);
        });
        let button = ui.vertical_centered_justified(|ui| match (running, blocked) {
            (true, _) => ui.button("Stop and keep results"),
            (false, true) => ui.add_enabled(false, Button::new("Run benchmark")),
            (false, false) => primary(ui, "Run benchmark"),
        });
        let pressed = button
            .inner
            .on_hover_text(shortcuts::tip(ui, "Start or stop measuring", shortcuts::RUN))
            .clicked();
        ui.add_enabled_ui(!running, |ui| {
            ui.spacing_mut().indent = 18.0;
            fold(ui, "For developers", |ui| self.developer_controls(ui, shared));
        });
        let after = self.settings(shared.refresh);
        if after != before && !shared.opened {
            if shared.preset.measurements.is_none() {
                (shared.preset.settings.fps, shared.preset.settings.work) = (after.fps, after.work);
            }
            self.wish(&mut shared.preset.settings, shared.refresh);
            benchmark::rank(&mut shared.preset);
        }
        pressed
    }

    fn display_controls(&mut self, ui: &mut Ui, detected: Option<Rate>) {
        field(
            ui,
            "Your display, Hz",
            "How many times a second your display refreshes, at its fastest.",
            |ui| {
                let mut hz = self.display_hz.or(detected);
                if optional_rate_field(ui, "Display rate", &mut hz) {
                    self.display_hz = hz.filter(|&hz| Some(hz) != detected);
                }
                if self.display_hz.is_none() {
                    caption(
                        ui,
                        if detected.is_some() {
                            "Detected."
                        } else {
                            "Not detected: please set it."
                        },
                    );
                }
            },
        );
        ui.checkbox(&mut self.vrr, "It has G-SYNC or FreeSync")
            .on_hover_text("A variable refresh rate (VRR): the display waits for each frame, up to its fastest rate.");
        field(
            ui,
            "Frame rate you want, fps",
            "The rate to measure. It starts at the best one for your display.",
            |ui| {
                let mut fps = self.settings(detected).fps;
                if rate_field(ui, "Frame rate", &mut fps) {
                    let best = self.display(detected).highest_cap().filter(|_| !self.fixed_rate);
                    self.fps = Some(fps).filter(|&fps| Some(fps) != best);
                }
                let display = self.display(detected);
                if let Some(hz) =
                    display.hz.filter(|_| display.vrr && display.highest_cap() == Some(fps))
                {
                    let why = format!(
                        "G-SYNC and FreeSync work only below {hz} fps, so {fps} leaves a little room."
                    );
                    caption(ui, &why);
                }
            },
        );
        let tip = "Tick this for an emulator, or any game whose speed depends on its frame rate. \
             Tickscope then stays within 0.5% of it, and tells you how to set the display for it.";
        if ui
            .checkbox(&mut self.fixed_rate, "It must run at exactly this rate")
            .on_hover_text(tip)
            .changed()
            && self.fixed_rate
        {
            self.fps = self.fps.or(self.display(detected).highest_cap());
        }
    }

    /// Another machine's run is ranked by its own goal, so the control is that run's while it shows.
    fn goal_control(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let mut goal = if shared.opened {
            benchmark::goal(&shared.preset.settings)
        } else {
            self.goal.parse().unwrap_or_default()
        };
        let control = |ui: &mut Ui| goal_field(ui, &mut goal);
        if !ui.add_enabled_ui(benchmark::can_rank(&shared.preset), control).inner {
            return;
        }
        if shared.opened {
            (shared.preset.settings.goal, shared.preset.settings.tolerance_us) =
                (Some(goal.id().to_owned()), None);
            benchmark::rank(&mut shared.preset);
        } else {
            (self.goal, self.tolerance_us) = (goal.id().to_owned(), None);
        }
    }

    fn developer_controls(&mut self, ui: &mut Ui, shared: &SharedState) {
        field(
            ui,
            "Frame work",
            "How long your game computes in each frame. The benchmark does that much real work. \
             Type one time, such as 4ms, or a range, such as 3-5ms.",
            |ui| {
                parsed_field(
                    ui,
                    "Frame work",
                    &mut self.work,
                    Work::to_string,
                    str::parse,
                    |_, _| false,
                )
            },
        );
        field(
            ui,
            "Logic rate, Hz",
            "How many times a second your game's logic runs. It is used for the advice on the \
             timestep.",
            |ui| rate_field(ui, "Logic rate", &mut self.logic_hz),
        );
        field(
            ui,
            "Tolerance",
            "How much too long or too short a frame may be and still count as on time. It \
             replaces the value that the goal sets.",
            |ui| {
                let mut tolerance = benchmark::tolerance(&self.settings(None));
                let show = |nanos: &i64| format!("{} µs", *nanos as f64 / 1e3);
                if parsed_field(
                    ui,
                    "Tolerance",
                    &mut tolerance,
                    show,
                    benchmark::parse_tolerance,
                    |_, _| false,
                ) {
                    self.tolerance_us = Some(tolerance as f64 / 1e3);
                }
            },
        );
        field(
            ui,
            "More rates, fps",
            "Other rates to measure in the same run, with commas between them.",
            |ui| {
                let show = |rates: &Vec<Rate>| {
                    rates.iter().map(Rate::to_string).collect::<Vec<_>>().join(", ")
                };
                let parse = |text: &str| match text.trim().trim_end_matches(',') {
                    "" => Ok(Vec::new()),
                    rates => benchmark::parse_rates(rates),
                };
                parsed_field(ui, "More rates", &mut self.more_fps, show, parse, |_, _| false)
            },
        );
        field(
            ui,
            "CPU budget",
            "How much of one core the method `adaptive` may use while it waits. More can make \
             frames steadier, but uses more power.",
            |ui| {
                let mut percent = self.settings(None).limiter.tuning().cpu_budget * 100.0;
                if slider(ui, "CPU budget", &mut percent, 0.0..=100.0, "%") {
                    self.cpu_budget_percent = Some(percent);
                }
            },
        );
        self.run_controls(ui, shared);
    }

    /// How long the run lasts, and what it covers.
    fn run_controls(&mut self, ui: &mut Ui, shared: &SharedState) {
        let tip = "How long to measure. If you leave it empty, the run stops when the answer is \
                   clear, or after a minute at most.";
        field(ui, "Length, seconds", tip, |ui| {
            let show = |length: &Option<f64>| {
                length.map(|seconds| seconds.to_string()).unwrap_or_default()
            };
            let parse = |text: &str| match text.trim() {
                "" => Ok(None),
                text => parse_seconds(text)
                    .map(|seconds| Some(seconds).filter(|seconds| seconds.is_finite())),
            };
            let mut length = self.length();
            if parsed_field(ui, "Length", &mut length, show, parse, |_, _| false) {
                (self.seconds, self.seconds_chosen) =
                    (length.unwrap_or(UNSET_SECONDS), length.is_some());
            }
        });
        field(
            ui,
            "Conditions",
            "Whether to measure with the CPU idle, busy or both. The best method on an idle \
             machine may fail when a game keeps every core busy.",
            |ui| {
                let options = [
                    (
                        None,
                        "Both",
                        "Measure idle and busy, and judge each method by its worse result.",
                    ),
                    (Some(0), "Idle", "Measure with no extra load on the CPU."),
                    (
                        Some(Load::every_core()),
                        "Busy",
                        "Measure while other threads keep every core busy.",
                    ),
                ];
                segmented(ui, &mut self.load_threads, &options)
            },
        );
        fold(ui, "Methods", |ui| {
            ui.spacing_mut().interact_size.y = 16.0;
            for method in &shared.methods {
                let mut included = !self.skipped_methods.iter().any(|id| id == method.id());
                if ui.checkbox(&mut included, method.id()).on_hover_text(method.summary()).changed()
                {
                    self.skipped_methods.retain(|id| id != method.id());
                    self.skipped_methods.extend((!included).then(|| method.id().to_owned()));
                }
            }
        });
    }
}
