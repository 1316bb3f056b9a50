//! What the window itself costs: building a frame of Live, memory over a day, and threads.
//!
//! Frames are built with no display, so painting is not in these figures. `scripts/check-window`
//! times the real window.

use eframe::egui::{self, Context, RawInput, Rect, vec2};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
use tickscope::internal::motion::{FrameSource, Machine};
use tickscope::internal::{App, Settings, thread_cpu_time};

struct Headless {
    ctx: Context,
    time: f64,
}

impl Headless {
    fn new() -> Self {
        Self { ctx: Context::default(), time: 0.0 }
    }

    /// Builds and tessellates one frame, `seconds` after the last.
    fn frame(&mut self, seconds: f64, ui: impl FnMut(&mut egui::Ui)) {
        self.time += seconds;
        let screen_rect = Some(Rect::from_min_size(egui::Pos2::ZERO, vec2(1_240.0, 760.0)));
        let mut output = self
            .ctx
            .run_ui(RawInput { time: Some(self.time), screen_rect, ..RawInput::default() }, ui);
        std::hint::black_box(
            self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point),
        );
        output.drop_without_applying_deltas();
    }

    /// The mean CPU time of a frame at 60 Hz, in milliseconds.
    fn cost(&mut self, mut ui: impl FnMut(&mut egui::Ui)) -> f64 {
        const FRAMES: u32 = 1_200;
        (0..10).for_each(|_| self.frame(1.0, &mut ui));
        let before = thread_cpu_time();
        (0..FRAMES).for_each(|_| self.frame(1.0 / 60.0, &mut ui));
        (thread_cpu_time() - before) as f64 / 1e6 / f64::from(FRAMES)
    }
}

fn settings(fps: &str, method: &str) -> Settings {
    let mut settings = Settings { fps: fps.parse().expect("a rate"), ..Settings::default() };
    method.clone_into(&mut settings.limiter.method);
    settings
}

fn start(source: FrameSource, fps: &str) -> (Headless, App) {
    let (window, mut app) = (Headless::new(), App::new(None, source));
    app.install(&window.ctx);
    app.preview(settings(fps, "adaptive"));
    (window, app)
}

/// This process's resident memory in MB, and its threads where the system lists them.
fn usage() -> (f64, Option<usize>) {
    let (mut system, pid) =
        (System::new().expect("a supported system"), sysinfo::get_current_pid().expect("a pid"));
    let wanted = ProcessRefreshKind::nothing().with_memory().with_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    let process = system.process(pid).expect("this process");
    (process.memory() as f64 / 1e6, process.tasks().map(|others| others.len() + 1))
}

fn main() {
    // The peer: the least that a live plot costs in the same toolkit.
    let plain = Headless::new().cost(|ui| {
        let points: Vec<[f64; 2]> = (0..600).map(|x| [f64::from(x), f64::from(x % 7)]).collect();
        egui_plot::Plot::new("peer").show(ui, |plot| plot.line(egui_plot::Line::new("", points)));
    });
    println!("{:44}{plain:7.3} ms", "A bare egui_plot line of 600 points");
    let report = |what: &str, ms: f64| println!("{what:44}{ms:7.3} ms  {:5.1} x", ms / plain);

    // The loop is simulated on this thread, so its cost is counted too.
    let model = FrameSource::Simulated(Machine::model("macos").expect("a built-in model"));
    let (mut window, mut app) = start(model.clone(), "60");
    report("A frame of Live at 60 fps", window.cost(|ui| app.show(ui)));
    let (mut window, mut app) = start(model.clone(), "1000");
    report("A frame of Live at 1000 fps", window.cost(|ui| app.show(ui)));
    (0..3_600).for_each(|_| window.frame(1.0, |ui| app.show(ui)));
    report("The same, after a simulated hour", window.cost(|ui| app.show(ui)));

    let (mut window, mut app) = start(model, "144");
    let mut after_hours = |hours: u32| {
        (0..hours * 3_600).for_each(|_| window.frame(1.0, |ui| app.show(ui)));
        usage().0
    };
    let (hour, day) = (after_hours(1), after_hours(23));
    println!(
        "Memory at 144 fps: {hour:.1} MB after a simulated hour, {day:.1} MB after a day ({:.2} x)",
        day / hour
    );

    let (mut window, mut app) = start(FrameSource::Real, "240");
    (0..2).for_each(|_| window.frame(0.01, |ui| app.show(ui)));
    let before = usage().1;
    for method in ["spin", "sleep-deadline", "adaptive", "sliced"].iter().cycle().take(1_000) {
        app.preview(settings("240", method));
        (0..2).for_each(|_| window.frame(0.01, |ui| app.show(ui)));
    }
    if let Some((before, after)) = before.zip(usage().1) {
        println!("Threads: {before} before a thousand changes of method, {after} after");
    }
}
