//! A game loop with the advised limiter, place of the wait and timestep, in Rust, C and Python.

mod game_loop;
mod wait;

use askama::Template;

use self::game_loop::GameLoop;
use self::wait::{Margin, PortableWait};
use super::builder::{ExportBuilder, inert};
use super::{Export, Group, Target};
use crate::library::limiter::Method;
use crate::library::time::Spin;
use crate::preset::file::Preset;

pub const RUST: Target = Target {
    id: "rust",
    title: "Rust",
    group: Group::Code,
    file_name: "main.rs",
    place: "Save it as src/main.rs. Then run `cargo add tickscope --no-default-features --path \
            FOLDER`, where FOLDER holds Tickscope's source.",
    render: |target, preset| {
        let mut builder = ExportBuilder::new(target, preset);
        let (game, wait) = (GameLoop::of(&mut builder), LibraryWait::of(&mut builder, preset));
        Ok(finish(builder, "//", &Library { game, wait }))
    },
};

pub const SPIN_SLEEP: Target = Target {
    id: "rust-spin-sleep",
    title: "Rust, spin_sleep",
    group: Group::Code,
    file_name: "main.rs",
    place: "Save it as src/main.rs, and run `cargo add spin_sleep`.",
    render: |target, preset| {
        let mut builder = ExportBuilder::new(target, preset);
        let (game, wait) = (
            GameLoop::of(&mut builder),
            PortableWait::of(&mut builder, preset, Some(Method::SpinSleep)),
        );
        Ok(finish(builder, "//", &SpinSleep { game, wait }))
    },
};

pub const C: Target = Target {
    id: "c",
    title: "C",
    group: Group::Code,
    file_name: "tickscope_loop.h",
    place: "Save it as tickscope_loop.h and include it. It needs no library, and works as C99 or \
            C++ on Linux, Windows and macOS. To try it, run `cc -x c -DTICKSCOPE_DEMO \
            tickscope_loop.h`.",
    render: |target, preset| {
        let mut builder = ExportBuilder::new(target, preset);
        let (game, wait) =
            (GameLoop::of(&mut builder), PortableWait::of(&mut builder, preset, None));
        Ok(finish(builder, "//", &Header { game, wait }))
    },
};

pub const C_LIBRARY: Target = Target {
    id: "c-library",
    title: "C, with the library",
    group: Group::Code,
    file_name: "main.c",
    place: "Save it as main.c. Install Tickscope's C library as docs/library.md says. Then compile \
            it as C or C++, with the flags that `pkg-config --cflags --libs tickscope` prints.",
    render: |target, preset| {
        let mut builder = ExportBuilder::new(target, preset);
        let (game, wait) = (GameLoop::of(&mut builder), LibraryWait::of(&mut builder, preset));
        Ok(finish(builder, "//", &LibraryInC { game, wait }))
    },
};

pub const PYTHON: Target = Target {
    id: "python",
    title: "Python",
    group: Group::Code,
    file_name: "frame_pacing.py",
    place: "Save it as frame_pacing.py, and use its Pacer instead of pygame's Clock.tick. It \
            needs no package. Use Python 3.11 or later, since older versions sleep less exactly.",
    render: |target, preset| {
        let mut builder = ExportBuilder::new(target, preset);
        let (game, wait) =
            (GameLoop::of(&mut builder), PortableWait::of(&mut builder, preset, None));
        Ok(finish(builder, "#", &Python { game, wait }))
    },
};

#[derive(Template)]
#[template(path = "library.rs.txt")]
struct Library {
    game: GameLoop,
    wait: LibraryWait,
}

#[derive(Template)]
#[template(path = "library.c.txt")]
struct LibraryInC {
    game: GameLoop,
    wait: LibraryWait,
}

#[derive(Template)]
#[template(path = "spin_sleep.rs.txt")]
struct SpinSleep {
    game: GameLoop,
    wait: PortableWait,
}

#[derive(Template)]
#[template(path = "header.h.txt")]
struct Header {
    game: GameLoop,
    wait: PortableWait,
}

#[derive(Template)]
#[template(path = "pacer.py.txt")]
struct Python {
    game: GameLoop,
    wait: PortableWait,
}

/// The wait of an export that calls the library, which has every method.
struct LibraryWait {
    method: Method,
    /// The one system that has the method, if others lack it.
    system: Option<&'static str>,
    margin: Margin,
    yields: bool,
    cpu_budget: Option<f64>,
}

impl LibraryWait {
    fn of(builder: &mut ExportBuilder, preset: &Preset) -> Self {
        let limiter = builder.settings.limiter.clone();
        let method = limiter.method.parse().unwrap_or_else(|_| {
            let name = inert(&limiter.method);
            builder
                .warn(format!("This release has no method `{name}`, so the code uses `adaptive`."));
            Method::Adaptive
        });
        builder.quote(method);
        Self {
            method,
            system: method.only_on(),
            margin: Margin::of(builder, preset),
            yields: limiter.tuning().spin == Spin::Yield,
            cpu_budget: limiter.cpu_budget_percent,
        }
    }

    /// The macro by which C knows that system.
    fn system_macro(&self) -> Option<&'static str> {
        self.system.map(|system| match system {
            "windows" => "_WIN32",
            "macos" => "__APPLE__",
            _ => "__linux__",
        })
    }
}

fn finish(builder: ExportBuilder, comment: &str, template: &impl Template) -> Export {
    let code = template.render().expect("numbers and text always print");
    // A checkout on Windows may have changed the template's line ends.
    builder.finish(comment, &code.replace('\r', ""))
}
