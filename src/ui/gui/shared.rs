//! What the pages share, and what they can ask of the window.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::Ui;

use super::widgets::{Tone, banner};
use crate::base::system::MeasuringGuard;
use crate::base::text::file_stem;
use crate::game::record::Launch;
use crate::library::limiter::Method;
use crate::library::time::{Nanos, Rate};
use crate::machine::measure::{Host, available_methods};
use crate::preset::benchmark::UNMEASURED_NAME;
use crate::preset::file::{Preset, Settings, Store, to_json};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Live,
    Benchmark,
    Game,
    Motion,
    Compare,
    Share,
}

impl Page {
    /// Each page with its name and its one job.
    pub const ALL: [(Self, &str, &str); 6] = [
        (Self::Live, "Live", "Watch a limiter pace frames, beside a moving object"),
        (Self::Benchmark, "Benchmark", "Measure this machine and get a recommendation"),
        (Self::Game, "Game", "Record a real game, and see each hitch with its cause"),
        (Self::Motion, "Motion", "See what each way of advancing a game does to motion"),
        (Self::Compare, "Compare", "Put presets and captures of real games side by side"),
        (Self::Share, "Share", "Save a preset for a bug report, or export settings and code"),
    ];
}

/// Carried out after the page has been drawn.
pub enum Request {
    Go(Page),
    /// Asks for files to open.
    Open,
    /// Asks for a folder of presets to summarize.
    OpenFolder,
    /// Asks where to save these bytes, suggesting a file name.
    Save {
        file_name: String,
        bytes: Vec<u8>,
    },
    /// Makes a preset from elsewhere the one on show.
    Show(Box<Preset>),
    /// Puts a game's bug report on the Share page.
    Share(Box<Preset>),
    /// Adds this file to the Compare page.
    Compare(PathBuf),
    /// Records this game while the caps take turns. A game that runs already only gets the caps.
    Record {
        launch: Launch,
        caps: Vec<Option<Rate>>,
    },
    /// Watches the machine for stalls.
    Watch,
    /// Keeps an opened preset that was edited, and is leaving the show, within reach.
    SetAside(Box<Preset>),
    /// Puts these settings in the preset on show, and shows them as code.
    Export(Settings),
    /// Keeps the settings and the last run now, without waiting for the window to close.
    Remember,
    /// Benchmarks these settings on this machine.
    RunHere(Settings),
    /// Runs these settings in the preview, on this machine.
    TryLive(Settings),
    /// Runs a preset's settings in the preview, on its measured sleeps.
    Replay(Box<Preset>),
    /// Plays a capture's intervals through the preview.
    Play {
        name: String,
        intervals: Arc<[Nanos]>,
    },
}

pub struct SharedState {
    /// The preset on show: what Benchmark reports and Share exports.
    pub preset: Preset,
    /// Whether that preset was opened, and not made here.
    pub opened: bool,
    /// How many presets have been put on show.
    pub openings: u64,
    /// The last benchmark of this machine, while another preset is on show.
    own: Option<Preset>,
    /// The notes of an opened preset, as they came.
    opened_notes: String,
    /// The config folder, if the system has one.
    pub store: Option<Store>,
    pub here: Host,
    /// The methods that this system has.
    pub methods: Vec<Method>,
    /// The refresh rate that the system reports for the window's display.
    pub refresh: Option<Rate>,
    /// That display's width and height in pixels.
    pub screen_size: Option<(u32, u32)>,
    /// Whether previews open paused, for those who dislike motion.
    pub still: bool,
    /// The real time since the last repaint.
    pub elapsed: Nanos,
    pub(super) notices: Vec<(Tone, String)>,
    pub(super) requests: Vec<Request>,
}

impl SharedState {
    pub fn new(store: Option<Store>) -> Self {
        Self {
            preset: Preset::new(UNMEASURED_NAME, Settings::default()),
            opened: false,
            openings: 0,
            own: None,
            opened_notes: String::new(),
            store,
            here: Host::here(&MeasuringGuard::hold()),
            methods: available_methods(),
            refresh: None,
            screen_size: None,
            still: false,
            elapsed: 0,
            notices: Vec::new(),
            requests: Vec::new(),
        }
    }

    pub fn ask(&mut self, request: Request) {
        self.requests.push(request);
    }

    /// Asks where to save the preset.
    pub fn save_preset(&mut self, preset: &Preset) {
        let file_name = format!("{}.json", file_stem(&preset.name));
        self.ask(Request::Save { file_name, bytes: to_json(preset).into_bytes() });
    }

    /// A banner that says what a benchmark would add, and leads to its page.
    pub fn offer_benchmark(&mut self, ui: &mut Ui, message: &str) {
        banner(ui, Tone::Info, message, |ui| {
            if ui.button("Go to Benchmark").clicked() {
                self.ask(Request::Go(Page::Benchmark));
            }
        });
    }

    /// Shows a message at the foot of the window until it is dismissed. Good news replaces good news.
    pub fn notify(&mut self, tone: Tone, message: impl Into<String>) {
        let message = message.into();
        if tone == Tone::Good {
            self.forget_errors();
        }
        self.notices.retain(|notice| notice.0 != Tone::Good && notice.1 != message);
        self.notices.push((tone, message));
    }

    /// Takes away the errors of earlier actions, as a new one begins or succeeds.
    pub fn forget_errors(&mut self) {
        self.notices.retain(|notice| notice.0 != Tone::Bad);
    }

    /// The preset that was made here, whether or not it is on show.
    pub fn own(&self) -> &Preset {
        self.own.as_ref().unwrap_or(&self.preset)
    }

    pub fn own_mut(&mut self) -> &mut Preset {
        self.own.as_mut().unwrap_or(&mut self.preset)
    }

    /// Puts a preset from elsewhere on show. This machine's own is kept.
    pub fn show_opened(&mut self, preset: Preset) {
        self.show_own();
        self.opened_notes.clone_from(&preset.notes);
        self.own = Some(std::mem::replace(&mut self.preset, preset));
        (self.opened, self.openings) = (true, self.openings + 1);
    }

    /// Goes back to this machine's own preset.
    pub fn show_own(&mut self) {
        if let Some(own) = self.own.take() {
            let leaving = std::mem::replace(&mut self.preset, own);
            if leaving.notes != self.opened_notes {
                self.ask(Request::SetAside(Box::new(leaving)));
            }
        }
        self.opened = false;
    }
}
