//! What a benchmark times on crampon's side.

use std::{hint::black_box, ops::Range};

use crampon::QueryError;

/// One way to call crampon, with a workload loaded.
pub trait Contender {
    /// Answers every item, `size` at a call.
    fn pass(&mut self, size: usize);

    /// The last pass's answers, one number an item as the peers give them. An error is NaN.
    fn numbers(&self) -> Vec<f32>;
}

pub type Answer<T> = Result<T, QueryError>;

struct Loaded<T, F, N> {
    ask: F,
    answers: Vec<T>,
    number: N,
}

/// `ask` writes the answers of a range of the items, which are `blank` until then.
pub fn contender<'a, T: Clone + 'a>(
    items: usize,
    blank: T,
    number: impl Fn(&T) -> f32 + 'a,
    ask: impl FnMut(Range<usize>, &mut [T]) + 'a,
) -> Box<dyn Contender + 'a> {
    Box::new(Loaded { ask, answers: vec![blank; items], number })
}

impl<T, F: FnMut(Range<usize>, &mut [T]), N: Fn(&T) -> f32> Contender for Loaded<T, F, N> {
    fn pass(&mut self, size: usize) {
        let mut start = 0;
        for answers in self.answers.chunks_mut(size) {
            let end = start + answers.len();
            (self.ask)(start..end, answers);
            start = end;
        }
        black_box(&self.answers);
    }

    fn numbers(&self) -> Vec<f32> {
        self.answers.iter().map(&self.number).collect()
    }
}
