//! `tickscope simulate`.

use serde::Serialize;

use super::args;
use super::output::{self, Page, Usage};
use crate::limiter::{Method, Tuning};
use crate::measure::Work;
use crate::motion::{DisplayModel, Knobs, Refresh, Scene, Setup, millis};
use crate::simulate::{JudderMap, Machine, Outcome, Refusal, Scenario};
use crate::stats::Histogram;
use crate::text;
use crate::time::{Nanos, Rate, format_duration, parse_duration};
use crate::timestep::{Filter, Mode};

const EXAMPLES: &str = "\
Examples:
  tickscope simulate --fps 144 --logic-hz 60 --timestep fixed
  tickscope simulate --fps 144 --timestep predictive --vsync --jitter 0.5ms
  tickscope simulate --method sleep --fps 144 --host windows-default
  tickscope simulate --method hybrid --host their-preset.json
  tickscope simulate --method ms-pattern --uptime 49.7d --seconds 900
  tickscope simulate --map --timestep fixed";

/// Run a limiter and a timestep on a modelled machine and display
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Args {
    /// The limiter
    #[arg(long, value_name = "M", default_value = "adaptive", value_parser = args::method)]
    method: Method,
    /// The cap [default: the display's rate, or 60]
    #[arg(long, value_name = "R")]
    fps: Option<Rate>,
    /// The display's refresh rate; with --vrr, the highest [default: the cap]
    #[arg(long, value_name = "R")]
    display_hz: Option<Rate>,
    /// The rate of logic steps, which the game was designed for
    #[arg(long, value_name = "R", default_value = "60")]
    logic_hz: Rate,
    /// per-frame, delta, fixed, fixed-single, interpolated, extrapolated, display-locked, threaded
    /// or predictive [default: interpolated; with --map, fixed]
    #[arg(long, value_name = "MODE", value_parser = mode)]
    timestep: Option<Mode>,
    /// How long to simulate, up to a day
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    seconds: Nanos,
    /// Hold each frame until the next refresh
    #[arg(long, conflicts_with = "vrr")]
    vsync: bool,
    /// Show each frame as it is finished, up to the display's rate
    #[arg(long)]
    vrr: bool,
    /// The standard deviation of a random delay to each frame's start
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = parse_duration)]
    jitter: Nanos,
    /// What is done to each frame's delta: none, snap, average or buffer
    #[arg(long, default_value = "none", value_parser = filter)]
    filter: Filter,
    /// ideal, windows-default, windows-1ms, windows-hires, macos, hpet, or a preset to replay
    #[arg(long, value_name = "NAME|FILE", default_value = "ideal")]
    host: String,
    /// Replay the sleeps measured beside this many busy threads [default: the fewest]
    #[arg(long, value_name = "THREADS")]
    load: Option<u32>,
    /// The frequency of the performance counter [default: the host's]
    #[arg(long, value_name = "N")]
    counter_hz: Option<u64>,
    /// How long the machine has been running; the millisecond counter wraps at 49.71d
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = parse_duration)]
    uptime: Nanos,
    /// Use ms-pattern with the comparison that fails at the wrap
    #[arg(long, conflicts_with = "method")]
    naive_wrap: bool,
    /// steady, bounce, spring, wall, camera or sprite
    #[arg(long, default_value = "steady", value_parser = scene)]
    scene: Scene,
    /// What drawing a frame costs, such as 4ms or 2ms..6ms
    #[arg(long, value_name = "TIME", default_value = "0")]
    work: Work,
    /// What a logic step costs
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = parse_duration)]
    logic_cost: Nanos,
    /// Make one frame, half-way through, this much longer
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = parse_duration)]
    hitch: Nanos,
    /// The same seed gives the same result
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Map the timestep's judder over logic and display rates, with vsync on the ideal host
    #[arg(long, conflicts_with_all = [
        "method", "fps", "display_hz", "logic_hz", "seconds", "vrr", "jitter", "filter", "host", "load",
        "counter_hz", "uptime", "naive_wrap", "scene", "work", "logic_cost", "hitch",
    ])]
    map: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn mode(id: &str) -> Result<Mode, String> {
    Mode::from_id(id.trim()).ok_or_else(|| text::unknown("timestep", id, &Mode::ALL.map(Mode::id)))
}

