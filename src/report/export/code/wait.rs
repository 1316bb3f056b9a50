//! The wait of an export that cannot call the library, and the margin of its spin.

use crate::base::duration::format_duration;
use crate::library::limiter::{Family, Method, Tuning};
use crate::library::time::{MICROSECOND, MILLISECOND, Nanos, SECOND, Spin};
use crate::preset::file::Preset;
use crate::report::export::builder::{ExportBuilder, inert};

/// A wait that any language can write.
pub struct PortableWait {
    /// The method that it works like.
    pub method: Method,
    pub margin: Margin,
    pub yields: bool,
}

impl PortableWait {
    /// The preset's method, or the nearest to it. `own` is one that this target has as well.
    pub fn of(builder: &mut ExportBuilder, preset: &Preset, own: Option<Method>) -> Self {
        let limiter = &builder.settings.limiter;
        let (asked, name) = (limiter.method.parse().ok(), inert(&limiter.method));
        let hybrid_yields = limiter.tuning().spin == Spin::Yield;
        let hybrid = Margin::of(builder, preset);
        let (method, margin) = match asked {
            Some(same) if asked == own || same == Method::Sliced => (same, hybrid),
            Some(busy @ (Method::Spin | Method::Yield)) => {
                (busy, Margin::everywhere(SECOND, format!("`{busy}` never sleeps.")))
            }
            Some(method) if method.family() == Family::OnlySleeps => {
                let other = limiter
                    .margin_us
                    .map(|micros| format!(" For `hybrid`, use {:.0} ns.", micros * 1e3));
                let origin = format!(
                    "It is 0, because the preset's method only sleeps.{}",
                    other.unwrap_or_default()
                );
                (Method::SleepDeadline, Margin::everywhere(0, origin))
            }
            _ => (Method::Hybrid, hybrid),
        };
        if asked != Some(method) {
            builder.warn(format!(
                "This code cannot use the preset's method `{name}`, so it uses `{method}`. The \
                 `rust` and `c-library` exports can use every method."
            ));
        }
        builder.quote(method);
        let yields = method == Method::Yield || method == Method::Hybrid && hybrid_yields;
        Self { method, margin, yields }
    }
}

/// How early the sleep ends. A margin measured on one system says nothing of the others.
pub struct Margin {
    pub windows: Nanos,
    pub macos: Nanos,
    pub linux: Nanos,
    /// Where the figures came from.
    pub origin: String,
}

impl Margin {
    fn everywhere(margin: Nanos, origin: String) -> Self {
        Self { windows: margin, macos: margin, linux: margin, origin }
    }

    pub fn of(builder: &ExportBuilder, preset: &Preset) -> Self {
        let mut margin = Self {
            // Its finest timer wakes on a tick of 0.5 or 1 ms.
            windows: MILLISECOND,
            // It lets a sleep of the main thread slip by up to 1 ms, and waking takes a little more.
            macos: 1_250 * MICROSECOND,
            linux: Tuning::default().margin,
            origin: "These are starting points. `tickscope bench` measures the right one.".into(),
        };
        let advice = preset.recommendation().and_then(|advice| advice.hybrid.as_ref());
        let measured = advice.map(|advice| advice.margin_us);
        let Some(micros) = builder.settings.limiter.margin_us.or(measured) else { return margin };
        let (nanos, shown) = ((micros * 1e3).round() as Nanos, format_duration(micros * 1e3));
        let family = preset.host.as_ref().filter(|_| measured == Some(micros));
        let (own, system) = match family.map(|host| host.family.as_str()) {
            Some("windows") => (&mut margin.windows, "Windows"),
            Some("macos") => (&mut margin.macos, "macOS"),
            Some("linux") => (&mut margin.linux, "Linux"),
            _ => return Self::everywhere(nanos, format!("The preset sets {shown}.")),
        };
        *own = nanos;
        margin.origin =
            format!("{shown} was measured on {system}. The others are starting points.");
        margin
    }
}
