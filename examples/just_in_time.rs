//! A loop whose work varies, held to 60 fps by a `Pacer`, with the wait in each of its three places.
//!
//! Run it with `cargo run --release --example just_in_time`.
#![expect(clippy::disallowed_methods, reason = "a game reads the standard clock")]

use std::time::{Duration, Instant};

use tickscope::{FixedTimestep, Pacer, Placement, Rate};

const FRAMES: u32 = 180;

/// Stands for drawing, and takes 3 to 5 ms.
fn draw(frame: u32) {
    let end = Instant::now() + Duration::from_micros(u64::from(3_000 + frame * 787 % 2_000));
    while Instant::now() < end {}
}

fn main() {
    for &placement in Placement::ALL {
        let mut pacer = Pacer::new(Rate::whole(60));
        pacer.set_placement(placement);
        let mut timestep = FixedTimestep::new(Rate::whole(120));
        let (mut steps, mut presents) = (0, Vec::new());

        for frame in 0..FRAMES {
            let elapsed = pacer.begin_frame();
            // Read input here, after the wait, while it is fresh.
            steps += timestep.advance(elapsed);
            draw(frame);
            pacer.before_present();
            // Present here.
            presents.push(Instant::now());
        }

        let errors =
            presents.windows(2).map(|two| (two[1] - two[0]).abs_diff(pacer.rate().period()));
        let even = errors.filter(|&error| error <= Duration::from_micros(250)).count();
        let stats = pacer.stats();
        println!(
            "{placement:15} {:3.0}% of presents even, input {:.1?} old, {} missed, {steps} logic steps",
            even as f64 * 100.0 / f64::from(FRAMES - 1),
            stats.mean_input_age,
            stats.missed_frames,
        );
    }
}
