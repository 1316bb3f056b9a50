//! `tickscope simulate`.

use serde::Serialize;

use super::args::{self, DisplayOptions};
use super::output::{self, Usage};
use crate::base::duration::{parse_duration, parse_seconds};
use crate::base::frames::Part;
use crate::base::text;
use crate::library::limiter::{Method, Placement, Tuning};
use crate::library::time::{Nanos, Rate};
use crate::machine::measure::Work;
use crate::model::motion::{DisplayModel, Fault, Knobs, Refresh, Scene, Setup};
use crate::model::simulate::{JudderMap, Machine, Outcome, Refusal, Scenario};
use crate::model::timestep::{Filter, Mode};
use crate::report::simulation;

const EXAMPLES: &str = "\
Examples:
  tickscope simulate --fps 144 --logic-hz 60 --timestep fixed
  tickscope simulate --fps 60 --work 3ms..5ms --placement just-in-time
  tickscope simulate --method sleep --fps 144 --host windows-default
  tickscope simulate --method hybrid --host their-preset.json
  tickscope simulate --hitch 25ms --hitch-every 0.5s
  tickscope simulate --fault float32-clock --json | tickscope analyze -
  tickscope simulate --map --timestep fixed";

/// Simulate a game loop, and show how smooth it is and how late it shows input
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Args {
    /// The limiter: how the loop waits for its next frame
    #[arg(long, value_name = "M", default_value = "adaptive", value_parser = args::id::<Method>)]
    method: Method,
    /// Where in a frame the loop waits: after-present, before-present or just-in-time
    #[arg(long, value_name = "P", default_value = "after-present", value_parser = super::args::id::<Placement>)]
    placement: Placement,
    /// The frame cap, and the display's rate unless that is given [default: the display's rate,
    /// or 60]
    #[arg(long, value_name = "R")]
    fps: Option<Rate>,
    #[command(flatten)]
    display: DisplayOptions,
    /// How many logic steps the game takes in a second
    #[arg(long, value_name = "R", default_value = "60")]
    logic_hz: Rate,
    /// How the game advances: per-frame, delta, fixed, fixed-single, interpolated, extrapolated,
    /// display-locked, threaded or predictive [default: interpolated; with --map, fixed]
    #[arg(long, value_name = "MODE", value_parser = args::id::<Mode>)]
    timestep: Option<Mode>,
    /// How long to simulate, up to a day
    #[arg(long, value_name = "S", default_value = "10", value_parser = parse_seconds)]
    seconds: f64,
    /// Make the game wait for the display's next refresh after each frame
    #[arg(long, conflicts_with = "vrr")]
    vsync: bool,
    /// Start each frame late by a random time, with this standard deviation
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = parse_duration)]
    jitter: Nanos,
    /// How frame times are smoothed before the timestep uses them: none, snap, average or buffer
    #[arg(long, default_value = "none", value_parser = args::id::<Filter>)]
    filter: Filter,
    /// The machine: ideal, windows-default, windows-1ms, windows-hires, macos, hpet, or a preset
    /// whose measured sleeps are played again
    #[arg(long, value_name = "NAME|FILE", default_value = "ideal")]
    host: String,
    /// With a preset as the host, use the sleeps measured beside this many busy threads
    /// [default: the fewest that its limiters were measured with]
    #[arg(long, value_name = "THREADS")]
    load: Option<u32>,
    /// The frequency of the performance counter [default: the host's]
    #[arg(long, value_name = "N")]
    counter_hz: Option<u64>,
    /// How long the machine has been running when the game starts
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = parse_duration)]
    #[arg(default_value_ifs = [("fault", "float32-clock", "30h"), ("fault", "naive-wrap", "4294962s")])]
    uptime: Nanos,
    /// Use a limiter with a common mistake: sleep-after-work, unbounded-catch-up, float32-clock,
    /// audio-blocks or naive-wrap. Each sets the work, hitch or uptime that shows it, unless you do
    #[arg(long, value_name = "F", value_parser = args::id::<Fault>, conflicts_with_all = ["method", "placement"])]
    fault: Option<Fault>,
    /// With --fault audio-blocks, how long a block of sound lasts [default: 11.61ms]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, requires = "fault")]
    audio_block: Option<Nanos>,
    /// Use the limiter of --fault naive-wrap, and leave the uptime as it is
    #[arg(long, conflicts_with_all = ["method", "placement", "fault"])]
    naive_wrap: bool,
    /// What moves: steady, bounce, spring, wall, camera or sprite
    #[arg(long, default_value = "steady", value_parser = args::id::<Scene>)]
    scene: Scene,
    /// How long it takes to draw a frame, such as 4ms or 2ms..6ms
    #[arg(long, value_name = "TIME", default_value = "0")]
    #[arg(default_value_ifs = [("fault", "sleep-after-work", "5ms"), ("fault", "unbounded-catch-up", "2ms")])]
    work: Work,
    /// How long one logic step takes
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = parse_duration)]
    logic_cost: Nanos,
    /// Make one frame, half-way through, take this much longer
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = parse_duration)]
    #[arg(default_value_if("fault", "unbounded-catch-up", "3s"))]
    hitch: Nanos,
    /// Repeat the hitch, with this time from one to the next
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    hitch_every: Option<Nanos>,
    /// The seed of the random numbers. The same seed gives the same result
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// List the logic rates at which the timestep is smooth, for each common display
    #[arg(long, conflicts_with_all = [
        "method", "placement", "fps", "display_hz", "logic_hz", "seconds", "vrr", "jitter", "filter", "host",
        "load", "counter_hz", "uptime", "fault", "naive_wrap", "scene", "work", "logic_cost", "hitch",
        "hitch_every",
    ])]
    map: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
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
        let display = self.display.display();
        let fps = self.fps.or(display.hz).unwrap_or(Rate::whole(60));
        let Self { work, logic_cost, jitter, hitch, .. } = *self;
        let fault = self.fault.or(self.naive_wrap.then_some(Fault::NaiveWrap));
        if self.hitch_every.is_some_and(|every| every == 0 || hitch == 0) {
            anyhow::bail!(Usage(
                "a repeated hitch needs two times above 0, such as --hitch 25ms --hitch-every 0.5s"
                    .to_owned()
            ));
        }
        if self.audio_block.is_some() && fault != Some(Fault::AudioBlocks) {
            anyhow::bail!(Usage("--audio-block works only with --fault audio-blocks".to_owned()));
        }
        let hitch_every = self.hitch_every.unwrap_or(0);
        let usual = Setup::new(fps, &[self.timestep.unwrap_or(Mode::Interpolated)]);
        let setup = Setup {
            method: self.method,
            placement: self.placement,
            fault,
            audio_block: self.audio_block.unwrap_or(usual.audio_block),
            display: DisplayModel::of(display, self.vsync, fps),
            logic: self.logic_hz,
            filter: self.filter,
            scene: self.scene,
            seed: self.seed,
            knobs: Knobs { tuning, work, logic_cost, jitter, hitch, hitch_every, ..usual.knobs },
            ..usual
        };
        Ok(Scenario::new(setup, machine, (self.seconds * 1e9).round() as Nanos))
    }

    /// A replayed machine brings the margin that was measured on it.
    fn machine(&self) -> anyhow::Result<(Machine, Tuning)> {
        if let Some(machine) = Machine::model(&self.host) {
            if self.load.is_some() {
                anyhow::bail!(Usage(
                    "--load works only when --host names a preset, because a built-in host has no \
                     measured sleeps"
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
    /// The method, or the fault that runs in its place.
    method: &'static str,
    placement: &'static str,
    fault: Option<&'static str>,
    target_fps: Rate,
    display_hz: Rate,
    logic_hz: Rate,
    timestep: &'static str,
    scene: serde_json::Map<String, serde_json::Value>,
    #[serde(flatten)]
    outcome: &'a Outcome,
    /// What a capture tool would log, where that differs from the times between starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    present_intervals_ns: Option<Vec<Nanos>>,
}

impl<'a> Document<'a> {
    fn new(Scenario { setup, machine, .. }: &'a Scenario, outcome: &'a Outcome) -> Self {
        let figures = outcome.figures.of_scene(setup.scene).into_iter();
        let figures = figures.map(|figure| (figure.key.to_owned(), figure.value.into()));
        // Under vsync the display sets the rhythm, and the starts follow it.
        let is_free = setup.display.refresh != Refresh::Vsync;
        let Knobs { work, logic_cost, hitch, .. } = setup.knobs;
        let takes_time = !work.is_none() || logic_cost + hitch > 0;
        let presents_differ = is_free && takes_time && setup.fault != Some(Fault::Float32Clock);
        Self {
            present_intervals_ns: presents_differ
                .then(|| outcome.frames.known(Part::BetweenPresents).collect()),
            host: machine.name(),
            host_kind: machine.kind(),
            method: match setup.fault {
                // The first release named this limiter by the periods that it uses.
                Some(Fault::NaiveWrap) => Method::MsPattern.id(),
                Some(fault) => fault.id(),
                None => setup.method.id(),
            },
            placement: setup.placement.id(),
            fault: setup.fault.map(Fault::id),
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
