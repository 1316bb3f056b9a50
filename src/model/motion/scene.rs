//! The scenes, and the physics of each. Positions are in lengths of the track.

use std::f64::consts::TAU;
use std::ops::Range;

/// Where the thin wall stands. A step of up to 25 ms cannot carry the ball across it.
pub const WALL: Range<f64> = 0.70..0.73;
const WALL_SPEED: f64 = 1.2;
const BOUNCE_SPEED: f64 = 2.3;

/// Two swings a second, which this integrator holds for steps of up to 159 ms.
const SPRING_FREQUENCY: f64 = 2.0 * TAU;
const SPRING_REST: f64 = 0.5;
const SPRING_SWING: f64 = 0.2;
/// How long a blown-up spring stays on show before it is put back, in seconds.
const SPRING_WRECK: f64 = 1.5;

pub const SPRITE_FPS: f64 = 12.0;
pub const SPRITE_CELLS: u64 = 12;
/// Counting frames assumes 60 of them a second.
pub const FRAMES_PER_CELL: u64 = 5;

use crate::library::ids::enum_with_ids;

enum_with_ids! {
    /// What moves in a preview.
    #[derive(Default)]
    "scene" closed Scene {
        #[default]
        Steady "steady" "Each mark is where one frame drew the ball. Evenly spaced marks mean smooth motion. Gaps and tall marks mean judder."
        Bounce "bounce" "Watch the walls. A timestep that guesses ahead draws the ball inside a wall."
        Spring "spring" "Watch the spring. One long step makes it swing out of control. Fixed steps do not."
        Wall "wall" "Watch the thin wall. One long step can carry the ball through it. Short fixed steps cannot."
        Camera "camera" "Watch the posts. They stutter if the camera follows the newest logic step (top). They are smooth if it follows the blended position (bottom)."
        Sprite "sprite" "Watch the wheels, which should turn once a second. The one that counts frames (top) is right only at 60 fps. The one that counts time (bottom) is always right."
    }
}

/// The sprite's cell when it is indexed by the count of frames, and when by the time shown.
pub fn sprite_cells(frame: u64, shown_ns: f64) -> [u64; 2] {
    [frame / FRAMES_PER_CELL, (shown_ns / 1e9 * SPRITE_FPS) as u64].map(|cell| cell % SPRITE_CELLS)
}

/// A scene's moving body, at its last two steps.
#[derive(Debug, Clone, Copy)]
pub struct Body {
    scene: Scene,
    previous: f64,
    pub position: f64,
    velocity: f64,
    /// Seconds until a blown-up spring is put back.
    wrecked_for: Option<f64>,
    /// Times that the spring has blown up, or the ball has gone through the wall.
    pub faults: u32,
}

impl Body {
    /// A body that is already under way, in steps of `step` seconds. On an open track, it is
    /// at `from` and moves at `speed`.
    pub fn new(scene: Scene, from: f64, speed: f64, step: f64) -> Self {
        let (position, velocity) = match scene {
            Scene::Steady | Scene::Camera | Scene::Sprite => (from, speed),
            Scene::Bounce => (0.5, BOUNCE_SPEED),
            Scene::Spring => (SPRING_REST + SPRING_SWING, 0.0),
            Scene::Wall => (0.1, WALL_SPEED),
        };
        let previous = position - velocity * step;
        Self { scene, previous, position, velocity, wrecked_for: None, faults: 0 }
    }

    pub fn blended(&self, weight: f64) -> f64 {
        self.previous + (self.position - self.previous) * weight
    }

    pub fn step(&mut self, seconds: f64, speed: f64) {
        self.previous = self.position;
        match self.scene {
            Scene::Steady | Scene::Camera | Scene::Sprite => self.position += speed * seconds,
            Scene::Bounce => self.bounce(seconds),
            Scene::Spring => self.swing(seconds),
            Scene::Wall => self.fly_at_wall(seconds),
        }
    }

    fn bounce(&mut self, seconds: f64) {
        self.position = (self.position + self.velocity * seconds).rem_euclid(2.0);
        if self.position > 1.0 {
            (self.position, self.velocity) = (2.0 - self.position, -self.velocity);
        }
    }

    /// Semi-implicit Euler, as most games integrate.
    fn swing(&mut self, seconds: f64) {
        self.velocity -= SPRING_FREQUENCY.powi(2) * (self.position - SPRING_REST) * seconds;
        self.position += self.velocity * seconds;
        let swing = (self.position - SPRING_REST).hypot(self.velocity / SPRING_FREQUENCY);
        match self.wrecked_for {
            Some(left) if left <= seconds => self.restart(),
            Some(left) => self.wrecked_for = Some(left - seconds),
            None if swing > 2.0 * SPRING_SWING => {
                self.faults += 1;
                self.wrecked_for = Some(SPRING_WRECK);
            }
            None => {}
        }
    }

    /// The wall is found by overlap after each step, as most games find it.
    fn fly_at_wall(&mut self, seconds: f64) {
        self.position += self.velocity * seconds;
        if self.position < 0.0 {
            (self.position, self.velocity) = (-self.position, WALL_SPEED);
        }
        if self.previous < WALL.end && self.position >= WALL.end {
            self.faults += 1;
        } else if WALL.contains(&self.position) {
            (self.position, self.velocity) = (2.0 * WALL.start - self.position, -WALL_SPEED);
        } else if self.position > 1.0 {
            self.restart();
        }
    }

    fn restart(&mut self) {
        *self = Self { faults: self.faults, ..Self::new(self.scene, 0.0, 0.0, 0.0) };
    }
}
