/* libccd's MPR in single precision, set up as it is fastest: in the first shape's frame, and in one
   unit with its callbacks, so that the compiler can inline them. */
#include <stdbool.h>

#include <mpr.c>
#include <support.c>
#include <vec3.c>

typedef struct {
    ccd_vec3_t half_extents, axes[3], position;
} Body;

static ccd_vec3_t unturned(const Body *body, const ccd_vec3_t *v) {
    return (ccd_vec3_t){{ccdVec3Dot(body->axes, v), ccdVec3Dot(body->axes + 1, v), ccdVec3Dot(body->axes + 2, v)}};
}

static ccd_vec3_t turned(const Body *body, ccd_vec3_t v) {
    const ccd_vec3_t *axes = body->axes;
    ccd_vec3_t sum;
    for (int i = 0; i < 3; i++) sum.v[i] = axes[0].v[i] * v.v[0] + axes[1].v[i] * v.v[1] + axes[2].v[i] * v.v[2];
    return sum;
}

static void box(const void *body, const ccd_vec3_t *direction, ccd_vec3_t *point) {
    for (int i = 0; i < 3; i++) point->v[i] = copysignf(((const Body *)body)->half_extents.v[i], direction->v[i]);
}

static void cylinder(const void *body, const ccd_vec3_t *direction, ccd_vec3_t *point) {
    const float *half = ((const Body *)body)->half_extents.v, *along = direction->v;
    float scale = half[0] / sqrtf(along[0] * along[0] + along[2] * along[2] + 1e-30f);
    ccdVec3Set(point, along[0] * scale, copysignf(half[1], along[1]), along[2] * scale);
}

static void posed_box(const void *body, const ccd_vec3_t *direction, ccd_vec3_t *point) {
    ccd_vec3_t own = unturned(body, direction), corner;
    box(body, &own, &corner);
    *point = turned(body, corner);
    ccdVec3Add(point, &((const Body *)body)->position);
}

static void origin(const void *body, ccd_vec3_t *point) { ccdVec3Set(point, 0, 0, 0); }
static void position(const void *body, ccd_vec3_t *point) { *point = ((const Body *)body)->position; }

typedef struct {
    float depth;
    ccd_vec3_t normal, point;
} Answer;

static bool ask(const ccd_t *settings, const Body *a, const Body *b, Answer *answer) {
    ccd_vec3_t offset;
    ccdVec3Sub2(&offset, &b->position, &a->position);
    Body seen = {b->half_extents, {unturned(a, b->axes), unturned(a, b->axes + 1), unturned(a, b->axes + 2)},
                 unturned(a, &offset)};
    if (!answer) return ccdMPRIntersect(a, &seen, settings);
    if (ccdMPRPenetration(a, &seen, settings, &answer->depth, &answer->normal, &answer->point)) return false;
    answer->normal = turned(a, answer->normal);
    answer->point = turned(a, answer->point);
    ccdVec3Add(&answer->point, &a->position);
    return true;
}

#define QUERIES(first)                                                                                    \
    static const ccd_t first##_box = {.support1 = first, .support2 = posed_box, .center1 = origin,        \
                                      .center2 = position, .max_iterations = 100, .mpr_tolerance = 1e-4f}; \
    __attribute__((flatten)) bool overlap_##first##_box(const Body *a, const Body *b, Answer *unused) {   \
        return ask(&first##_box, a, b, NULL);                                                             \
    }                                                                                                     \
    __attribute__((flatten, nonnull)) bool estimate_##first##_box(const Body *a, const Body *b, Answer *answer) { \
        return ask(&first##_box, a, b, answer);                                                           \
    }

QUERIES(box)
QUERIES(cylinder)
