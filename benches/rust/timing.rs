//! Times several routes in interleaved rounds, so that a noisy machine slows them alike.

use std::time::Instant;

const ROUNDS: usize = 301;
const CALLS: u32 = 20_000;

/// Runs one round, and gives the nanoseconds per call.
pub type Route<'a> = Box<dyn FnMut() -> f64 + 'a>;

pub fn route<'a>(mut call: impl FnMut() + 'a) -> Route<'a> {
    Box::new(move || {
        let start = Instant::now();
        (0..CALLS).for_each(|_| call());
        start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS)
    })
}

/// The median of each route's rounds.
pub fn medians<const N: usize>(mut routes: [Route<'_>; N]) -> [f64; N] {
    let mut rounds = [const { Vec::new() }; N];
    for _ in 0..ROUNDS {
        routes.iter_mut().zip(&mut rounds).for_each(|(route, times)| times.push(route()));
    }
    rounds.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1)
}
