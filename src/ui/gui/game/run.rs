//! A recording that is under way, on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, channel};
use std::thread::{self, JoinHandle};

use eframe::egui::{Context, Ui};

use crate::game::record::{self, Control, Failure, RecordingFile, Request};
use crate::library::time::Rate;
use crate::preset::compare::Entry;
use crate::preset::file::Store;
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
        let (control, (sender, warnings)) = (Arc::new(Control::default()), channel());
        // The window may have closed.
        let mut warn = move |warning: &str| drop(sender.send(warning.to_owned()));
        let (folder, launch) = (shared.store.as_ref().map(Store::folder), &request.notes.launch);
        let mut file =
            RecordingFile::kept(folder, launch, &mut warn).map_err(|why| failed(&why))?;
        let path = file.path().ok_or_else(|| failed(&"no folder has room for it"))?.to_owned();
        let name = launch.command.first().map(|program| Entry::name_of(Path::new(program)));
        let caps = request.notes.caps.clone();
        let mut run =
            Self { name: name.unwrap_or_default(), path, control, caps, warnings, thread: None };
        let (control, path, ctx) = (Arc::clone(&run.control), run.path.clone(), ctx.clone());
        let work = move || {
            let outcome = record::record(&request, &control, &file, &mut warn);
            ctx.request_repaint();
            Ok(file.finish(outcome, &mut warn)?.unwrap_or(path))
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
        let tip = "Asks the game to quit. One that does not is killed after 5 s.";
        stop.fetch_or(ui.button("Quit the game").on_hover_text(tip).clicked(), Relaxed);
        let tip = "Ends the recording and the cap. The game runs on.";
        leave.fetch_or(ui.button("Stop recording").on_hover_text(tip).clicked(), Relaxed);
    }
}

/// A game outlives the window.
impl Drop for Run {
    fn drop(&mut self) {
        self.control.leave.store(true, Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}
