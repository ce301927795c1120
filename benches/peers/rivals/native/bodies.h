// What the Rust side hands over, and the loop over pairs that libccd and Jolt share.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

enum class Kind : uint32_t { Cuboid, Sphere, Capsule, Cylinder, Cone, Hull16, Hull64 };

struct Body {
    Kind kind;
    float size[3], position[3], rotation[4], motion[3];
    size_t hull;
};

struct Points {
    const float (*points)[3];
    size_t count;

    // Written as a maximum and a select, which compile without a branch. It beats Jolt's own scan.
    const float *farthest(float x, float y, float z) const {
        const float *best = points[0];
        float height = -INFINITY;
        for (const float(*point)[3] = points; point != points + count; point++) {
            float candidate = (*point)[0] * x + (*point)[1] * y + (*point)[2] * z;
            best = candidate > height ? *point : best;
            height = height > candidate ? height : candidate;
        }
        return best;
    }
};

// The answer for a pair that has none. An overlap test says yes with zero.
constexpr float NONE = INFINITY;

// Makes the compiler compute a value that nothing reads, such as a contact's normal.
template <class T> inline void keep(const T &value) { asm volatile("" : : "m"(value)); }

// Bodies in a peer's own form, made before the clock starts.
template <class Prepared> struct Scene {
    std::vector<Prepared> bodies;

    Scene(const Body *plain, size_t count, const Points *pool) {
        for (size_t index = 0; index < count; index++) bodies.emplace_back(plain[index], pool[plain[index].hull]);
    }

    // Each pair of kinds gets its own copy of the query, with its support functions inlined.
    template <class Query> void answer(float *answers, Query query) const {
        for (size_t pair = 0; pair < bodies.size() / 2; pair++) {
            const Prepared &a = bodies[2 * pair], &b = bodies[2 * pair + 1];
            answers[pair] = with_shape(a, [&](auto first) {
                return with_shape(b, [&](auto second) { return query(first, second, a, b); });
            });
        }
    }

    template <class Use> static float with_shape(const Prepared &body, Use use) {
        switch (body.kind) {
        case Kind::Cuboid: return use(typename Prepared::Cuboid{body});
        case Kind::Sphere: return use(typename Prepared::Sphere{body});
        case Kind::Capsule: return use(typename Prepared::Capsule{body});
        case Kind::Cylinder: return use(typename Prepared::Cylinder{body});
        case Kind::Cone: return use(typename Prepared::Cone{body});
        default: return use(typename Prepared::Hull{body});
        }
    }
};
