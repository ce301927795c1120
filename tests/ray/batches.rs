use crampon::lanes::{Backend, UpTo, f32x4, f32x8, f32x16};
use crampon::math::Vector;
use crampon::ray::{
    Hit, Outcome, Parallelogram, Patch, PatchSet, Plane, Ray, SetHit, groups_needed,
};
use crampon::shape::Triangle;
use crampon::{Batch, Error, QueryError};
use fastrand::Rng;

use crate::random::{lattice_point, point};

type Answer = Result<Option<[u32; 3]>, QueryError>;

fn bits(answer: Result<Option<Hit>, QueryError>) -> Answer {
    answer.map(|hit| hit.map(|Hit { d, s, t }| [d, s, t].map(f32::to_bits)))
}

/// Points of one size and place: anywhere, or on a lattice, where borders and ties are common.
#[derive(Clone, Copy)]
struct Space {
    size: f32,
    shift: f32,
    is_lattice: bool,
}

impl Space {
    fn all() -> impl Iterator<Item = Self> {
        let places = [(1.0, 0.0), (1e-6, 0.0), (1e6, 0.0), (1.0, 1e4), (1e-25, 0.0), (1e25, 0.0)];
        places.into_iter().flat_map(|(size, shift)| {
            [false, true].map(|is_lattice| Self { size, shift, is_lattice })
        })
    }

    fn step(self, rng: &mut Rng) -> Vector {
        (if self.is_lattice { lattice_point(rng, 2) } else { point(rng) }) * self.size
    }

    fn place(self, rng: &mut Rng) -> Vector {
        self.step(rng) * 2.0 + Vector([self.shift; 3])
    }

    /// Rays, lines and segments, a few of them not finite.
    fn rays(self, rng: &mut Rng, count: usize) -> Vec<Ray> {
        let ray = |_| {
            let ray = Ray::new(self.place(rng), self.step(rng));
            match rng.u8(..20) {
                0 => Ray { origin: Vector([f32::NAN; 3]), ..ray },
                1..5 => ray.within(f32::NEG_INFINITY, 1.0),
                5..9 => ray.within(0.5, 2.0),
                _ => ray,
            }
        };
        (0..count).map(ray).collect()
    }

    fn patches<P: Kind>(self, rng: &mut Rng, count: usize) -> Vec<P> {
        (0..count).map(|_| P::new(self.place(rng), self.step(rng), self.step(rng))).collect()
    }
}

trait Kind: Patch {
    fn new(origin: Vector, u: Vector, v: Vector) -> Self;
}

impl Kind for Plane {
    fn new(origin: Vector, u: Vector, v: Vector) -> Self {
        Self { origin, u, v }
    }
}

impl Kind for Parallelogram {
    fn new(origin: Vector, u: Vector, v: Vector) -> Self {
        Self { origin, u, v }
    }
}

impl Kind for Triangle {
    fn new(origin: Vector, u: Vector, v: Vector) -> Self {
        Self { vertices: [origin, origin + u, origin + v] }
    }
}

fn check_pairings<R: Backend, P: Kind>() {
    let (mut rng, batch) = (Rng::with_seed(1), Batch::<R>::default());
    for (space, length) in Space::all().flat_map(|space| (1..36).map(move |length| (space, length)))
    {
        let (rays, mut patches) =
            (space.rays(&mut rng, length), space.patches::<P>(&mut rng, length));
        patches[length / 2] = P::new(Vector::ZERO, Vector([f32::INFINITY; 3]), Vector::ZERO);
        let mut hits = [(); 3].map(|()| vec![Hit { d: -9.0, ..Hit::MISS }; length]);
        batch.rays_on_patches(&rays, &patches, &mut hits[0]).unwrap();
        batch.rays_on_patch(&rays, &patches[0], &mut hits[1]).unwrap();
        batch.ray_on_patches(&rays[0], &patches, &mut hits[2]).unwrap();
        for index in 0..length {
            for (hits, (ray, patch)) in hits.iter().zip([(index, index), (index, 0), (0, index)]) {
                assert_eq!(bits(hits[index].get()), bits(rays[ray].hit(&patches[patch])));
            }
        }
    }
}

