//! Measured rows, their groups and the groups' targets.

use std::fmt;

/// The instruction level that everything was built for.
#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Avx512,
    Avx2,
    Baseline,
}

impl Level {
    pub const BUILT: Self = if cfg!(target_feature = "avx512f") {
        Self::Avx512
    } else if cfg!(target_feature = "avx2") {
        Self::Avx2
    } else {
        Self::Baseline
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "AVX-512",
            Self::Avx2 => "AVX2",
            Self::Baseline => "the target's baseline",
        }
    }
}

/// The groups that have a target: its ratio at the widest SIMD, and whether the group is a batch.
const TARGETS: [(&str, f64, bool); 22] = [
    ("overlap-single", 2.0, false),
    ("overlap-batch", 12.0, true),
    ("overlap-batch-hull", 5.0, true),
    ("portal-batch", 12.0, true),
    ("contact-single", 2.5, false),
    ("contact-batch", 8.0, true),
    ("distance-single", 2.0, false),
    ("sweep-single", 3.0, false),
    ("small-single", 1.2, false),
    ("manifold-batch", 10.0, true),
    ("manifold-batch-hull", 2.5, true),
    ("manifold-single", 1.0, false),
    ("manifold-kept", 3.0, true),
    ("manifold-kept-single", 1.0, false),
    ("level-rest", 2.0, false),
    ("level-sweep", 3.0, false),
    ("cramer-batch", 15.0, true),
    ("mesh-random-closest", 2.5, true),
    ("mesh-random-any", 2.0, true),
    ("mesh-camera", 1.5, true),
    ("mesh-single", 1.1, false),
    ("mesh-build", 4.0, false),
];

/// One peer, in one mode, on one workload.
#[derive(Clone)]
pub struct Peer {
    pub name: String,
    pub ns: f64,
    /// How many of its answers differ from ours.
    pub disagreements: usize,
}

impl fmt::Display for Peer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {:.1} [{}]", self.name, self.ns, self.disagreements)
    }
}

/// One workload of one group. Times are for one item: a pair, a ray, a test or a build.
pub struct Row {
    pub group: String,
    pub workload: String,
    pub ours_ns: f64,
    /// At least one.
    pub peers: Vec<Peer>,
    /// How many answers were compared with each peer's.
    pub compared: usize,
    /// Shown after the row in the plain table.
    pub note: String,
}

impl Row {
    pub fn fastest_peer(&self) -> &Peer {
        self.peers.iter().min_by(|a, b| a.ns.total_cmp(&b.ns)).expect("a row has a peer")
    }

    pub fn ratio(&self) -> f64 {
        self.fastest_peer().ns / self.ours_ns
    }
}

/// The rows that share a group's name.
pub struct Group<'a> {
    pub name: &'a str,
    pub rows: Vec<&'a Row>,
}

impl<'a> Group<'a> {
    /// The groups with targets in their usual order, then the extra ones.
    pub fn all(rows: &'a [Row]) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for row in rows {
            match groups.iter_mut().find(|group| group.name == row.group) {
                Some(group) => group.rows.push(row),
                None => groups.push(Self { name: &row.group, rows: vec![row] }),
            }
        }
        groups.sort_by_key(|group| group.rank().unwrap_or(usize::MAX));
        groups
    }

    fn rank(&self) -> Option<usize> {
        TARGETS.iter().position(|(name, ..)| *name == self.name)
    }

    /// A batch without AVX-512 has two thirds of its target. An extra group has none, and appears in the plain table alone.
    pub fn is_extra(&self) -> bool {
        self.rank().is_none()
    }

    pub fn target(&self) -> Option<f64> {
        let (_, ratio, is_batch) = TARGETS[self.rank()?];
        Some(if is_batch && crampon::Batch::new().width() < 16 {
            (ratio * 20.0 / 3.0).round() / 10.0
        } else {
            ratio
        })
    }

    pub fn geometric_mean(&self) -> f64 {
        (self.rows.iter().map(|row| row.ratio().ln()).sum::<f64>() / self.rows.len() as f64).exp()
    }

    pub fn lowest_ratio(&self) -> f64 {
        self.rows.iter().map(|row| row.ratio()).fold(f64::INFINITY, f64::min)
    }
}
