// Jolt's queries on a level, as its physics system asks them: through `CollisionDispatch`, with convex radii and active
// edges, and with contacts merged by their normals and pruned.
// Jolt has a `Body` too.
#define Body PlainBody
#include "bodies.h"
#undef Body

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/RegisterTypes.h>

namespace {

using namespace JPH;

template <class T> struct Slice {
    const T *items;
    size_t count;
    const T *begin() const { return items; }
    const T *end() const { return items + count; }
};

struct Level {
    Slice<Float3[3]> triangles;
    Slice<float> heights;
    float cell;
    Slice<PlainBody> bodies;
    Slice<Float3> hull;
    float margin;
};

struct Placed {
    RefConst<Shape> shape;
    Mat44 frame;
    Vec3 motion;
};

struct World {
    RefConst<Shape> ground;
    std::vector<Placed> bodies;
    float margin;
};

Vec3 vector(const float (&parts)[3]) { return Vec3(parts[0], parts[1], parts[2]); }

RefConst<Shape> solid(const PlainBody &body, const Level &level) {
    // Jolt's default of 0.05, for a half size of 0.5.
    float radius = body.size[0], rounding = 0.1f * vector(body.size).ReduceMax();
    switch (body.kind) {
    case Kind::Cuboid: return new BoxShape(vector(body.size), rounding);
    case Kind::Sphere: return new SphereShape(radius);
    case Kind::Capsule: return new CapsuleShape(body.size[1], radius);
    case Kind::Cylinder: return new CylinderShape(body.size[1], radius, rounding);
    default:
        Array<Vec3> points;
        for (const Float3 &point : level.hull) points.push_back(Vec3(point));
        return ConvexHullShapeSettings(points, rounding).Create().Get();
    }
}

RefConst<Shape> ground(const Level &level) {
    if (level.heights.count > 0) {
        uint32 side = uint32(std::lround(std::sqrt(level.heights.count)));
        return HeightFieldShapeSettings(level.heights.items, Vec3::sZero(), Vec3(level.cell, 1, level.cell), side).Create().Get();
    }
    TriangleList triangles;
    for (const auto &corners : level.triangles) triangles.emplace_back(corners[0], corners[1], corners[2]);
    return MeshShapeSettings(triangles).Create().Get();
}

struct Merged {
    Vec3 first, sum;
    float depth;
    ContactPoints on_body, on_ground;
};

// Hits share a manifold within five degrees, which is the default.
struct Merger : CollideShapeCollector {
    StaticArray<Merged, 32> all;
    float margin;

    void AddHit(const CollideShapeResult &hit) override {
        Vec3 normal = hit.mPenetrationAxis.Normalized();
        Merged *own = std::find_if(all.begin(), all.end(), [&](const Merged &one) { return one.first.Dot(normal) >= 0.9961947f; });
        if (own == all.end()) {
            if (all.size() == all.capacity()) return;
            all.emplace_back();
            own->first = normal, own->sum = Vec3::sZero(), own->depth = -FLT_MAX;
        }
        own->sum += normal, own->depth = max(own->depth, hit.mPenetrationDepth);
        ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, hit.mPenetrationAxis, Square(margin),
                                hit.mShape1Face, hit.mShape2Face, own->on_body, own->on_ground);
        if (own->on_body.size() > 32) PruneContactPoints(own->first, own->on_body, own->on_ground);
    }
};

void cast(const World &world, float *answers, bool is_rounded) {
    ShapeCastSettings settings;
    settings.mBackFaceModeTriangles = EBackFaceMode::CollideWithBackFaces;
    settings.mUseShrunkenShapeAndConvexRadius = is_rounded;
    for (const Placed &body : world.bodies) {
        ClosestHitCollisionCollector<CastShapeCollector> first;
        ShapeCast path(body.shape, Vec3::sReplicate(1), body.frame, body.motion);
        CollisionDispatch::sCastShapeVsShapeLocalSpace(path, settings, world.ground, Vec3::sReplicate(1), {},
                                                       Mat44::sIdentity(), {}, {}, first);
        keep(first.mHit);
        *answers++ = first.HadHit() ? first.mHit.mFraction : NONE;
    }
}

} // namespace

extern "C" {

World *jolt_level_new(const Level *level) {
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    World *world = new World{ground(*level), {}, level->margin};
    // A workload's bodies differ only in their poses.
    RefConst<Shape> shape = solid(*level->bodies.items, *level);
    for (const PlainBody &body : level->bodies) {
        auto [x, y, z, w] = body.rotation;
        Mat44 frame = Mat44::sRotationTranslation(Quat(x, y, z, w), vector(body.position));
        world->bodies.push_back({shape, frame.PreTranslated(shape->GetCenterOfMass()), vector(body.motion)});
    }
    return world;
}

void jolt_level_free(World *world) { delete world; }

void jolt_level_manifolds(const World *world, float *answers) {
    CollideShapeSettings settings;
    settings.mCollectFacesMode = ECollectFacesMode::CollectFaces;
    settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces;
    settings.mMaxSeparationDistance = world->margin;
    for (const Placed &body : world->bodies) {
        Merger merger;
        merger.margin = world->margin;
        Mat44 at_body = Mat44::sTranslation(-body.frame.GetTranslation());
        CollisionDispatch::sCollideShapeVsShape(body.shape, world->ground, Vec3::sReplicate(1), Vec3::sReplicate(1),
                                                body.frame.GetRotation(), at_body, {}, {}, settings, merger);
        float least = NONE;
        for (Merged &one : merger.all) {
            if (one.on_body.size() > 4) PruneContactPoints(one.sum.Normalized(), one.on_body, one.on_ground);
            keep(one);
            least = min(least, -one.depth);
        }
        *answers++ = least;
    }
}

void jolt_level_sweep(const World *world, float *answers) { cast(*world, answers, false); }

void jolt_level_rounded_sweep(const World *world, float *answers) { cast(*world, answers, true); }
}
