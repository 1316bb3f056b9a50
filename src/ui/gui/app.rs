//! The window's state, and the passing of requests between its pages.

use std::path::PathBuf;

use eframe::egui::{Align2, Context, Event, FontId, Id, LayerId, Order, Ui, ViewportCommand};

use super::benchmark::BenchmarkPage;
use super::compare::ComparePage;
use super::dialog::{Dialog, Outcome};
use super::game::GamePage;
use super::live::LivePage;
use super::motion::MotionPage;
use super::remembered::Remembered;
use super::share::SharePage;
use super::shared::{Page, Request, SharedState};
use super::theme::{self, TITLE, palette};
use super::widgets::Tone;
use super::{notices, picture, shortcuts, top_bar};
use crate::base::text::with_causes;
use crate::game::capture::Progress;
use crate::library::time::{Rate, SECOND};
use crate::model::live::FrameSource;
use crate::preset::compare::Entry;
use crate::preset::file::{self, Preset, Settings, Store};

pub struct App {
    pub(super) shared: SharedState,
    pub(super) page: Page,
    pub(super) live: LivePage,
    pub(super) benchmark: BenchmarkPage,
    pub(super) game: GamePage,
    pub(super) motion: MotionPage,
    pub(super) compare: ComparePage,
    pub(super) share: SharePage,
    pub(super) dialog: Dialog,
    pub(super) remembered: Remembered,
    /// This machine's preset as it was last read or written.
    kept: Preset,
    /// The display's rate, where the system knows it better than the toolkit does.
    pub(super) exact_refresh_hz: Option<f64>,
    help: bool,
    /// The time of the last repaint, in seconds.
    painted: Option<f64>,
}

impl App {
    /// `source` is where the Live page's frames come from.
    pub fn new(store: Option<Store>, source: FrameSource) -> Self {
        let (remembered, damaged) = Remembered::recall(store.as_ref());
        let (last_run, run_damaged) = store.as_ref().map_or((None, None), Store::recall_benchmark);
        let mut shared = SharedState::new(store);
        shared.still = remembered.still;
        if let Some(run) = last_run {
            shared.preset = run;
        }
        damaged
            .into_iter()
            .chain(run_damaged)
            .for_each(|warning| shared.notify(Tone::Caution, warning));
        Self {
            page: Page::Live,
            live: LivePage::new(source, &remembered, &shared),
            benchmark: BenchmarkPage::new(remembered.benchmark.clone()),
            motion: MotionPage::default(),
            game: GamePage::new(remembered.game.clone()),
            compare: ComparePage::default(),
            share: SharePage::default(),
            dialog: Dialog::default(),
            kept: shared.preset.clone(),
            shared,
            remembered,
            exact_refresh_hz: None,
            help: false,
            painted: None,
        }
    }

    /// Runs these settings on the Live page, from the next frame on.
    pub fn preview(&mut self, settings: Settings) {
        self.shared.ask(Request::TryLive(settings));
    }

    /// Sets the context up. Call it once, before the first [`show`](Self::show).
    pub fn install(&self, ctx: &Context) {
        theme::install(ctx);
        ctx.set_theme(self.remembered.theme());
    }

    /// Builds one frame of the window.
    pub fn show(&mut self, ui: &mut Ui) {
        self.take_input(ui.ctx());
        self.poll(ui.ctx());
        self.help |= top_bar::show(
            ui,
            self.page,
            self.benchmark.is_running(),
            &mut self.shared,
            &mut self.remembered,
        );
        notices::show(ui, &mut self.shared.notices);
        let shared = &mut self.shared;
        match self.page {
            Page::Live => self.live.show(ui, shared),
            Page::Benchmark => self.benchmark.show(ui, shared),
            Page::Game => self.game.show(ui, shared),
            Page::Motion => {
                self.motion.show(ui, self.live.tried_over(&shared.preset.settings), shared);
            }
            Page::Compare => self.compare.show(ui, shared),
            Page::Share => self.share.show(ui, shared),
        }
        drop_target(ui);
        self.help = self.help && shortcuts::sheet(ui.ctx());
        let outcome = self.dialog.show(ui.ctx());
        self.follow(outcome);
        self.carry_out_requests(ui.ctx());
    }

    /// Takes in what the benchmark has sent. It needs no frame, so that a run which ends while the
    /// window is minimised is kept at once.
    pub fn poll(&mut self, ctx: &Context) {
        self.benchmark.poll(&mut self.shared);
        self.carry_out_requests(ctx);
    }

