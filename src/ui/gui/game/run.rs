//! A recording that is under way, on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, channel};
use std::thread::{self, JoinHandle};

use eframe::egui::{Context, Ui};

use crate::game::record::{self, Control, Failure, RecordingsFolder, Request};
use crate::library::time::Rate;
use crate::preset::compare::Entry;
use crate::ui::gui::shared::SharedState;
use crate::ui::gui::widgets::caption;

pub struct Run {
    pub name: String,
    /// The file that is growing.
    pub path: PathBuf,
    pub control: Arc<Control>,
    pub caps: Vec<Option<Rate>>,
    warnings: Receiver<String>,
    thread: Option<JoinHandle<Result<PathBuf, Failure>>>,
}

impl Run {
    pub fn start(ctx: &Context, request: Request, shared: &SharedState) -> Result<Self, Failure> {
        let failed = |cause: &dyn std::fmt::Display| {
            Failure::Plain(format!("cannot keep a recording: {cause}"))
        };
        let store = shared.store.as_ref().ok_or_else(|| failed(&"there is no config folder"))?;
        let (file, path) =
            RecordingsFolder::of(store.folder()).begin().map_err(|cause| failed(&cause))?;
        let (control, (sender, warnings)) = (Arc::new(Control::default()), channel());
        let name = request.command.first().map(|program| Entry::name_of(Path::new(program)));
        let caps = request.notes.caps.clone();
        let mut run =
            Self { name: name.unwrap_or_default(), path, control, caps, warnings, thread: None };
        let (control, path, ctx) = (Arc::clone(&run.control), run.path.clone(), ctx.clone());
        let work = move || {
            // The window may have closed.
            let mut warn = |warning: &str| drop(sender.send(warning.to_owned()));
            let outcome = record::record(&request, &control, &file, &mut warn);
            drop(file);
            ctx.request_repaint();
            RecordingsFolder::finish(path, outcome)
        };
        let thread = thread::Builder::new().name("record".to_owned()).spawn(work);
        run.thread = Some(thread.map_err(|cause| failed(&cause))?);
        Ok(run)
    }

    /// The finished file or the failure, once the recording has ended.
    pub fn poll(&mut self) -> Option<Result<PathBuf, Failure>> {
        let ended = self.thread.take_if(|thread| thread.is_finished())?.join();
        Some(ended.unwrap_or_else(|_| Err(Failure::Plain("the recorder crashed".to_owned()))))
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.try_iter()
    }

    pub fn takes_turns(&self) -> bool {
        self.caps.len() > 1
    }

    pub fn set_caps(&mut self, caps: Vec<Option<Rate>>) {
        self.caps.clone_from(&caps);
        self.control.live().next_caps = Some(caps);
    }

    pub fn buttons(&self, ui: &mut Ui) {
        let Control { stop, leave, .. } = &*self.control;
        if stop.load(Relaxed) {
            caption(ui, "Waiting for the game to quit…");
            return;
        }
        ui.horizontal(|ui| {
            let tip = "Asks the game to quit. One that does not is killed after 5 s.";
            stop.fetch_or(ui.button("End the game").on_hover_text(tip).clicked(), Relaxed);
            let tip = "Stops the recording and the cap. The game runs on.";
            leave.fetch_or(ui.button("Just stop").on_hover_text(tip).clicked(), Relaxed);
        });
    }
}

/// A game outlives the window.
impl Drop for Run {
    fn drop(&mut self) {
        self.control.leave.store(true, Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}