fn filter(id: &str) -> Result<Filter, String> {
    Filter::from_id(id.trim())
        .ok_or_else(|| text::unknown("filter", id, &Filter::ALL.map(Filter::id)))
}

fn scene(id: &str) -> Result<Scene, String> {
    Scene::from_id(id.trim()).ok_or_else(|| text::unknown("scene", id, &Scene::ALL.map(Scene::id)))
}

/// A bare number is seconds. The simulator judges its range.
fn seconds(text: &str) -> Result<Nanos, String> {
    text.trim()
        .parse::<f64>()
        .map_or_else(|_| parse_duration(text), |seconds| Ok((seconds * 1e9).round() as Nanos))
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    if args.map {
        return print_map(args.timestep.unwrap_or(Mode::Fixed), args.json);
    }
    let run = args.to_run()?;
    let outcome = run.simulate().map_err(|refusal| match refusal {
        Refusal::Limit(limit) => anyhow::Error::new(Usage(limit)),
        Refusal::Host(_) => refusal.into(),
    })?;
    if args.json { print_json(&Report::new(&run, &outcome)) } else { page(&run, &outcome).print() }
}

impl Args {
    fn to_run(&self) -> anyhow::Result<Scenario> {
        let (mut machine, tuning) = self.machine()?;
        machine.uptime = self.uptime;
        machine.counter_hz = self.counter_hz.unwrap_or(machine.counter_hz);
        let fps = self.fps.or(self.display_hz).unwrap_or(Rate::whole(60));
        let refresh = match (self.vsync, self.vrr) {
            (true, _) => Refresh::Vsync,
            (_, true) => Refresh::Vrr,
            _ => Refresh::Free,
        };
        let Self { work, logic_cost, jitter, hitch, naive_wrap, .. } = *self;
        let setup = Setup {
            method: if naive_wrap { Method::MsPattern } else { self.method },
            naive_wrap,
            fps,
            display: DisplayModel { hz: self.display_hz.unwrap_or(fps), refresh },
            logic: self.logic_hz,
            modes: vec![self.timestep.unwrap_or(Mode::Interpolated)],
            filter: self.filter,
            scene: self.scene,
            seed: self.seed,
            knobs: Knobs { tuning, work, logic_cost, jitter, ..Knobs::default() },
        };
        Ok(Scenario { setup, machine, length: self.seconds, hitch })
    }

    /// A replayed machine brings the margin that was measured on it.
    fn machine(&self) -> anyhow::Result<(Machine, Tuning)> {
        if let Some(machine) = Machine::model(&self.host) {
            if self.load.is_some() {
                anyhow::bail!(Usage(
                    "--load chooses among a preset's sleeps, and a built-in host has none"
                        .to_owned()
                ));
            }
            return Ok((machine, Tuning::default()));
        }
        let opened = args::open_preset(&self.host).map_err(|error| {
            let is_a_word = self.host.chars().all(|c| c.is_alphanumeric() || c == '-');
            if !is_a_word || self.host == "-" || std::path::Path::new(&self.host).exists() {
                return error;
            }
            let models = Machine::models();
            let known = text::unknown("host", &self.host, &models.each_ref().map(Machine::name));
            Usage(format!("{known}, or a preset's name or file")).into()
        })?;
        let machine = Machine::replay(&self.host, opened.preset.measurements.as_ref(), self.load)?;
        Ok((machine, opened.preset.settings.limiter.tuning()))
    }
}

#[derive(Serialize)]
struct Report<'a> {
    host: &'a str,
    /// `model` or `replay`.
    host_kind: &'static str,
    method: &'static str,
    target_fps: Rate,
    display_hz: Rate,
    logic_hz: Rate,
    timestep: &'static str,
    scene: serde_json::Map<String, serde_json::Value>,
    #[serde(flatten)]
    outcome: &'a Outcome,
}

impl<'a> Report<'a> {
    fn new(Scenario { setup, machine, .. }: &'a Scenario, outcome: &'a Outcome) -> Self {
        let figures = outcome.figures.of_scene(setup.scene).into_iter();
        let figures = figures.map(|figure| (figure.key.to_owned(), figure.value.into()));
        Self {
            host: machine.name(),
            host_kind: machine.kind(),
            method: setup.method.id(),
            target_fps: setup.fps,
            display_hz: setup.display.hz,
            logic_hz: setup.logic,
            timestep: setup.modes[0].id(),
            scene: std::iter::once(("id".to_owned(), setup.scene.id().into()))
                .chain(figures)
                .collect(),
            outcome,
        }
    }
}

fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    output::print(&(serde_json::to_string(value)? + "\n"))
}

fn page(Scenario { setup, machine, length, .. }: &Scenario, outcome: &Outcome) -> Page {
    let Outcome { figures, error_us, .. } = outcome;
    let mut page = Page::default();
    page.heading(&format!("Simulated, not measured: {}", format_duration(*length as f64)));
    let comparison = if setup.naive_wrap { ", with the naive comparison" } else { "" };
    page.fields(&[
        ("Host", format!("{} ({}). {}", machine.name(), machine.kind(), machine.summary())),
        ("Limiter", format!("{} at {} fps{comparison}", setup.method, setup.fps)),
        ("Display", format!("{} Hz, {}", setup.display.hz, setup.display.refresh.name())),
        (
            "Timestep",
            format!("{} at {} Hz, filter {}", setup.modes[0].id(), setup.logic, setup.filter.id()),
        ),
    ]);

    page.heading("Pacing");
    let [p50, p99, max] =
        [error_us.p50, error_us.p99, error_us.max].map(|us| format_duration(us * 1e3));
    page.fields(&[
        ("Achieved", format!("{:.4} fps", figures.achieved_fps)),
        ("Error", format!("median {p50}, p99 {p99}, worst {max}")),
        (
            "CPU",
            format!(
                "{:.1}% of a core, {:.1} wake-ups a frame",
                outcome.cpu_percent, outcome.wakeups_per_frame
            ),
        ),
    ]);
    if outcome.budget_limited {
        page.caution("This host's timers are too coarse for the CPU budget to buy accuracy.");
    }
    let bins = Histogram::centred(setup.fps.period_ns(), (error_us.p99 * 1e3).max(1e4) as Nanos, 6);
    page.histogram(&bins.with(outcome.frames.intervals().iter().copied()));

    page.heading("Motion");
    let pair = |first: &str, values: Option<(f64, f64)>| {
        let text = |(usual, worst)| {
            format!("{first} {} ms, worst {} ms", millis(usual, 3), millis(worst, 3))
        };
        values.map_or("-".to_owned(), text)
    };
    let share =
        |frames: u64| format!("{frames} ({:.1}%)", frames as f64 * 100.0 / figures.renders as f64);
    let mut fields = vec![
        ("Speed", format!("{:.4} times real time", figures.speed_ratio)),
        (
            "Animation error",
            pair("rms", figures.animation_error_ms.map(|error| (error.rms, error.max))),
        ),
        ("Lag", pair("mean", figures.lag_ms.map(|lag| (lag.mean, lag.max)))),
        (
            "Input read early by",
            pair("mean", figures.input_lead_ms.map(|lead| (lead.mean, lead.max))),
        ),
        ("Updates", figures.updates.to_string()),
        ("Renders", figures.renders.to_string()),
        ("Frames with no step", share(figures.zero_step_frames)),
        ("Frames with several", share(figures.multi_step_frames)),
    ];
    if figures.dropped_ms > 0.0 {
        fields.push(("Time dropped", format_duration(figures.dropped_ms * 1e6)));
    }
    fields.extend(figures.of_scene(setup.scene).iter().map(|figure| (figure.label, figure.text())));
    page.fields(&fields);
    page
}

fn print_map(mode: Mode, json: bool) -> anyhow::Result<()> {
    let mut map = JudderMap::empty(mode);
    while map.grow() {}
    if json {
        let logic_hz: Vec<u64> = JudderMap::LOGIC_HZ.collect();
        return print_json(
            &serde_json::json!({ "timestep": mode.id(), "logic_hz": logic_hz, "displays": map.rows }),
        );
    }
    let mut page = Page::default();
    let (lowest, highest) = JudderMap::LOGIC_HZ.into_inner();
    page.heading(&format!(
        "Simulated: logic rates from {lowest} to {highest} Hz at which `{}` is smooth",
        mode.id()
    ));
    page.table(
        &["Display Hz", "Safe logic rates"],
        2,
        map.rows.iter().map(|row| vec![row.display_hz.to_string(), row.safe_rates()]),
    );
    page.print()
}
