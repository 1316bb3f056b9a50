//! A complete loop: frames held to 144 fps, logic at 60 Hz, and drawing blended between steps.
//!
//! Run it with `cargo run --release --example game_loop`.

use std::time::Duration;

use tickscope::{FixedTimestep, Limiter, RateError};

/// A ball that falls and bounces, in metres and seconds.
#[derive(Clone, Copy)]
struct Ball {
    height: f64,
    velocity: f64,
}

impl Ball {
    fn update(&mut self, seconds: f64) {
        self.velocity -= 9.81 * seconds;
        self.height += self.velocity * seconds;
        if self.height < 0.0 {
            (self.height, self.velocity) = (-self.height, -0.9 * self.velocity);
        }
    }
}

fn main() -> Result<(), RateError> {
    let mut limiter = Limiter::new("144".parse()?);
    let mut timestep = FixedTimestep::new("60".parse()?);
    let mut current = Ball { height: 2.0, velocity: 0.0 };
    let mut previous = current;
    let mut elapsed = Duration::ZERO;

    for frame in 0..288 {
        for _ in 0..timestep.advance(elapsed) {
            previous = current;
            current.update(timestep.step().as_secs_f64());
        }

        let height = previous.height + (current.height - previous.height) * timestep.blend();
        if frame % 12 == 0 {
            println!("{:>column$}", "o", column = 1 + (height * 30.0) as usize);
        }

        elapsed = limiter.wait();
    }

    let stats = limiter.stats();
    println!("{:.2} fps, mean error {:?}", stats.average_fps, stats.mean_error);
    Ok(())
}
