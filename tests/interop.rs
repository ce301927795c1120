//! Values keep their meaning on the way to and from other crates.

#![cfg(any(feature = "glam", feature = "micromath", feature = "mint"))]

use crampon::math::{Pose, Rotation, Vector};

/// A third of a turn about (1, 1, 1), which takes x to y, y to z and z to x. Its length is 2.
const CYCLE: Rotation = Rotation::from_quaternion([1.0; 4]);

fn assert_near<const D: usize>(found: impl Into<Vector<D>>, expected: [f32; D], allowed: f32) {
    let found = found.into();
    assert!((found - Vector(expected)).length() <= allowed, "{found:?} is not {expected:?}");
}

#[cfg(feature = "glam")]
mod with_glam {
    use std::f32::consts::FRAC_PI_2;

    use glam::{Affine2, Affine3A, Quat, Vec2, Vec3, Vec3A};

    use super::*;

    #[test]
    fn a_pose_from_glam_turns_then_moves() {
        let pose = Pose::from((Vec3::new(10.0, 20.0, 30.0), Quat::from_rotation_z(FRAC_PI_2)));
        assert_near(pose.apply(Vec3A::new(1.0, 2.0, 3.0).into()), [8.0, 21.0, 33.0], 1e-5);
    }

    #[test]
    fn a_long_quaternion_scales_nothing_in_glam() {
        let (pose, point) = (Pose::new([10.0, 20.0, 30.0], CYCLE), Vec3::new(1.0, 2.0, 3.0));
        let (position, rotation): (Vec3, Quat) = pose.into();
        assert_near(rotation * point + position, [13.0, 21.0, 32.0], 1e-5);
        assert_near(Affine3A::from(pose).transform_point3(point), [13.0, 21.0, 32.0], 1e-5);
    }

    #[test]
    fn a_plane_pose_turns_anticlockwise_in_glam() {
        let pose = Pose::new(Vec2::new(10.0, 20.0), Rotation::from_angle(FRAC_PI_2));
        assert_near(Affine2::from(pose).transform_point2(Vec2::new(1.0, 2.0)), [8.0, 21.0], 1e-5);
    }
}

#[cfg(feature = "mint")]
mod with_mint {
    use mint::{Point2, Point3, Quaternion, Vector3};

    use super::*;

    #[test]
    fn the_scalar_part_from_mint_is_w() {
        let quarter_about_z = Quaternion { v: Vector3 { x: 0.0, y: 0.0, z: 1.0 }, s: 1.0 };
        let pose = Pose::from((Point3 { x: 10.0, y: 20.0, z: 30.0 }, quarter_about_z));
        assert_near(pose.apply(Vector([1.0, 2.0, 3.0])), [8.0, 21.0, 33.0], 1e-5);
    }

    #[test]
    fn mint_gets_unit_quaternions_and_components_in_order() {
        let (position, rotation) = Pose::new([1.0, 2.0, 3.0], CYCLE).into();
        assert_eq!(Vector3 { x: 1.0, y: 2.0, z: 3.0 }, position);
        assert_eq!(Quaternion { v: [0.5; 3].into(), s: 0.5 }, rotation);
        assert_eq!(Point2::from(Vector([1.0, 2.0])), Point2 { x: 1.0, y: 2.0 });
    }
}

#[cfg(feature = "micromath")]
mod with_micromath {
    use micromath::Quaternion;
    use micromath::vector::{F32x2, F32x3};

    use super::*;

    #[test]
    fn the_scalar_part_in_micromath_comes_first() {
        let position = F32x3 { x: 10.0, y: 20.0, z: 30.0 };
        let pose = Pose::from((position, Quaternion::new(1.0, 0.0, 0.0, 1.0)));
        assert_near(pose.apply(Vector([1.0, 2.0, 3.0])), [8.0, 21.0, 33.0], 1e-5);
        let (moved, quarter): (F32x3, Quaternion) = pose.into();
        let point = F32x3 { x: 1.0, y: 2.0, z: 3.0 };
        assert_near(quarter.rotate(point) + moved, [8.0, 21.0, 33.0], 1e-5);
        assert_near(Quaternion::from(CYCLE).rotate(point), [3.0, 1.0, 2.0], 1e-5);
        assert_near(F32x2::from(Vector([1.0, 2.0])), [1.0, 2.0], 0.0);
    }

    #[test]
    fn approximate_rotations_keep_their_stated_error_and_scale_nothing() {
        for angle in (-2000..=2000).map(|step| step as f32 * 0.01) {
            let (sine, cosine) = f64::from(angle).sin_cos();
            let (sine, cosine) = (sine as f32, cosine as f32);
            let flat = Rotation::from_angle_approximate(angle).apply(Vector([1.0, 0.0]));
            assert_near(flat, [cosine, sine], 0.003);
            let about_x = Rotation::from_axis_angle_approximate([5.0, 0.0, 0.0], angle);
            let turned = about_x.apply(Vector([0.0, 1.0, 0.0]));
            assert_near(turned, [0.0, cosine, sine], 0.003);
            assert!((turned.length() - 1.0).abs() < 1e-6);
        }
    }
}

#[cfg(feature = "bytemuck")]
#[test]
fn floats_cast_to_rays_and_poses_in_the_order_of_their_fields() {
    let ray: crampon::ray::Ray = bytemuck::cast([1f32, 2.0, 3.0, 0.5, 4.0, 5.0, 6.0, 7.0]);
    assert_eq!(ray, crampon::ray::Ray::new([1.0, 2.0, 3.0], [4.0, 5.0, 6.0]).within(0.5, 7.0));
    let pose: Pose = bytemuck::cast([4f32, 5.0, 6.0, 1.0, 1.0, 1.0, 1.0]);
    assert_eq!(pose, Pose::new([4.0, 5.0, 6.0], CYCLE));
}

#[cfg(feature = "defmt")]
const _: fn() = || {
    fn can_be_logged<T: defmt::Format>() {}
    can_be_logged::<(
        crampon::Error,
        crampon::convex::Manifold,
        crampon::shape::Posed<crampon::shape::Shape>,
    )>();
};
