//! Columns that keep exact values in little memory, since ten hours of a log have millions of frames.

use crate::library::time::Nanos;

/// A time for each frame that has one. Nearly all are under two seconds, and so fit in four bytes.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Times {
    /// It ends with the last frame that has a time.
    short: Vec<i32>,
    /// The times that do not fit, with their places in order.
    long: Vec<(usize, Nanos)>,
}

impl Times {
    const UNKNOWN: i32 = i32::MIN;
    const LONG: i32 = i32::MAX;

    /// Makes room for this many frames in all.
    pub fn make_room(&mut self, frames: usize) {
        self.short.reserve(frames.saturating_sub(self.short.len()));
    }

    /// Gives a time to the frame at this place. No later frame may have one yet.
    pub fn set(&mut self, place: usize, time: Nanos) {
        self.long.pop_if(|long| long.0 == place);
        let short = i32::try_from(time).ok().filter(|&it| it != Self::UNKNOWN && it != Self::LONG);
        self.short.resize(place, Self::UNKNOWN);
        self.short.push(short.unwrap_or(Self::LONG));
        self.long.extend(short.is_none().then_some((place, time)));
    }

    pub fn get(&self, place: usize) -> Option<Nanos> {
        match *self.short.get(place)? {
            Self::UNKNOWN => None,
            Self::LONG => Some(self.long[self.long.partition_point(|long| long.0 < place)].1),
            time => Some(time.into()),
        }
    }

    pub fn known(&self) -> impl Iterator<Item = Nanos> + Clone {
        (0..self.short.len()).filter_map(|place| self.get(place))
    }
}

/// A list of places that never fall. Most are one more than the one before, so only the others are kept.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RisingPlaces {
    /// The index and the place with which each run of consecutive places begins.
    runs: Vec<[u32; 2]>,
    count: usize,
}

impl RisingPlaces {
    pub fn push(&mut self, place: usize) {
        let next =
            self.runs.last().map(|&[from, first]| first as usize + self.count - from as usize);
        if next != Some(place) {
            self.runs.push([self.count as u32, place as u32]);
        }
        self.count += 1;
    }

    pub fn get(&self, index: usize) -> usize {
        let [from, first] =
            self.runs[self.runs.partition_point(|run| run[0] as usize <= index) - 1];
        first as usize + index - from as usize
    }

    /// How many of the places are below `end`.
    pub fn count_below(&self, end: usize) -> usize {
        let (before, after) =
            self.runs.split_at(self.runs.partition_point(|run| (run[1] as usize) < end));
        let most = after.first().map_or(self.count, |run| run[0] as usize);
        let reach =
            |&[from, first]: &[u32; 2]| (end - first as usize).saturating_add(from as usize);
        before.last().map_or(0, reach).min(most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_of_any_size_read_back_exactly() {
        let edge = Nanos::from(i32::MAX);
        let given = [0, -7, edge - 1, edge, edge + 1, -edge, -edge - 1, Nanos::MIN, Nanos::MAX];
        let mut times = Times::default();
        for (at, time) in given.into_iter().enumerate() {
            times.set(2 * at + 1, 5 * edge);
            times.set(2 * at + 1, time);
        }
        assert_eq!(times.known().collect::<Vec<_>>(), given);
        assert_eq!([8, 9, 99].map(|place| times.get(place)), [None, Some(edge + 1), None]);
    }

    #[test]
    fn rising_places_answer_as_a_plain_list_does() {
        let mut rng = fastrand::Rng::with_seed(3);
        let (mut plain, mut places, mut place) = (Vec::new(), RisingPlaces::default(), 2);
        for _ in 0..500 {
            place += [0, 1, 1, 1, 1, 3][rng.usize(..6)];
            plain.push(place);
            places.push(place);
        }
        assert_eq!((0..500).map(|index| places.get(index)).collect::<Vec<_>>(), plain);
        for end in (0..place + 3).chain([usize::MAX]) {
            assert_eq!(places.count_below(end), plain.partition_point(|&it| it < end), "{end}");
        }
    }
}
