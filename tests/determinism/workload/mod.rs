//! Every query on seeded inputs, without `std`. Its hash is the determinism test, its calls are what
//! the budgets measure, and its entry points are where the linker looks for a panic.
//!
//! With `QUERY` set when it is compiled, only the rows whose names start with that are built.

/// Leaves a row, or a group of rows, out of the build unless it is wanted.
macro_rules! row {
    ($work:ident.$kind:ident($name:literal $(, $argument:expr)* $(,)?)) => {
        if const { super::is_wanted($name) } {
            $work.$kind($name, $($argument),*);
        }
    };
}

pub mod convex;
pub mod random;
mod ray;
mod scene;

use core::fmt::{self, Debug, Display, Write};
use core::hint::black_box;

use random::Random;

/// Ordinary inputs for each row. A quarter as many awkward ones follow them.
const SAMPLES: usize = 64;
/// The length of a batch: enough to be sorted by kinds, which takes the most stack, and no multiple of a width.
const BATCH: usize = 71;

/// Runs every row, and returns the hash of all their answers.
pub fn run(observer: &mut dyn Observer) -> Digest {
    let mut work = Work::new(observer);
    convex::typed(&mut work);
    convex::solid(&mut work);
    convex::flat(&mut work);
    ray::rows(&mut work);
    scene::rows(&mut work);
    work.total
}

/// Whoever watches the workload.
pub trait Observer {
    /// Makes one call, whose input is ordinary or awkward.
    fn call(&mut self, query: &mut dyn FnMut(), _is_awkward: bool) {
        query();
    }

    /// Ends a row.
    fn finish(&mut self, row: Row);
}

/// One query's calls.
#[allow(dead_code, reason = "only the microcontrollers read the last two")]
pub struct Row {
    pub name: &'static str,
    pub digest: Digest,
    /// How many queries one call answers.
    pub items: usize,
    /// The address of a function that makes this query and does nothing else.
    pub entry: usize,
}

/// FNV-1a over the answers as `Debug` prints them, which tells all `f32`s apart except NaNs.
#[derive(Clone, Copy)]
pub struct Digest(u64);

impl Digest {
    const START: Self = Self(0xcbf2_9ce4_8422_2325);

    fn add(&mut self, value: &dyn Debug) {
        write!(self, "{value:?}").expect("hashing cannot fail");
    }
}

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        Ok(())
    }
}

impl Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

/// The rows so far.
pub struct Work<'a> {
    observer: &'a mut dyn Observer,
    total: Digest,
}

impl<'a> Work<'a> {
    pub fn new(observer: &'a mut dyn Observer) -> Self {
        Self { observer, total: Digest::START }
    }

    /// A query that returns its answer.
    fn single<I, O: Debug>(
        &mut self,
        name: &'static str,
        make: impl FnMut(&mut Random) -> I,
        query: impl FnMut(&I) -> O,
    ) {
        self.sampled(name, SAMPLES, make, query);
    }

    /// [`single`](Self::single) with another number of samples.
    pub fn sampled<I, O: Debug>(
        &mut self,
        name: &'static str,
        samples: usize,
        make: impl FnMut(&mut Random) -> I,
        mut query: impl FnMut(&I) -> O,
    ) {
        self.row(name, samples, 1, make, (), |input, ()| query(input));
    }

    /// A query that also writes to the caller's memory, which starts as `blank`.
    fn writing<I, W: Clone + Debug, O: Debug>(
        &mut self,
        name: &'static str,
        make: impl FnMut(&mut Random) -> I,
        blank: W,
        query: impl FnMut(&I, &mut W) -> O,
    ) {
        self.row(name, SAMPLES, 1, make, blank, query);
    }

    /// A query from a slice of inputs to a slice of answers.
    fn batch<I, A: Clone + Debug>(
        &mut self,
        name: &'static str,
        mut make: impl FnMut(&mut Random) -> I,
        blank: A,
        mut query: impl FnMut(&[I], &mut [A]) -> Result<(), crampon::Error>,
    ) {
        let make = |random: &mut Random| [(); BATCH].map(|()| make(random));
        let blank = [(); BATCH].map(|()| blank.clone());
        self.row(name, 2, BATCH, make, blank, |inputs, answers| {
            query(black_box(inputs), black_box(answers))
        });
    }

    #[inline(never)]
    fn row<I, W: Clone + Debug, O: Debug, Q: FnMut(&I, &mut W) -> O>(
        &mut self,
        name: &'static str,
        samples: usize,
        items: usize,
        mut make: impl FnMut(&mut Random) -> I,
        blank: W,
        mut query: Q,
    ) {
        // Through a pointer that the optimiser cannot follow, so that it knows nothing of the inputs.
        let entry: fn(&mut Q, &I, &mut W, &mut Option<O>) =
            black_box(|query, input, written, answer| *answer = Some(query(input, written)));
        let (mut random, mut digest) = (Random::new(), Digest::START);
        for sample in 0..samples + samples.div_ceil(4) {
            random.is_awkward = sample >= samples;
            let (input, mut written, mut answer) = (make(&mut random), blank.clone(), None);
            let mut call = || entry(&mut query, &input, &mut written, &mut answer);
            self.observer.call(&mut call, random.is_awkward);
            digest.add(&(answer, written));
        }
        self.total.add(&digest.0);
        self.observer.finish(Row { name, digest, items, entry: entry as usize });
    }
}

/// Whether one of `name` and `QUERY` starts with the other.
pub const fn is_wanted(name: &str) -> bool {
    let Some(wanted) = option_env!("QUERY") else { return true };
    let shared = if name.len() < wanted.len() { name.len() } else { wanted.len() };
    name.split_at(shared).0.eq_ignore_ascii_case(wanted.split_at(shared).0)
}
