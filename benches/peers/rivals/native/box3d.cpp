// Box3D's manifolds with their caches, for boxes, balls, capsules and hulls. It has no true cylinder or cone.
// As in its own narrow phase, the points are taken to the world's frame.

#include <box3d/collision.h>

#include <map>
#include <memory>
#include <utility>

#include "bodies.h"

namespace {

struct Solid {
    Kind kind;
    b3Transform transform;
    b3Capsule capsule;
    const b3HullData *hull;
};

struct Cache {
    b3SATCache axes;
    b3SimplexCache simplex;
};

// Two frames of the same pairs, which passes take in turn.
struct Frames {
    std::vector<Solid> solids;
    std::vector<Cache> caches;
    std::vector<b3BoxHull> boxes;
    std::map<size_t, std::unique_ptr<b3HullData, void (*)(b3HullData *)>> hulls;
    bool is_second = true;
};

// Box3D wants the shape with the higher rank first.
int rank(const Solid &solid) { return solid.hull ? 2 : solid.kind == Kind::Capsule; }

float collide(const Solid *a, const Solid *b, Cache &cache) {
    if (rank(*a) < rank(*b)) std::swap(a, b);
    b3LocalManifoldPoint points[32];
    b3LocalManifold manifold = {};
    manifold.points = points;
    b3Transform relative = b3InvMulTransforms(a->transform, b->transform);
    b3Sphere first = {{0, 0, 0}, a->capsule.radius}, second = {{0, 0, 0}, b->capsule.radius};
    switch (3 * rank(*a) + rank(*b)) {
    case 0: b3CollideSpheres(&manifold, 32, &first, &second, relative); break;
    case 3: b3CollideCapsuleAndSphere(&manifold, 32, &a->capsule, &second, relative); break;
    case 4: b3CollideCapsules(&manifold, 32, &a->capsule, &b->capsule, relative); break;
    case 6: b3CollideHullAndSphere(&manifold, 32, a->hull, &second, relative, &cache.simplex); break;
    case 7: b3CollideHullAndCapsule(&manifold, 32, a->hull, &b->capsule, relative, &cache.simplex); break;
    default: b3CollideHulls(&manifold, 32, a->hull, b->hull, relative, &cache.axes);
    }
    float deepest = NONE;
    if (manifold.pointCount == 0) return deepest;
    b3Matrix3 axes = b3MakeMatrixFromQuat(a->transform.q);
    keep(b3MulMV(axes, manifold.normal));
    for (int place = 0; place < manifold.pointCount; place++) {
        keep(b3Add(b3MulMV(axes, points[place].point), a->transform.p));
        deepest = points[place].separation < deepest ? points[place].separation : deepest;
    }
    return deepest;
}

} // namespace

extern "C" {

// Takes both frames, one after the other. Returns null if a hull has more edges than Box3D allows.
void *box3d_new(const Body *bodies, size_t count, const Points *pool) {
    b3SetLogFcn([](const char *) {});
    auto frames = std::make_unique<Frames>();
    frames->caches.resize(count / 4);
    frames->boxes.reserve(count / 2);
    for (size_t index = 0; index < count; index++) {
        const auto &[kind, size, at, turn, motion, place] = bodies[index];
        const b3HullData *hull = nullptr;
        if (index >= count / 2) {
            hull = frames->solids[index - count / 2].hull;
        } else if (kind == Kind::Cuboid) {
            hull = &frames->boxes.emplace_back(b3MakeBoxHull(size[0], size[1], size[2])).base;
        } else if (kind != Kind::Sphere && kind != Kind::Capsule) {
            auto &made = frames->hulls.try_emplace(place, nullptr, b3DestroyHull).first->second;
            int points = int(pool[place].count);
            if (!made) made.reset(b3CreateHull(reinterpret_cast<const b3Vec3 *>(pool[place].points), points, points));
            if (!(hull = made.get())) return nullptr;
        }
        b3Transform transform = {{at[0], at[1], at[2]}, {{turn[0], turn[1], turn[2]}, turn[3]}};
        frames->solids.push_back({kind, transform, {{0, -size[1], 0}, {0, size[1], 0}, size[0]}, hull});
    }
    return frames.release();
}

void box3d_free(void *frames) { delete static_cast<Frames *>(frames); }

void box3d_kept_manifold(void *scene, float *answers) {
    auto &frames = *static_cast<Frames *>(scene);
    const Solid *solids = frames.solids.data() + (frames.is_second ? frames.solids.size() / 2 : 0);
    frames.is_second = !frames.is_second;
    for (size_t pair = 0; pair < frames.caches.size(); pair++) {
        answers[pair] = collide(&solids[2 * pair], &solids[2 * pair + 1], frames.caches[pair]);
    }
}
}
