// Jolt's GJK and EPA as its own collision code calls them, but with no virtual calls and each body's matrix
// computed beforehand. Sharp shapes have no convex radius, except in `jolt_rounded_contact`.
#include "bodies.h"

#include <Jolt/Jolt.h>

#include <Jolt/Geometry/AABox.h>
#include <Jolt/Geometry/ConvexSupport.h>
#include <Jolt/Geometry/EPAPenetrationDepth.h>
// Under another name than the whole library's copy, and in this unit, so that it can be inlined.
#define OrientedBox InlinedOrientedBox
#include <Jolt/Geometry/OrientedBox.cpp>

namespace {

using namespace JPH;

// Jolt's default for both the collision and the penetration tolerance.
constexpr float TOLERANCE = 1e-4f;

struct Prepared {
    Mat44 frame;
    Vec3 size;
    Kind kind;
    Points points;

    Prepared(const Body &body, Points points)
        : size(body.size[0], body.size[1], body.size[2]), kind(body.kind), points(points) {
        auto [x, y, z, w] = body.rotation;
        frame = Mat44::sRotationTranslation(Quat(x, y, z, w), Vec3(body.position[0], body.position[1], body.position[2]));
    }

    Mat44 relative(const Prepared &other) const { return frame.InversedRotationTranslation() * other.frame; }

    Vec3 corner(Vec3Arg d) const { return Vec3::sXor(size, Vec3::sAnd(d, Vec3::sReplicate(-0.0f))); }

    Vec3 rim(Vec3Arg d, float height) const {
        float scale = size.GetX() / std::sqrt(Square(d.GetX()) + Square(d.GetZ()) + 1e-30f);
        return Vec3(d.GetX() * scale, height, d.GetZ() * scale);
    }

    // A rounded shape gives its core, and its radius is `size.GetX()`.
    struct Cuboid {
        static constexpr bool ROUNDED = false;
        const Prepared &body;
        Vec3 GetSupport(Vec3Arg d) const { return body.corner(d); }
    };
    struct Sphere {
        static constexpr bool ROUNDED = true;
        const Prepared &body;
        Vec3 GetSupport(Vec3Arg) const { return Vec3::sZero(); }
    };
    struct Capsule {
        static constexpr bool ROUNDED = true;
        const Prepared &body;
        Vec3 GetSupport(Vec3Arg d) const { return body.corner(d) * Vec3::sAxisY(); }
    };
    struct Cylinder {
        static constexpr bool ROUNDED = false;
        const Prepared &body;
        Vec3 GetSupport(Vec3Arg d) const { return body.rim(d, body.corner(d).GetY()); }
    };
    struct Cone {
        static constexpr bool ROUNDED = false;
        const Prepared &body;
        Vec3 GetSupport(Vec3Arg d) const {
            float height = body.size.GetY();
            Vec3 base = body.rim(d, -height);
            return base.Dot(d) > height * d.GetY() ? base : Vec3(0, height, 0);
        }
    };
    struct Hull {
        static constexpr bool ROUNDED = false;
        const Prepared &body;
        Vec3 GetSupport(Vec3Arg d) const {
            const float *point = body.points.farthest(d.GetX(), d.GetY(), d.GetZ());
            return Vec3(point[0], point[1], point[2]);
        }
    };
};

template <class Shape> float radius(const Shape &shape) { return Shape::ROUNDED ? shape.body.size.GetX() : 0; }

// A sharp shape swept by a ball of Jolt's default convex radius, which spares a shallow contact the EPA.
template <class Core> struct Blunt : Core {
    static constexpr bool ROUNDED = true;
};

template <class Core> float radius(const Blunt<Core> &) { return 0.05f; }

template <class Shape> auto blunt(const Shape &shape) {
    if constexpr (Shape::ROUNDED) return shape;
    else return Blunt<Shape>{shape};
}

template <class Shape> auto whole(const Shape &shape) {
    if constexpr (Shape::ROUNDED) return AddConvexRadius(shape, radius(shape));
    else return shape;
}

Vec3 first_axis(Mat44Arg relative) {
    return relative.GetTranslation().IsNearZero() ? Vec3::sAxisX() : relative.GetTranslation();
}

template <class First, class Second>
[[gnu::noinline]] float overlap(First first, Second second, const Prepared &a, const Prepared &b) {
    Mat44 relative = a.relative(b);
    Vec3 axis = first_axis(relative);
    GJKClosestPoint gjk;
    return gjk.Intersects(whole(first), TransformedConvexObject(relative, whole(second)), TOLERANCE, axis) ? 0 : NONE;
}

// The distance between the cores settles a rounded pair in fewer steps than its curved surface does.
template <class First, class Second>
[[gnu::noinline]] float cores_overlap(First first, Second second, const Prepared &a, const Prepared &b) {
    if constexpr (!First::ROUNDED && !Second::ROUNDED) return overlap(first, second, a, b);
    Mat44 relative = a.relative(b);
    Vec3 axis = first_axis(relative), on_a, on_b;
    float reach = Square(radius(first) + radius(second));
    GJKClosestPoint gjk;
    return gjk.GetClosestPoints(first, TransformedConvexObject(relative, second), TOLERANCE, reach, axis, on_a, on_b) <= reach ? 0 : NONE;
}

template <class First, class Second>
[[gnu::noinline]] float contact(First first, Second second, const Prepared &a, const Prepared &b) {
    Mat44 relative = a.relative(b);
    Vec3 axis = first_axis(relative), on_a, on_b;
    TransformedConvexObject placed(relative, second);
    EPAPenetrationDepth solver;
    auto status = solver.GetPenetrationDepthStepGJK(first, radius(first), placed, radius(second), TOLERANCE, axis, on_a, on_b);
    if (status == EPAPenetrationDepth::EStatus::NotColliding) return NONE;
    if (status == EPAPenetrationDepth::EStatus::Indeterminate &&
        !solver.GetPenetrationDepthStepEPA(whole(first), TransformedConvexObject(relative, whole(second)), TOLERANCE, axis, on_a, on_b))
        return NONE;
    keep(a.frame.Multiply3x3(axis.Normalized()));
    keep(a.frame * on_a);
    keep(a.frame * on_b);
    return -(on_b - on_a).Length();
}

} // namespace

extern "C" {
void *jolt_new(const Body *bodies, size_t count, const Points *pool) {
    return new Scene<Prepared>(bodies, count, pool);
}
void jolt_free(Scene<Prepared> *scene) { delete scene; }
void jolt_overlap(const Scene<Prepared> *scene, float *answers) {
    scene->answer(answers, [](auto &...pair) { return overlap(pair...); });
}
void jolt_cores_overlap(const Scene<Prepared> *scene, float *answers) {
    scene->answer(answers, [](auto &...pair) { return cores_overlap(pair...); });
}
void jolt_contact(const Scene<Prepared> *scene, float *answers) {
    scene->answer(answers, [](auto &...pair) { return contact(pair...); });
}
void jolt_rounded_contact(const Scene<Prepared> *scene, float *answers) {
    scene->answer(answers, [](auto first, auto second, auto &...bodies) { return contact(blunt(first), blunt(second), bodies...); });
}
// The separating-axis test that Jolt culls with. It suits pairs of boxes alone.
void jolt_boxes_overlap(const Scene<Prepared> *scene, float *answers) {
    scene->answer(answers, [](auto, auto, const Prepared &a, const Prepared &b) {
        return OrientedBox(a.relative(b), b.size).Overlaps(AABox(-a.size, a.size)) ? 0 : NONE;
    });
}
}