    fn carry_out_requests(&mut self, ctx: &Context) {
        while !self.shared.requests.is_empty() {
            let request = self.shared.requests.remove(0);
            self.carry_out(ctx, request);
            ctx.request_repaint();
        }
    }

    /// Keeps the settings, and this machine's last run with its notes, for the next start.
    pub fn remember(&mut self) -> Result<(), file::Error> {
        let Some(store) = &self.shared.store else { return Ok(()) };
        self.remembered.still = self.shared.still;
        self.live.remember(&mut self.remembered);
        self.remembered.benchmark = self.benchmark.form.clone();
        self.remembered.game = self.game.form.clone();
        self.remembered.keep(store)?;
        // Another window may have kept a newer run since this one started.
        if *self.shared.own() != self.kept {
            store.remember_benchmark(self.shared.own())?;
            self.kept = self.shared.own().clone();
        }
        Ok(())
    }

    fn take_input(&mut self, ctx: &Context) {
        let (time, size, refresh, dropped, pasted) = ctx.input(|input| {
            let dropped: Vec<PathBuf> =
                input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect();
            let pasted = input.events.iter().find_map(|event| {
                if let Event::Paste(text) = event { Some(text.clone()) } else { None }
            });
            (
                input.time,
                input.content_rect().size(),
                input.viewport().monitor_refresh_rate,
                dropped,
                pasted,
            )
        });
        self.shared.elapsed =
            ((time - self.painted.replace(time).unwrap_or(time)) * SECOND as f64) as i64;
        // Systems give thousandths at best, and zero when they do not know.
        let refresh = self.exact_refresh_hz.or(refresh.map(f64::from));
        let refresh = refresh.filter(|&hz| hz >= 10.0).map(|hz| (hz * 1e3).round() / 1e3);
        self.shared.refresh = refresh.and_then(|hz| Rate::try_from(hz).ok());
        self.remembered.size = Some((size * ctx.zoom_factor()).into());
        if !dropped.is_empty() {
            self.open(dropped);
        }
        if let Some(text) = pasted.filter(|_| !ctx.text_edit_focused()) {
            self.take(Entry::pasted(&text));
        }
        if !self.dialog.is_open() && shortcuts::pressed(ctx, shortcuts::RUN) {
            self.go(Page::Benchmark);
            self.benchmark.toggle();
        }
        if shortcuts::pressed(ctx, shortcuts::QUIT) {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        match picture::collect(ctx) {
            Some(Ok((file_name, bytes))) => self.shared.ask(Request::Save { file_name, bytes }),
            Some(Err(error)) => {
                self.shared.notify(Tone::Bad, format!("The picture could not be made: {error}"));
            }
            None => {}
        }
    }

    /// One preset is shown as its author saw it. Captures, and several files, go to Compare.
    pub fn open(&mut self, paths: Vec<PathBuf>) {
        if self.benchmark.is_running() {
            return self.shared.notify(
                Tone::Caution,
                "Stop the benchmark, or let it finish, before opening a file.",
            );
        }
        if !paths.is_empty() {
            self.shared.forget_errors();
        }
        match &paths[..] {
            [] => {}
            [path]
                if self.page != Page::Compare
                    && !path.is_dir()
                    && !Entry::is_capture_file(path) =>
            {
                self.take(Entry::open(path, &Progress::default()));
            }
            _ => {
                self.compare.open(paths, &mut self.shared);
                self.go(Page::Compare);
            }
        }
    }

    fn take(&mut self, opened: anyhow::Result<Entry>) {
        match opened {
            Ok(_) if self.benchmark.is_running() => {
                let message = "Stop the benchmark, or let it finish, before pasting a preset.";
                self.shared.notify(Tone::Caution, message);
            }
            Ok(entry) => {
                self.shared.forget_errors();
                entry
                    .warnings
                    .iter()
                    .for_each(|warning| self.shared.notify(Tone::Caution, warning));
                match entry.preset().filter(|it| self.page != Page::Compare || it.game.is_some()) {
                    Some(preset) => self.shared.ask(Request::Show(Box::new(preset.clone()))),
                    None => self.go(Page::Compare),
                }
                if entry.preset().is_none_or(|preset| preset.game.is_none()) {
                    self.compare.add(entry);
                }
            }
            Err(error) => self.shared.notify(Tone::Bad, with_causes(error)),
        }
    }

    fn follow(&mut self, outcome: Option<Outcome>) {
        match outcome {
            Some(Outcome::Open(paths)) => self.open(paths),
            Some(Outcome::Saved(path)) => {
                self.shared.notify(Tone::Good, format!("Saved {}", path.display()));
            }
            None => {}
        }
    }

    /// A page that is out of sight runs nothing.
    fn go(&mut self, page: Page) {
        if page != self.page {
            self.live.leave();
            self.motion.leave();
            self.share_display();
            self.page = page;
        }
    }

    /// Benchmark and Game both ask for the display, and one answer serves both.
    fn share_display(&mut self) {
        let (benchmark, game) = (&mut self.benchmark.form, &mut self.game.form);
        let detected = self.shared.refresh;
        match self.page {
            Page::Benchmark => {
                (game.display_hz, game.vrr) =
                    (benchmark.display_hz.or(game.display_hz), benchmark.vrr);
            }
            Page::Game if game.display_hz.is_some() => {
                (benchmark.display_hz, benchmark.vrr) =
                    (game.display_hz.filter(|&hz| Some(hz) != detected), game.vrr);
            }
            _ => {}
        }
    }

    fn carry_out(&mut self, ctx: &Context, request: Request) {
        match request {
            Request::Go(page) => self.go(page),
            Request::Open => {
                let outcome = self.dialog.open();
                self.follow(outcome);
            }
            Request::OpenFolder => {
                let outcome = self.dialog.open_folder();
                self.follow(outcome);
            }
            Request::Save { file_name, bytes } => {
                let outcome = self.dialog.save(&file_name, bytes);
                self.follow(outcome);
            }
            Request::Show(preset) => {
                let page = if preset.game.is_some() { Page::Game } else { Page::Benchmark };
                if page == Page::Game {
                    self.game.show_report((*preset).clone());
                }
                self.shared.show_opened(*preset);
                if self.page != Page::Share {
                    self.go(page);
                }
            }
            Request::Share(preset) => {
                // Notes that were typed into this very report stay.
                if !self.shared.opened || self.shared.preset.game != preset.game {
                    self.shared.show_opened(*preset);
                }
                self.share.show_report();
                self.go(Page::Share);
            }
            Request::Compare(path) => {
                self.compare.open(vec![path], &mut self.shared);
                self.go(Page::Compare);
            }
            Request::Record { launch, caps } => {
                self.game.record(ctx, &self.shared, Ok(launch), caps);
                self.go(Page::Game);
            }
            Request::Watch => {
                self.shared.show_own();
                self.benchmark.watch();
                self.go(Page::Benchmark);
            }
            Request::Export(settings) => {
                self.shared.preset.settings = settings;
                self.share.show_code();
                self.go(Page::Share);
            }
            Request::SetAside(preset) => {
                let message = format!(
                    "Your edits to “{}” stay on the Compare page until you quit. Save the preset to keep them.",
                    preset.name
                );
                self.shared.notify(Tone::Caution, message);
                self.compare.add(Entry::under_own_name(*preset));
            }
            Request::Remember => {
                if let Err(error) = self.remember() {
                    self.shared.notify(
                        Tone::Caution,
                        format!("This will not be here at the next start: {}", with_causes(error)),
                    );
                }
            }
            Request::RunHere(settings) => {
                self.go(Page::Benchmark);
                self.benchmark.run_settings(settings);
            }
            Request::TryLive(settings) => {
                self.live.run_here(&settings, &mut self.shared);
                self.go(Page::Live);
            }
            Request::Replay(preset) => match self.live.replay(&preset, &mut self.shared) {
                Ok(()) => self.go(Page::Live),
                Err(reason) => self.shared.notify(Tone::Bad, reason),
            },
            Request::Play { name, intervals } => {
                self.live.play(&name, intervals, &self.shared);
                self.go(Page::Live);
            }
        }
    }
}

fn drop_target(ui: &Ui) {
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        let (painter, rect) = (
            ui.ctx().layer_painter(LayerId::new(Order::Foreground, Id::unique("drop"))),
            ui.ctx().content_rect(),
        );
        painter.rect_filled(rect, 0, palette(ui).page.gamma_multiply(0.9));
        let font = FontId::proportional(TITLE);
        painter.text(
            rect.center(),
            Align2::CENTER_CENTER,
            "Drop presets or captures to open them",
            font,
            palette(ui).strong,
        );
    }
}
