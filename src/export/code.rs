//! A game loop with a limiter and an interpolated fixed step, in Rust and in C.

use askama::Template;

use super::builder::{ExportBuilder, inert};
use super::{Export, Group, Target};
use crate::limiter::{Method, Tuning};
use crate::preset::Preset;
use crate::time::{MILLISECOND, Nanos, Rate, SECOND, Spin, format_duration};

pub const RUST: Target = Target {
    id: "rust",
    title: "Rust",
    group: Group::Code,
    file_name: "main.rs",
    place: "Save it as src/main.rs, and depend on the tickscope crate with \
            `default-features = false`.",
    render: |target, preset| Ok(library(target, preset)),
};

pub const SPIN_SLEEP: Target = Target {
    id: "rust-spin-sleep",
    title: "Rust, spin_sleep",
    group: Group::Code,
    file_name: "main.rs",
    place: "Save it as src/main.rs, and run `cargo add spin_sleep`.",
    render: |target, preset| Ok(spin_sleep(target, preset)),
};

pub const C: Target = Target {
    id: "c",
    title: "C",
    group: Group::Code,
    file_name: "tickscope.h",
    place: "Save it as tickscope.h and include it, in C99 or C++, on Linux, Windows or macOS. To \
            try it: cc -x c -DTICKSCOPE_DEMO tickscope.h",
    render: |target, preset| Ok(header(target, preset)),
};

#[derive(Template)]
#[template(path = "library.rs.txt")]
struct Library {
    fps: Rate,
    logic_hz: Rate,
    method: Method,
    /// The one system that has the method, if others lack it.
    system: Option<&'static str>,
    margin: Margin,
    cpu_budget: Option<f64>,
}

#[derive(Template)]
#[template(path = "spin_sleep.rs.txt")]
struct SpinSleep {
    code: Portable,
}

#[derive(Template)]
#[template(path = "header.h.txt")]
struct Header {
    code: Portable,
}

/// One sleep and a spin, which any language can write.
struct Portable {
    fps: (u64, u64),
    logic_hz: (u64, u64),
    margin: Margin,
    yields: bool,
}

/// How early the sleep ends. A margin measured on Windows says nothing of the others, and back.
struct Margin {
    windows: Nanos,
    elsewhere: Nanos,
    /// Where the figures came from.
    origin: String,
}

impl Margin {
    fn everywhere(margin: Nanos, origin: String) -> Self {
        Self { windows: margin, elsewhere: margin, origin }
    }

    fn of(preset: &Preset) -> Self {
        let limiter = &preset.settings.limiter;
        let mut margin = Self {
            // Its finest timer wakes on a tick of 0.5 or 1 ms.
            windows: MILLISECOND,
            elsewhere: Tuning::default().margin,
            origin: "These are starting points; `tickscope bench` measures a machine's own.".into(),
        };
        let advice = preset.recommendation().and_then(|advice| advice.hybrid.as_ref());
        let measured = advice.map(|advice| advice.margin_us);
        let Some(micros) = limiter.margin_us.or(measured) else { return margin };
        let (nanos, shown) = ((micros * 1e3).round() as Nanos, format_duration(micros * 1e3));
        match preset.host.as_ref().filter(|_| measured == Some(micros)) {
            Some(host) if !host.family.is_empty() => {
                let windows = host.family == "windows";
                *if windows { &mut margin.windows } else { &mut margin.elsewhere } = nanos;
                let family = inert(&host.family);
                margin.origin =
                    format!("{shown} was measured on {family}; the other is a starting point.");
                margin
            }
            _ => Self::everywhere(nanos, format!("The preset sets {shown}.")),
        }
    }
}

fn method(preset: &Preset) -> Option<Method> {
    preset.settings.limiter.method.parse().ok()
}

fn builder<'a>(target: &'a Target, preset: &'a Preset) -> ExportBuilder<'a> {
    let mut builder = ExportBuilder::new(target, preset);
    builder.check_mode(&["interpolated"]);
    builder
}

fn finish(builder: ExportBuilder, template: &impl Template) -> Export {
    let code = template.render().expect("numbers and text always print");
    // A checkout on Windows may have changed the template's line ends.
    builder.finish("//", &code.replace('\r', ""))
}

fn library(target: &Target, preset: &Preset) -> Export {
    let mut builder = builder(target, preset);
    let limiter = &preset.settings.limiter;
    let method = method(preset).unwrap_or_else(|| {
        let name = inert(&limiter.method);
        builder.warn(format!("This release has no method `{name}`, so the code uses `adaptive`."));
        Method::Adaptive
    });
    let system = match method {
        Method::Timerfd => Some("linux"),
        Method::WinSleep | Method::WinSleep1ms | Method::WaitableTimer => Some("windows"),
        Method::MachWait => Some("macos"),
        _ => None,
    };
    if method == Method::Hybrid && limiter.tuning().spin == Spin::Yield {
        builder.warn("The library's `hybrid` pauses as it spins. `rust-spin-sleep` can yield.");
    }
    builder.quote(method);
    let program = Library {
        fps: preset.settings.fps,
        logic_hz: preset.settings.timestep.logic_hz,
        method,
        system,
        margin: Margin::of(preset),
        cpu_budget: limiter.cpu_budget_percent,
    };
    finish(builder, &program)
}

/// With `any_margin`, a method that only sleeps or only spins becomes a margin of none or all.
fn portable(builder: &mut ExportBuilder, preset: &Preset, any_margin: bool) -> Portable {
    let limiter = &preset.settings.limiter;
    let hybrid = Margin::of(preset);
    let (nearest, margin) = match method(preset) {
        Some(busy @ (Method::Spin | Method::Yield)) if any_margin => {
            (busy, Margin::everywhere(SECOND, format!("`{busy}` stays awake all the way.")))
        }
        Some(
            Method::Sleep
            | Method::SleepCarry
            | Method::SleepDeadline
            | Method::Timerfd
            | Method::WinSleep
            | Method::WinSleep1ms
            | Method::WaitableTimer
            | Method::MachWait,
        ) if any_margin => {
            let origin = match limiter.margin_us {
                Some(micros) => format!(
                    "The preset's method never spins. Its margin for `hybrid` is {:.0} ns.",
                    micros * 1e3
                ),
                None => "The preset's method never spins.".to_owned(),
            };
            (Method::SleepDeadline, Margin::everywhere(0, origin))
        }
        _ => (Method::Hybrid, hybrid),
    };
    if nearest.id() != limiter.method {
        let name = inert(&limiter.method);
        builder.warn(format!(
            "This code works as `{nearest}` does, in place of the preset's `{name}`."
        ));
    }
    builder.quote(nearest);
    Portable {
        fps: preset.settings.fps.fraction(),
        logic_hz: preset.settings.timestep.logic_hz.fraction(),
        margin,
        yields: nearest == Method::Yield
            || nearest == Method::Hybrid && limiter.tuning().spin == Spin::Yield,
    }
}

fn spin_sleep(target: &Target, preset: &Preset) -> Export {
    let mut builder = builder(target, preset);
    let program = SpinSleep { code: portable(&mut builder, preset, false) };
    finish(builder, &program)
}

fn header(target: &Target, preset: &Preset) -> Export {
    let mut builder = builder(target, preset);
    let header = Header { code: portable(&mut builder, preset, true) };
    finish(builder, &header)
}
