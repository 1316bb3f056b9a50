//! A game's result with the buttons that act on it. It is the same for a recording and for a log.

use eframe::egui::Ui;

use super::report::{Event, ReportView};
use super::shared::{Page, Request, SharedState};
use super::widgets::{Tone, primary};
use crate::game::capture::{Capture, Format, Range};
use crate::game::record::{self, Cap, Launch, save_shortcut};
use crate::game::result::GameResult;
use crate::game::verdict::{NextStep, Outcome, Step};
use crate::library::time::Rate;
use crate::preset::bug_report;
use crate::preset::compare::Beside;
use crate::preset::file::Preset;
use crate::report::{self, Anchor, Report};

const SAVE: &str = "Save bug report…";
const SAVE_TIP: &str =
    "One file with the verdict, the timeline, the hitches and your GPU. It holds nothing personal.";

/// What the game is doing now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Playing {
    No,
    Yes,
    /// Caps are taking turns.
    InTrial,
}

/// What the button of the next step does.
enum Action {
    Try(Rate, Launch),
    SaveShortcut(Cap, Launch),
    SaveReport,
    Watch,
    RecordAgain(Launch),
    Record,
    OpenAnother,
}

impl Action {
    /// None where the window cannot take the step, or where the step has a line to copy.
    fn of(capture: &Capture, step: &NextStep, playing: Playing) -> Option<Self> {
        let recorded = capture.recording.as_ref().map(|notes| notes.launch.clone());
        let launch = recorded.clone().filter(Launch::can_start);
        Some(match (report::recording::cap_to_set(capture, step), playing) {
            (Some(cap), Playing::Yes) if !step.is_proven => Self::Try(cap.rate, recorded?),
            (_, Playing::Yes | Playing::InTrial) => return None,
            (Some(cap), _) if step.is_proven => Self::SaveShortcut(cap, launch?),
            (Some(cap), _) => Self::Try(cap.rate, launch?),
            (None, _) => match step.id {
                Step::Nothing => return None,
                Step::Report => Self::SaveReport,
                Step::ClosePrograms if recorded.is_some() => Self::Watch,
                _ if recorded.is_some() => Self::RecordAgain(launch?),
                // That log is from Linux, where a recording shows more than it does.
                Step::Record if capture.format == Format::MangoHud && record::enters_games() => {
                    Self::Record
                }
                _ => Self::OpenAnother,
            },
        })
    }

    fn label_and_tip(&self) -> (String, &'static str) {
        let (label, tip) = match self {
            Self::Try(rate, _) => {
                let tip = "Lets this cap and no cap take turns while you play, and says which is smoother";
                return (format!("Try a cap of {}", rate.rounded()), tip);
            }
            Self::SaveShortcut(..) => {
                ("Save a shortcut", "Adds an icon that starts the game with this cap")
            }
            Self::SaveReport => (SAVE, SAVE_TIP),
            Self::Watch => ("Watch for stalls", "Looks for the program that holds the machine up"),
            Self::RecordAgain(_) => {
                ("Record again", "Starts the same game, to learn whether that helped")
            }
            Self::Record => ("Record the game", "A recording names the cause of each hitch"),
            Self::OpenAnother => {
                ("Compare with a new log…", "Take this step, log the game again, and open that log")
            }
        };
        (label.to_owned(), tip)
    }
}

/// All that the view needs. It is made on another thread.
pub struct Judged {
    pub name: String,
    report: Report,
    action: Option<Action>,
    /// The caps of a trial each have a time of their own, so one stretch cannot be chosen there.
    takes_range: bool,
    /// Or why there is none.
    bug_report: Result<Preset, String>,
}

impl Judged {
    pub fn of(
        capture: &Capture,
        outcome: &Outcome,
        file_name: &str,
        beside: Option<&Beside>,
        playing: Playing,
    ) -> Self {
        let result = GameResult::of(capture, outcome, file_name);
        let action = Action::of(capture, outcome.next_step(), playing);
        let mut report = report::capture::report(&result, capture, outcome, beside);
        let tries = matches!(action, Some(Action::Try(..)));
        report::capture::fit_to_window(&mut report, playing != Playing::No, tries);
        let bug_report = bug_report::about(capture, outcome, &result);
        Self {
            name: result.name,
            report,
            action,
            takes_range: outcome.trials.is_none(),
            bug_report,
        }
    }

    /// The buttons beside the title, from the right. `more` adds the page's own to the menu.
    pub fn buttons(
        &self,
        ui: &mut Ui,
        shared: &mut SharedState,
        more: impl FnOnce(&mut Ui, &mut SharedState),
    ) {
        ui.menu_button("More", |ui| {
            if let Ok(preset) = &self.bug_report {
                let tip = "Add notes to the bug report, or get it as text, a web page or a tool's settings";
                if ui.button("Add notes or export…").on_hover_text(tip).clicked() {
                    shared.ask(Request::Share(Box::new(preset.clone())));
                }
            }
            more(ui, shared);
        });
        // As the next step, it has its button there.
        let has_button =
            self.bug_report.is_ok() && !matches!(self.action, Some(Action::SaveReport));
        if has_button && ui.button(SAVE).on_hover_text(SAVE_TIP).clicked() {
            self.take(&Action::SaveReport, shared);
        }
    }

    /// Gives the stretch that has just been dragged out of the timeline, if any.
    pub fn show(
        &self,
        ui: &mut Ui,
        view: &mut ReportView,
        shared: &mut SharedState,
    ) -> Option<Range> {
        view.takes_range = self.takes_range;
        let event = view.show(ui, &self.report, |ui, section| {
            if let Some(action) =
                self.action.as_ref().filter(|_| section.anchor == Anchor::NextStep)
            {
                let (label, tip) = action.label_and_tip();
                if primary(ui, &label).on_hover_text(tip).clicked() {
                    self.take(action, shared);
                }
            }
        });
        if let Event::Range(range) = event? { Some(range) } else { None }
    }

    fn take(&self, action: &Action, shared: &mut SharedState) {
        match action {
            Action::Try(rate, launch) => {
                shared
                    .ask(Request::Record { launch: launch.clone(), caps: vec![None, Some(*rate)] });
            }
            Action::RecordAgain(launch) => {
                shared.ask(Request::Record { launch: launch.clone(), caps: vec![None] });
            }
            Action::SaveShortcut(cap, launch) => match save_shortcut(&self.name, *cap, launch) {
                Ok(path) => {
                    let news = format!(
                        "The shortcut is now in your menu of applications, and at {}",
                        path.display()
                    );
                    shared.notify(Tone::Good, news);
                }
                Err(cause) => {
                    shared.notify(Tone::Bad, format!("The shortcut cannot be saved: {cause}."));
                }
            },
            Action::SaveReport => match &self.bug_report {
                Ok(preset) => shared.save_preset(preset),
                Err(why) => shared.notify(Tone::Bad, format!("There is no bug report: {why}.")),
            },
            Action::Watch => shared.ask(Request::Watch),
            Action::Record => shared.ask(Request::Go(Page::Game)),
            Action::OpenAnother => shared.ask(Request::Open),
        }
    }
}
