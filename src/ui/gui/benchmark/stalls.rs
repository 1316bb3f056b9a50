//! The card that watches for stalls, and that decides whether programs' names enter the preset.

use eframe::egui::Ui;

use crate::library::time::to_duration;
use crate::machine::advice::stalls::WatchSummary;
use crate::machine::measure::BusyProgram;
use crate::machine::watch::{Session, Watch};
use crate::preset::benchmark;
use crate::preset::file::Preset;
use crate::report::{Report, watch};
use crate::ui::gui::report::ReportView;
use crate::ui::gui::shared::{Request, SharedState};
use crate::ui::gui::widgets::{Tone, caption, card, heading};

struct Watching {
    session: Session,
    /// When the report so far is made again, in seconds of the watch.
    refresh_at: f64,
    status: String,
}

#[derive(Default)]
pub struct Stalls {
    watching: Option<Watching>,
    /// What this window has found, with the names: its latest watch, and the last run's busy programs.
    latest: Option<WatchSummary>,
    busy: Vec<BusyProgram>,
    /// When that run was recorded.
    busy_in: Option<String>,
    keeps_names: bool,
    /// Whether another page has asked for a watch.
    pub is_wanted: bool,
    report: Option<Report>,
    view: ReportView,
}

impl Stalls {
    /// Ends a watch whose time is up.
    pub fn poll(&mut self, shared: &mut SharedState) {
        if self.watching.as_ref().is_some_and(|watching| watching.session.is_over()) {
            self.stop(shared);
        }
    }

    /// Ends the watch, if there is one, and keeps what it found.
    pub fn stop(&mut self, shared: &mut SharedState) {
        if let Some(watching) = self.watching.take() {
            self.adopt(watching.session.finish(), shared);
        }
    }

    pub(super) fn adopt(&mut self, found: Watch, shared: &mut SharedState) {
        let summary = WatchSummary::of(found, self.last(shared).map(|last| &last.watch));
        let names = self.keeps_names(shared);
        WatchSummary::store(&summary.watch, &mut shared.own_mut().watches, names);
        (self.latest, self.report) = (Some(summary), None);
        shared.ask(Request::Remember);
    }

    /// Takes the busy programs of a run that is about to become this machine's own.
    pub fn note_run(&mut self, busy: Vec<BusyProgram>, run: &mut Preset, shared: &SharedState) {
        (self.busy, self.busy_in) = (busy, recorded(run).cloned());
        if self.keeps_names(shared) {
            self.name_busy(run);
        }
    }

    fn name_busy(&self, preset: &mut Preset) {
        if self.busy_in.is_some() && self.busy_in.as_ref() == recorded(preset) {
            benchmark::name_programs(preset, &self.busy);
        }
    }

    /// The preset on show, with the names that only this window knows. The person's own watch is
    /// left out, since it stands under this card.
    pub fn for_owner(&self, shared: &SharedState) -> Preset {
        let mut preset = shared.preset.clone();
        self.name_busy(&mut preset);
        preset.watches.retain(|_| shared.opened);
        preset
    }

    fn last<'a>(&'a self, shared: &'a SharedState) -> Option<&'a WatchSummary> {
        self.latest.as_ref().or(shared.own().watches.last())
    }

    fn keeps_names(&self, shared: &SharedState) -> bool {
        self.keeps_names || shared.own().has_names()
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        if shared.opened {
            return;
        }
        if std::mem::take(&mut self.is_wanted) && self.watching.is_none() {
            self.start(None, ui, shared);
            ui.scroll_to_cursor(Some(eframe::egui::Align::Min));
        }
        card(ui, |ui| {
            heading(ui, "What stalls this machine");
            caption(
                ui,
                "If a game hitches, leave this watching while you play. It notes every stall of 2 ms or more, and looks for the program behind it.",
            );
            ui.horizontal_wrapped(|ui| self.controls(ui, shared));
            self.names(ui, shared);
        });
        if self.report.is_none() && self.watching.is_none() {
            self.report = self.last(shared).map(watch::report);
        }
        if let Some(report) = &self.report {
            ui.push_id("stalls", |ui| self.view.show(ui, report, |_, _| {}));
        }
    }

