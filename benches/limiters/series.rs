//! What one run of one condition counted. Such series can be kept in a file.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickscope::Rate;

/// What a wait is to the targets.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Ours,
    Sdl3,
    PlainSleep,
    SpinSleep,
}

/// The totals of one wait.
#[derive(Serialize, Deserialize)]
pub struct Counts {
    pub name: String,
    pub role: Role,
    pub frames: u32,
    /// Intervals within 250 µs of the period, and within 10 µs.
    pub within: [u32; 2],
    pub wall: Duration,
    pub cpu_ns: i64,
    pub wakeups: Option<u64>,
}

impl Counts {
    pub fn new(name: &str, role: Role) -> Self {
        let (name, wall) = (name.to_owned(), Duration::ZERO);
        Self { name, role, frames: 0, within: [0; 2], wall, cpu_ns: 0, wakeups: Some(0) }
    }

    pub fn shares(&self) -> [f64; 2] {
        self.within.map(|count| f64::from(count) * 100.0 / f64::from(self.frames))
    }

    pub fn cpu_percent(&self) -> f64 {
        self.cpu_ns as f64 / self.wall.as_nanos() as f64 * 100.0
    }

    pub fn wakeups_per_frame(&self, period: Duration) -> Option<f64> {
        Some(self.wakeups? as f64 / self.wall.div_duration_f64(period))
    }
}

/// The waits at one rate under one load.
#[derive(Serialize, Deserialize)]
pub struct Series {
    pub rate: Rate,
    pub load: u32,
    pub peers: Vec<Counts>,
    pub wall: Duration,
    /// The time that the hypervisor took away, from all cores together.
    pub stolen_ns: Option<i64>,
}

impl Series {
    pub fn append_to(&self, path: &Path) -> anyhow::Result<()> {
        let mut file = File::options().create(true).append(true).open(path)?;
        Ok(writeln!(file, "{}", serde_json::to_string(self)?)?)
    }

    pub fn read_all(path: &Path) -> anyhow::Result<Vec<Self>> {
        let text = std::fs::read_to_string(path)?;
        Ok(text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
    }

    pub fn peer(&self, role: Role) -> &Counts {
        self.peers.iter().find(|peer| peer.role == role).expect("it always runs")
    }
}
