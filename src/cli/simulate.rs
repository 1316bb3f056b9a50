//! `tickscope simulate`.

use serde::Serialize;

use super::args;
use super::output::{self, Usage};
use crate::limiter::{Method, Tuning};
use crate::measure::Work;
use crate::motion::{DisplayModel, Knobs, Refresh, Scene, Setup};
use crate::report::simulation;
use crate::simulate::{JudderMap, Machine, Outcome, Refusal, Scenario};
use crate::text;
use crate::time::{Nanos, Rate, parse_duration};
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
    if args.json {
        print_json(&Document::new(&run, &outcome))
    } else {
        output::report(&simulation::report(&run, &outcome))
    }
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
struct Document<'a> {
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

impl<'a> Document<'a> {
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

fn print_map(mode: Mode, json: bool) -> anyhow::Result<()> {
    let mut map = JudderMap::empty(mode);
    while map.grow() {}
    if json {
        let logic_hz: Vec<u64> = JudderMap::LOGIC_HZ.collect();
        return print_json(
            &serde_json::json!({ "timestep": mode.id(), "logic_hz": logic_hz, "displays": map.rows }),
        );
    }
    output::report(&simulation::judder_map(&map))
}