    fn controls(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        if let Some(watching) = &mut self.watching {
            let seconds = watching.session.seconds();
            if seconds >= watching.refresh_at {
                let so_far = WatchSummary::of(watching.session.so_far(), None);
                watching.status =
                    format!("After {seconds:.0} s: {}", watch::progress(&so_far.watch));
                self.report = Some(watch::so_far(&so_far));
                // Painting takes a core too. At uneven times, it cannot be mistaken for a period.
                watching.refresh_at = seconds + (2.0 + seconds / 60.0) * (1.0 + fastrand::f64());
            }
            let left = watching
                .session
                .seconds_left()
                .unwrap_or(f64::MAX)
                .min(watching.refresh_at - seconds);
            ui.ctx().request_repaint_after(to_duration(((left + 0.05) * 1e9) as i64));
            let stops = ui.button("Stop watching").clicked();
            ui.label(&watching.status);
            if stops {
                self.stop(shared);
            }
            return;
        }
        let again = self.last(shared).and_then(WatchSummary::seconds_to_confirm);
        if let Some(seconds) = again {
            let button = ui.button(format!("Watch again for {seconds} s"));
            if button.on_hover_text("Close the suspect or make your change first. The watch then says whether the stalls are gone.").clicked() {
                self.start(Some(seconds), ui, shared);
            }
        }
        if ui
            .button(if again.is_some() { "Watch until I stop it" } else { "Watch for stalls" })
            .clicked()
        {
            self.start(None, ui, shared);
        }
    }

    fn start(&mut self, seconds: Option<f64>, ui: &Ui, shared: &mut SharedState) {
        match Session::start(seconds) {
            Ok(session) => {
                self.watching =
                    Some(Watching { session, refresh_at: 2.0, status: "Watching…".to_owned() });
                self.report = None;
                ui.ctx().request_repaint();
            }
            Err(error) => shared.notify(Tone::Bad, format!("The watch cannot start: {error}.")),
        }
    }

    fn names(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let mut keeps = self.keeps_names(shared);
        let tick =
            ui.checkbox(&mut keeps, "Keep the names of programs in my preset and its reports");
        if !tick.on_hover_text("Without this, only you see the names, in this window.").changed() {
            return;
        }
        self.keeps_names = keeps;
        let own = shared.own_mut();
        if keeps {
            self.name_busy(own);
            if let Some((latest, stored)) = self.latest.as_ref().zip(own.watches.last_mut()) {
                stored.clone_from(latest);
            }
        } else {
            benchmark::forget_names(own);
            self.report = None;
        }
        shared.ask(Request::Remember);
    }
}

fn recorded(preset: &Preset) -> Option<&String> {
    preset.measurements.as_ref()?.recorded.as_ref()
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use crate::base::system::Rank;
    use crate::machine::watch::model::Machine;
    use crate::preset::file::to_json;
    use crate::ui::gui::App;
    use crate::ui::gui::shared::Page;
    use crate::ui::gui::testing::{click, window};

    const TICK: &str = "Keep the names of programs in my preset and its reports";

    fn finish_watch(harness: &mut Harness<App>, has_hog: bool) {
        let mut machine = Machine::new(2, 4);
        let pid = machine.program("sensors-poll", Rank::Higher);
        machine.hog(pid, &[0][..usize::from(has_hog)], &machine.every(500), 12);
        let App { benchmark, shared, .. } = harness.state_mut();
        benchmark.stalls.adopt(machine.watch(), shared);
        harness.run_steps(3);
    }

    #[test]
    fn a_name_is_shown_but_enters_the_preset_only_while_the_box_is_ticked() {
        let mut harness = window(Page::Benchmark, None);
        let is_stored = |harness: &Harness<App>| {
            to_json(&harness.state().shared.preset).contains("sensors-poll")
        };
        finish_watch(&mut harness, true);
        assert!(
            harness.query_all_by_label_contains("each time while sensors-poll runs").count() > 0
        );
        assert_eq!((harness.state().shared.preset.watches.len(), is_stored(&harness)), (1, false));
        for stored in [true, false] {
            click(&mut harness, TICK);
            assert_eq!(is_stored(&harness), stored);
        }
    }

    #[test]
    fn it_offers_another_watch_and_then_says_that_the_stalls_went() {
        let mut harness = window(Page::Benchmark, None);
        finish_watch(&mut harness, true);
        harness.get_by_label("Watch again for 10 s");
        finish_watch(&mut harness, false);
        harness.get_by_label_contains("The stalls are gone.");
        harness.get_by_label("Watch for stalls");
    }

    #[test]
    fn a_benchmark_ends_the_watch_before_it_begins() {
        let mut harness = window(Page::Benchmark, None);
        click(&mut harness, "Watch for stalls");
        harness.get_by_label("Stop watching");
        click(&mut harness, "Run benchmark");
        let App { benchmark, shared, .. } = harness.state();
        assert!(benchmark.is_running() && benchmark.stalls.watching.is_none());
        assert_eq!(shared.preset.watches.len(), 1);
    }
}
