// libccd's MPR, in the first shape's frame, with each body's matrix computed beforehand.
#include "bodies.h"

#include <ccd/ccd.h>
#ifdef LIBCCD_FROM_SOURCE
// In one unit, the compiler can inline the callbacks, which a linked libccd must call.
#include <mpr.c>
#include <support.c>
#include <vec3.c>
#endif

namespace {

using Real = ccd_real_t;

struct Vector {
    Real x, y, z;
    Vector operator+(Vector v) const { return {x + v.x, y + v.y, z + v.z}; }
    Vector operator*(Real factor) const { return {x * factor, y * factor, z * factor}; }
    Real dot(Vector v) const { return x * v.x + y * v.y + z * v.z; }
};

struct Frame {
    Vector x, y, z, origin;
    Vector turn(Vector v) const { return x * v.x + y * v.y + z * v.z; }
    Vector unturn(Vector v) const { return {x.dot(v), y.dot(v), z.dot(v)}; }
    Frame relative(const Frame &other) const {
        return {unturn(other.x), unturn(other.y), unturn(other.z), unturn(other.origin + origin * -1)};
    }
};

struct Prepared {
    Kind kind;
    Vector size;
    Frame frame;
    Points points;

    Prepared(const Body &body, Points points)
        : kind(body.kind), size{body.size[0], body.size[1], body.size[2]}, points(points) {
        auto [x, y, z, w] = body.rotation;
        frame = {{1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
                 {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
                 {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)},
                 {body.position[0], body.position[1], body.position[2]}};
    }

    Vector rim(Vector d, Real height) const {
        Real scale = size.x / std::sqrt(d.x * d.x + d.z * d.z + Real(1e-30));
        return {d.x * scale, height, d.z * scale};
    }

    // MPR passes unit directions, so the round shapes need not normalise them.
    struct Cuboid {
        const Prepared &body;
        Vector support(Vector d) const {
            return {std::copysign(body.size.x, d.x), std::copysign(body.size.y, d.y), std::copysign(body.size.z, d.z)};
        }
    };
    struct Sphere {
        const Prepared &body;
        Vector support(Vector d) const { return d * body.size.x; }
    };
    struct Capsule {
        const Prepared &body;
        Vector support(Vector d) const {
            Vector point = d * body.size.x;
            return {point.x, point.y + std::copysign(body.size.y, d.y), point.z};
        }
    };
    struct Cylinder {
        const Prepared &body;
        Vector support(Vector d) const { return body.rim(d, std::copysign(body.size.y, d.y)); }
    };
    struct Cone {
        const Prepared &body;
        Vector support(Vector d) const {
            Vector base = body.rim(d, -body.size.y);
            return base.dot(d) > body.size.y * d.y ? base : Vector{0, body.size.y, 0};
        }
    };
    struct Hull {
        const Prepared &body;
        Vector support(Vector d) const {
            const float *point = body.points.farthest(d.x, d.y, d.z);
            return {point[0], point[1], point[2]};
        }
    };
};

template <class First, class Second> struct Pair {
    First first;
    Second second;
    Frame relative;

    static const Pair &from(const void *pair) { return *static_cast<const Pair *>(pair); }
    static Vector load(const ccd_vec3_t *v) { return {v->v[0], v->v[1], v->v[2]}; }
    static void store(ccd_vec3_t *out, Vector v) { *out = {{v.x, v.y, v.z}}; }

    static void support_first(const void *pair, const ccd_vec3_t *direction, ccd_vec3_t *out) {
        store(out, from(pair).first.support(load(direction)));
    }
    static void support_second(const void *pair, const ccd_vec3_t *direction, ccd_vec3_t *out) {
        const Frame &frame = from(pair).relative;
        store(out, frame.turn(from(pair).second.support(frame.unturn(load(direction)))) + frame.origin);
    }
    static void centre_first(const void *, ccd_vec3_t *out) { store(out, {0, 0, 0}); }
    static void centre_second(const void *pair, ccd_vec3_t *out) { store(out, from(pair).relative.origin); }

    static constexpr ccd_t SETTINGS = {
        nullptr, support_first, support_second, centre_first, centre_second,
        /* max_iterations */ 100, /* epa_tolerance */ 1e-4, /* mpr_tolerance */ 1e-4, /* dist_tolerance */ 1e-6};
};

template <bool PENETRATION> struct Mpr {
    template <class First, class Second>
    [[gnu::flatten, gnu::noinline]] float operator()(First first, Second second, const Prepared &a, const Prepared &b) const {
        Pair<First, Second> pair{first, second, a.frame.relative(b.frame)};
        if (!PENETRATION) return ccdMPRIntersect(&pair, &pair, &pair.SETTINGS) ? 0 : NONE;
        Real depth;
        ccd_vec3_t normal, point;
        if (ccdMPRPenetration(&pair, &pair, &pair.SETTINGS, &depth, &normal, &point) != 0) return NONE;
        keep(a.frame.turn(pair.load(&normal)));
        keep(a.frame.turn(pair.load(&point)) + a.frame.origin);
        return -depth;
    }
};

} // namespace

extern "C" {
void *libccd_new(const Body *bodies, size_t count, const Points *pool) {
    return new Scene<Prepared>(bodies, count, pool);
}
void libccd_free(Scene<Prepared> *scene) { delete scene; }
void libccd_overlap(const Scene<Prepared> *scene, float *answers) { scene->answer(answers, Mpr<false>()); }
void libccd_portal(const Scene<Prepared> *scene, float *answers) { scene->answer(answers, Mpr<true>()); }
}
