//! A body gives the same bits however it is held: prepared or not, in its own type or as a `Shape`.

use crampon::convex::{self, Motion};
use crampon::math::{Pose, Rotation, Vector};
use crampon::shape::{
    Capsule, Cone, Cuboid, Cylinder, Hull, Rounded, Scaled, Shape, Sphere, Support, Triangle,
};
use crampon::{Batch, QueryError};
use fastrand::Rng;

use crate::COUNT;
use crate::answers::answers;
use crate::families::{self, FAMILIES, Kernel, collision_course, in_cube};

fn prepared_matches<const D: usize>() {
    let mut rng = Rng::with_seed(21);
    for (a, b) in FAMILIES.into_iter().flat_map(|family| families::pairs::<D>(family, *COUNT / 4)) {
        let (start, motions) =
            collision_course::<D>(&a.body, &b.body, rng.usize(..8) == 0, &mut rng);
        let (start, a, b) = (Kernel::<D>::new(start), a.posed(), b.posed());
        let (ready_a, mut ready_b) = (a.prepare().unwrap(), b.prepare().unwrap());
        assert_eq!(answers(&ready_a, &ready_b, motions), answers(&a, &b, motions));
        ready_b.set_pose(start.posed().pose).unwrap();
        assert_eq!(answers(&a, &ready_b.clone(), motions), answers(&a, &start.posed(), motions));
    }
}

#[test]
fn prepared_bodies_give_the_bits_of_posed_ones() {
    prepared_matches::<3>();
    prepared_matches::<2>();
}

#[test]
fn a_batch_takes_references_to_prepared_bodies() {
    let ball = Sphere { radius: 0.5 }.at([0.0; 3]).prepare().unwrap();
    let boxes: Vec<_> = (0..20)
        .map(|step| Cuboid::new([0.5; 3]).at([1.0 + step as f32, 0.0, 0.0]).prepare().unwrap())
        .collect();
    let pairs: Vec<_> = boxes.iter().map(|other| (&*ball, &**other)).collect();
    let mut gaps = [Err(QueryError::Undecided); 20];
    Batch::new().distance(&pairs[..], &mut gaps).unwrap();
    assert_eq!(gaps, std::array::from_fn(|step| Ok(step as f32)));
}

#[test]
fn preparing_refuses_what_queries_refuse_and_a_refused_move_changes_nothing() {
    assert_eq!(Sphere { radius: -1.0 }.at([0.0; 3]).prepare().err(), Some(QueryError::BadShape));
    let mut plank = Cuboid::new([2.0, 0.1, 0.1]).at([0.0; 3]).prepare().unwrap();
    for pose in
        [Pose::from([f32::NAN, 0.0, 0.0]), Pose::new([9.0; 3], Rotation::from_quaternion([0.0; 4]))]
    {
        assert_eq!(Sphere { radius: 1.0 }.at(pose).prepare().err(), Some(QueryError::BadPlacement));
        assert_eq!(plank.set_pose(pose), Err(QueryError::BadPlacement));
        assert_eq!(plank.contains([1.9, 0.0, 0.0]), Ok(true));
    }
}

#[test]
fn a_prepared_shape_lent_to_another_pose_takes_that_pose() {
    let plank = Cuboid::new([2.0, 0.1, 0.1]).at([0.0; 3]).prepare().unwrap();
    let upright = Pose::new(
        [0.0; 3],
        Rotation::from_axis_angle([0.0, 0.0, 1.0], std::f32::consts::FRAC_PI_2),
    );
    let lent: &dyn Support = &plank.shape;
    assert_eq!((&plank.shape).at(upright).contains([0.0, 1.9, 0.0]), Ok(true));
    assert_eq!(lent.at(upright).contains([0.0, 1.9, 0.0]), Ok(true));
    assert_eq!(
        Rounded { shape: &plank.shape, radius: 0.0 }.at(upright).contains([1.9, 0.0, 0.0]),
        Ok(false)
    );
}

fn wrapped_matches<'a>(shape: impl Support + Copy + Into<Shape<'a>>, rng: &mut Rng) {
    let others = [Shape::from(Sphere { radius: 0.5 }), Cuboid::new([0.5; 3]).into(), shape.into()];
    let mut pose = || {
        Pose::new(in_cube(rng, 1.0, false), Rotation::from_scaled_axis(in_cube(rng, 2.0, false)))
    };
    let pairs: Vec<_> =
        (0..30).map(|index| (shape.into().at(pose()), others[index % 3].at(pose()))).collect();
    let mut distances = vec![Err(QueryError::Undecided); pairs.len()];
    Batch::new().distance(&pairs[..], &mut distances).unwrap();
    for ((a, b), distance) in pairs.iter().zip(distances) {
        let (typed, motions) =
            (shape.at(a.pose), [Motion::NONE, (a.pose.position - b.pose.position).into()]);
        assert_eq!(answers(a, b, motions), answers(&typed, b, motions));
        assert_eq!(distance, convex::distance(&typed, b));
    }
}

#[test]
fn rounded_and_scaled_shapes_keep_their_bits_as_a_shape() {
    let (rng, radius, scale) = (&mut Rng::with_seed(22), 0.125, Vector([0.5, -1.5, 0.75]));
    let points =
        [[0.0, 1.0, 0.0], [1.0, 0.0, 0.5], [-1.0, 0.0, 0.5], [0.0, -0.5, -1.0], [0.0, -0.5, 0.5]];
    macro_rules! each {
        ($($shape:expr),*) => {$(
            wrapped_matches(Rounded { shape: $shape, radius }, rng);
            wrapped_matches(Scaled { shape: $shape, scale }, rng);
            wrapped_matches(Rounded { shape: Scaled { shape: $shape, scale }, radius }, rng);
        )*};
    }
    each!(
        Cuboid::new([0.5, 0.25, 1.0]),
        Capsule { radius: 0.25, half_height: 0.5 },
        Cylinder { radius: 0.5, half_height: 0.25 },
        Hull::new(&points).unwrap()
    );
    wrapped_matches(Rounded { shape: Cone { radius: 0.5, half_height: 1.0 }, radius }, rng);
    wrapped_matches(Scaled { shape: Triangle::new(points[0], points[1], points[2]), scale }, rng);
}