fn check_sets<R: Backend, P: Kind>() {
    let (mut rng, batch) = (Rng::with_seed(2), Batch::<R>::default());
    let sizes = [(0, 9), (1, 3), (13, 70), (32, 33), (33, 70), (600, 21)];
    for (space, (count, length)) in Space::all().flat_map(|space| sizes.map(|sizes| (space, sizes)))
    {
        let (rays, patches) = (space.rays(&mut rng, length), space.patches::<P>(&mut rng, count));
        let set = PatchSet::<P, { groups_needed(600) }>::from_slice(&patches).unwrap();
        let (mut hits, mut outcomes) =
            (vec![SetHit { patch: 0, ..SetHit::MISS }; length], vec![Outcome::Hit; length]);
        batch.closest_in_set(&set, &rays, &mut hits).unwrap();
        batch.any_in_set(&set, &rays, &mut outcomes).unwrap();
        for ((ray, hit), outcome) in rays.iter().zip(hits).zip(outcomes) {
            let found = |(patch, each)| Some(SetHit { hit: ray.hit(each).ok()??, patch });
            let closest = (0..)
                .zip(&patches)
                .filter_map(found)
                .reduce(|a, b| if b.hit.d < a.hit.d { b } else { a });
            let expected =
                if ray.origin.is_finite() { Ok(closest) } else { Err(QueryError::BadPlacement) };
            assert_eq!([hit.get(), set.closest_hit(ray)], [expected; 2], "{ray:?}");
            assert_eq!([outcome.get(), set.any_hit(ray)], [expected.map(|hit| hit.is_some()); 2]);
        }
    }
}

#[test]
fn pairings_give_the_single_querys_bits_at_every_width_and_length() {
    check_pairings::<f32, Triangle>();
    check_pairings::<f32x4, Triangle>();
    check_pairings::<f32x8, Triangle>();
    check_pairings::<f32x16, Triangle>();
    check_pairings::<f32x8, Parallelogram>();
    check_pairings::<f32x16, Plane>();
    check_pairings::<UpTo<256>, Triangle>();
    check_pairings::<UpTo<512>, Triangle>();
}

#[test]
fn a_set_gives_the_closest_single_hit_on_the_lowest_patch_at_every_width() {
    check_sets::<f32, Triangle>();
    check_sets::<f32x4, Triangle>();
    check_sets::<f32x8, Triangle>();
    check_sets::<f32x16, Triangle>();
    check_sets::<f32x8, Parallelogram>();
    check_sets::<f32x16, Plane>();
    check_sets::<UpTo<256>, Triangle>();
    check_sets::<UpTo<512>, Triangle>();
}

#[test]
fn a_set_answers_each_of_very_many_rays() {
    let wall =
        |x: usize| Parallelogram::new([x as f32, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]);
    let set = PatchSet::<_, 4>::from_slice(&(0..61).map(wall).collect::<Vec<_>>()).unwrap();
    let ray = |index: u32| {
        Ray::new([(index % 61) as f32 - 0.5, 0.5, 0.5], [1.0, 0.0, 0.0]).within(0.0, 1.0)
    };
    let rays: Vec<_> = (0..70_000).map(ray).collect();
    let mut hits = vec![SetHit::MISS; rays.len()];
    Batch::<f32x8>::default().closest_in_set(&set, &rays, &mut hits).unwrap();
    assert!((0..).zip(hits).all(|(index, found)| (found.patch, found.hit.d) == (index % 61, 0.5)));
}

#[test]
fn full_sets_bad_patches_and_unequal_slices_are_refused() {
    let patch = Triangle::new([0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    let mut set = PatchSet::<_, 1>::from_slice(&[patch; 16]).unwrap();
    assert_eq!(set.push(&patch), Err(Error::Capacity { needed: 17 }));
    assert_eq!(set.as_slice(), [patch; 16]);
    set.clear();
    assert_eq!(
        set.push(&Triangle::new([f32::NAN; 3], [0.0; 3], [0.0; 3])),
        Err(Error::NotFinite { index: 0 })
    );
    let ray = Ray::new([0.2, 0.2, 1.0], [0.0, 0.0, -1.0]);
    assert_eq!(set.any_hit(&ray), Ok(false));
    let refusal = Batch::<f32>::default().rays_on_patches(&[ray; 2], &[patch], &mut [Hit::MISS; 2]);
    assert_eq!(refusal, Err(Error::LengthMismatch { expected: 2, found: 1 }));
}

#[test]
fn a_set_finds_a_hit_whose_d_underflows_into_the_range() {
    // The walls are at d = 1e-63 and d = 0, which both round to 0.
    let wall = |x| Parallelogram::new([x, -1e-30, -1e-30], [0.0, 3e-30, 0.0], [0.0, 0.0, 3e-30]);
    let set = PatchSet::<_, 1>::from_slice(&[wall(1e-30), wall(0.0)]).unwrap();
    let found = set.closest_hit(&Ray::new([0.0; 3], [1e33, 0.0, 0.0]).within(0.0, 0.0));
    assert_eq!(found.unwrap().map(|found| (found.patch, found.hit.d)), Some((0, 0.0)));
}
