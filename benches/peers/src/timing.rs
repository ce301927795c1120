//! The clock that every row is measured with.

use std::time::{Duration, Instant};

use crate::options::Options;

/// Nanoseconds an item for each contender, whose closure makes one pass over `items` items.
///
/// The contenders take turns, one pass each, so that a change in the machine's speed reaches all
/// of them and none can train the branch predictor by repeating itself. Each keeps its best pass,
/// since noise only ever adds time.
pub fn race(options: &Options, items: usize, contenders: &mut [&mut dyn FnMut()]) -> Vec<f64> {
    let (least_rounds, milliseconds) = if options.quick { (3, 50) } else { (7, 300) };
    race_for(least_rounds, milliseconds, items, contenders)
}

/// A [`race`] of at least so many rounds and milliseconds.
pub fn race_for(
    least_rounds: usize,
    milliseconds: u64,
    items: usize,
    contenders: &mut [&mut dyn FnMut()],
) -> Vec<f64> {
    let end = Instant::now() + Duration::from_millis(milliseconds);
    let mut best = vec![Duration::MAX; contenders.len()];
    let mut rounds = 0;
    while rounds < least_rounds || Instant::now() < end {
        for (pass, best) in contenders.iter_mut().zip(&mut best) {
            let start = Instant::now();
            pass();
            *best = start.elapsed().min(*best);
        }
        rounds += 1;
    }
    best.iter().map(|time| time.as_secs_f64() * 1e9 / items as f64).collect()
}
