//! A loop that runs uncapped or pauses, with every method and placement.

use super::Placement;
use super::core::PacerCore;
use crate::library::limiter::{Method, Tuning};
use crate::library::time::{Clock, Ideal, MILLISECOND as MS, Nanos, Rate, SECOND, VirtualClock};

/// A game at 100 fps, with 2 ms of work in a frame.
struct Game {
    clock: VirtualClock<Ideal>,
    pacer: PacerCore,
}

impl Game {
    /// Plays, and gives the time that passed and the time by which the game advanced.
    fn play(&mut self, frames: usize) -> (Nanos, Nanos) {
        let (start, mut advanced) = (self.clock.now(), 0);
        for _ in 0..frames {
            advanced += self.pacer.begin_frame(&mut self.clock, &Tuning::default());
            self.clock.work(2 * MS);
            assert!(!self.pacer.before_present(&mut self.clock, &Tuning::default()).missed);
        }
        (self.clock.now() - start, advanced)
    }
}

fn each_game(check: impl Fn(Game, &str)) {
    for &method in Method::ALL {
        for &placement in Placement::ALL {
            let mut clock = VirtualClock::new(Ideal);
            let pacer = PacerCore::start(method, placement, Rate::whole(100), &mut clock).unwrap();
            let mut game = Game { clock, pacer };
            game.play(20);
            check(game, &format!("{method}, {placement}"));
        }
    }
}

#[test]
fn an_uncapped_game_keeps_its_speed_and_pays_no_frame_back() {
    each_game(|mut game, name| {
        game.pacer.set_uncapped(true);
        assert_eq!(game.play(1).0, 2 * MS, "{name}");
        assert_eq!(game.play(100), (200 * MS, 200 * MS), "{name}");
        game.pacer.set_uncapped(false);
        assert!(game.play(1).0 <= 10 * MS, "{name}");
        assert_eq!(game.play(5), (50 * MS, 50 * MS), "{name}");
    });
}

#[test]
fn a_pause_does_not_advance_the_game_wherever_it_falls() {
    for is_inside_a_frame in [false, true] {
        each_game(|mut game, name| {
            if is_inside_a_frame {
                game.pacer.begin_frame(&mut game.clock, &Tuning::default());
            }
            game.clock.work(7 * SECOND);
            game.pacer.resume(&mut game.clock);
            if is_inside_a_frame {
                assert!(!game.pacer.before_present(&mut game.clock, &Tuning::default()).missed);
            }
            assert_eq!(game.play(1).1, if is_inside_a_frame { 10 * MS } else { 0 }, "{name}");
            assert_eq!(game.play(5), (50 * MS, 50 * MS), "{name}");
        });
    }
}
