// The convex queries in D dimensions. Shapes lie along X and Y, so one set of values serves both.
#include "check.h"

#define JOIN(a, b) a##b
#define WITH(a, b) JOIN(a, b)
#define F(name) WITH(crampon_##name, D)
#define T(name) WITH(Crampon##name, D)

static T(Posed) at(T(Shape) shape, float x, float y) { return (T(Posed)){{{x, y}, {0, 0, 0, 1}}, shape}; }

static void unit_box(const void *half, const float *direction, float *point) {
    for (int axis = 0; axis < D; axis++) point[axis] = copysignf(*(const float *)half, direction[axis]);
}

static const float ONE = 1;
static const float POINTS[4][D] = {{-1, 0}, {0, 1}, {0, -1}, {2, 0}};
static const T(Shape) BALL = {.kind = CRAMPON_SPHERE, .as.radius = 0.5f};
static const T(Shape) CUSTOM = {.kind = CRAMPON_CUSTOM, .as.custom = {unit_box, &ONE}};
#if D == 3
static const T(Shape) BOX = {.kind = CRAMPON_BOX, .as.half_extents = {1, 1, 1}};
#else
static const T(Shape) BOX = {.kind = CRAMPON_BOX, .as.half_extents = {1, 1}};
#endif

enum { KINDS = CRAMPON_SUM + 1 };
// How far each of `every_kind` reaches along +X.
static const float REACHES[KINDS] = {0, 0.5f, 0.25f, 1, 0.75f, 0.5f, 1.5f, 1, 1.25f, 2, 1, 3, 1.5f};

static void every_kind(T(Shape) shapes[KINDS]) {
    const T(Shape) all[KINDS] = {
        {.kind = CRAMPON_POINT},
        BALL,
        {.kind = CRAMPON_CAPSULE, .as.upright = {0.25f, 2}},
        BOX,
        {.kind = CRAMPON_CYLINDER, .as.upright = {0.75f, 2}},
        {.kind = CRAMPON_CONE, .as.upright = {0.5f, 2}},
        {.kind = CRAMPON_ELLIPSOID, .as.half_extents = {1.5f, 1}},
        {.kind = CRAMPON_SEGMENT, .as.vertices = {{-1, 0}, {1, 0}, {9, 9}}},
        {.kind = CRAMPON_TRIANGLE, .as.vertices = {{0, -1}, {0, 1}, {1.25f, 0}}},
        {.kind = CRAMPON_HULL},
        CUSTOM,
        {.kind = CRAMPON_SCALED, .as.scaled = {&CUSTOM, {3, 1}}},
        {.kind = CRAMPON_SUM, .as.sum = {&BOX, &BALL}},
    };
    memcpy(shapes, all, sizeof all);
    CHECK(F(hull)(&shapes[CRAMPON_HULL], POINTS[0], 4) == CRAMPON_OK);
}

static void each_kind_has_its_reach_and_its_rounding(void) {
    T(Shape) shapes[KINDS];
    every_kind(shapes);
    for (int kind = 0; kind < KINDS; kind++) {
        CHECK(shapes[kind].kind == (uint32_t)kind);
        shapes[kind].rounding = 0.125f;
        T(Posed) shape = at(shapes[kind], 0, 0), wall = at(BOX, 10, 0);
        wall.shape.as.half_extents[1] = 5;
        T(Aabb) bounds;
        float distance;
        CHECK(F(bounds)(&shape, &bounds) == CRAMPON_OK && F(distance)(&shape, &wall, &distance) == CRAMPON_OK);
        NEAR(bounds.max[0], REACHES[kind] + 0.125f);
        NEAR(distance, 9 - REACHES[kind] - 0.125f);
    }
}

static void a_ball_in_a_box_has_its_closed_forms(void) {
    T(Posed) box = at(BOX, 0, 0), ball = at(BALL, 1.25f, 0), far = at(BALL, 4, 0);
    CHECK(F(overlap)(&box, &ball) == CRAMPON_HIT && F(overlap)(&box, &far) == CRAMPON_MISS);
    T(Estimate) estimate;
    CHECK(F(estimate_penetration)(&box, &ball, &estimate) == CRAMPON_HIT && estimate.status == CRAMPON_HIT);
    NEAR(estimate.depth, 0.25);

    T(WarmStart) warm = {{0}}, cold = warm;
    T(Contact) contact;
    CHECK(F(contact)(&box, &ball, 0, &warm, NULL) < 0 && memcmp(&warm, &cold, sizeof warm) == 0);
    CHECK(F(contact)(&box, &ball, 0, &warm, &contact) == CRAMPON_HIT && contact.converged);
    CHECK(memcmp(&warm, &cold, sizeof warm) != 0);
    NEAR(contact.distance, -0.25);
    NEAR(contact.normal[0], 1);
    NEAR(contact.point_a[0], 1);
    NEAR(contact.point_b[0], 0.75);
    CHECK(F(contact)(&box, &far, 1, NULL, &contact) == CRAMPON_MISS && contact.status == CRAMPON_MISS);
    ball.pose.position[0] = 0.5f;
    CHECK(F(contact_small)(&box, &ball, 0, NULL, &contact) == CRAMPON_HIT);
    NEAR(contact.distance, -1);

    T(Impact) impact;
    CHECK(F(sweep)(&box, NULL, &far, &(T(Motion)){{-5}, {0}}, &impact) == CRAMPON_HIT && !impact.at_start);
    NEAR(impact.time, 0.5);
    NEAR(impact.point_a[0], 1);

    float closest[D];
    T(ShapeHit) hit;
    CHECK(F(contains)(&box, (float[D]){1, 1}) == CRAMPON_HIT && F(contains)(&box, (float[D]){0, 2}) == CRAMPON_MISS);
    CHECK(F(closest_point)(&box, (float[D]){0.5f, 3}, closest) == CRAMPON_OK);
    NEAR(closest[0] + closest[1], 1.5);
    CHECK(F(cast)(&box, &(T(Ray)){{0, 5}, 0, {0, -2}, INFINITY}, &hit) == CRAMPON_HIT && !hit.at_start);
    NEAR(hit.d, 2);
    NEAR(hit.normal[1], 1);
}

static void a_box_rests_on_its_corners(void) {
    T(Posed) below = at(BOX, 0, -1), above = at(BOX, 0.5f, 0.875f), high = at(BOX, 0, 3);
    T(HalfSpace) ground = {{0}, {0, 2}};
    T(Manifold) manifolds[2];
    CHECK(F(manifold)(&below, &above, 0, NULL, &manifolds[0]) == CRAMPON_HIT);
    CHECK(F(ground_manifold)(&ground, &above, 0, &manifolds[1]) == CRAMPON_HIT);
    for (T(Manifold) *manifold = manifolds; manifold < manifolds + 2; manifold++) {
        CHECK(manifold->count == 2 * (D - 1) && manifold->points[0].id != manifold->points[1].id);
        NEAR(manifold->normal[1], 1);
        NEAR(manifold->points[manifold->count - 1].distance, -0.125);
        NEAR(manifold->points[manifold->count - 1].point_b[1], -0.125);
    }
    T(Contact) contact;
    T(Impact) impact;
    CHECK(F(ground_contact)(&ground, &high, INFINITY, &contact) == CRAMPON_HIT);
    CHECK(F(ground_sweep)(&ground, &high, &(T(Motion)){{0, -8}, {0}}, &impact) == CRAMPON_HIT);
    NEAR(contact.distance, 2);
    NEAR(impact.time, 0.25);
}

static void bad_shapes_and_pointers_are_refused(void) {
    const T(Shape) looped = {.kind = CRAMPON_SUM, .as.sum = {&looped, &BALL}};
    const T(Shape) bad[] = {
        {.kind = KINDS}, {.kind = CRAMPON_SPHERE, .as.radius = -1}, {.kind = CRAMPON_POINT, .rounding = NAN},
        {.kind = CRAMPON_HULL}, {.kind = CRAMPON_CUSTOM}, {.kind = CRAMPON_SCALED}, {.kind = CRAMPON_SUM}, looped,
    };
    T(Posed) box = at(BOX, 0, 0), other = box;
    for (size_t index = 0; index < sizeof bad / sizeof *bad; index++) {
        T(Posed) shape = at(bad[index], 0, 0);
        CHECK(F(overlap)(&box, &shape) == CRAMPON_BAD_SHAPE && F(overlap)(&shape, &box) == CRAMPON_BAD_SHAPE);
    }
    other.pose.rotation[3] = 0;
    CHECK(F(overlap)(&box, &other) == CRAMPON_BAD_PLACEMENT);
    other.pose.rotation[0] = 1;
    CHECK(F(overlap)(&box, &other) == (D == 2 ? CRAMPON_BAD_PLACEMENT : CRAMPON_HIT));
    CHECK(F(overlap)(NULL, &box) == CRAMPON_NULL_POINTER && F(contact)(&box, &box, 0, NULL, NULL) == CRAMPON_NULL_POINTER);
    CHECK(F(overlap)((const void *)((const char *)&box + 1), &box) == CRAMPON_MISALIGNED);
    CHECK(F(hull)(&other.shape, NULL, 0) == CRAMPON_BAD_SHAPE && F(hull)(&other.shape, NULL, 1) == CRAMPON_NULL_POINTER);
    CHECK(F(hull)(&other.shape, (float[D]){NAN}, 1) == CRAMPON_NOT_FINITE);

    T(Contact) contacts[2];
    T(Pairs) pairs = {&box, 1, &box, 1, NULL, 2};
    CHECK(F(contact_batch)(&pairs, 0, NULL, NULL, contacts) == CRAMPON_NULL_POINTER);
    CHECK(F(contact_batch)(&pairs, 0, NULL, scratch, contacts) == CRAMPON_OK);
    CHECK(F(overlap_batch)(&pairs, NULL) == CRAMPON_NULL_POINTER);
    CramponStatus overlaps[2];
    pairs.indices = (uint32_t[]){0, 0, 0, 1};
    CHECK(F(overlap_batch)(&pairs, overlaps) == CRAMPON_BAD_INDEX);
    CHECK(F(overlap_batch)(&(T(Pairs)){&box, 1, NULL, 0, NULL, 2}, overlaps) == CRAMPON_LENGTH_MISMATCH);
    CHECK(F(overlap_batch)(&(T(Pairs)){0}, NULL) == CRAMPON_OK);
}

// Compares two answers up to a field, which leaves out the padding behind it.
#define SAME_UP_TO(type, field, a, b) CHECK(memcmp(&(a), &(b), offsetof(type, field) + sizeof (a).field) == 0)

enum { SHAPES = 3 * KINDS, COUNT = 97 };

static void batch_is_as_single(const T(Pairs) *pairs) {
    static CramponStatus overlaps[COUNT];
    static CramponDistance distances[COUNT];
    static T(Estimate) estimates[COUNT];
    static T(Contact) contacts[COUNT];
    static T(Manifold) manifolds[COUNT];
    static T(Impact) impacts[COUNT];
    static T(Motion) motions[COUNT][2];
    T(WarmStart) warm[COUNT] = {{{0}}};
    for (int index = 0; index < COUNT; index++) motions[index][1].translation[0] = -0.125f * index;
    CHECK(F(overlap_batch)(pairs, overlaps) == CRAMPON_OK);
    CHECK(F(distance_batch)(pairs, distances) == CRAMPON_OK);
    CHECK(F(estimate_penetration_batch)(pairs, estimates) == CRAMPON_OK);
    CHECK(F(contact_batch)(pairs, 1, warm, scratch, contacts) == CRAMPON_OK);
    CHECK(F(manifold_batch)(pairs, 1, NULL, scratch, manifolds) == CRAMPON_OK);
    CHECK(F(sweep_batch)(pairs, motions[0], impacts) == CRAMPON_OK);

    for (size_t index = 0; index < pairs->count; index++) {
        const T(Posed) *a = pairs->a + (pairs->indices ? pairs->indices[2 * index] : index % pairs->a_count);
        const T(Posed) *b = pairs->b + (pairs->indices ? pairs->indices[2 * index + 1] : index % pairs->b_count);
        float distance = 0;
        T(Estimate) estimate;
        T(Contact) contact;
        T(Manifold) manifold;
        T(Impact) impact;
        CHECK(F(overlap)(a, b) == overlaps[index]);
        CHECK(F(distance)(a, b, &distance) == distances[index].status && distance == distances[index].distance);
        CHECK(F(estimate_penetration)(a, b, &estimate) == estimates[index].status);
        CHECK(F(contact)(a, b, 1, NULL, &contact) == contacts[index].status);
        CHECK(F(manifold)(a, b, 1, NULL, &manifold) == manifolds[index].status);
        CHECK(F(sweep)(a, &motions[index][0], b, &motions[index][1], &impact) == impacts[index].status);
        SAME(estimate, estimates[index]);
        SAME_UP_TO(T(Contact), converged, contact, contacts[index]);
        SAME_UP_TO(T(Manifold), converged, manifold, manifolds[index]);
        SAME_UP_TO(T(ManifoldPoint), point_b, manifold.points[1], manifolds[index].points[1]);
        SAME_UP_TO(T(Impact), at_start, impact, impacts[index]);
    }
}

static void batches_give_the_bits_of_single_queries(void) {
    T(Shape) kinds[KINDS];
    T(Posed) shapes[SHAPES];
    T(Ray) rays[SHAPES];
    uint32_t indices[2 * COUNT];
    every_kind(kinds);
    for (int index = 0; index < SHAPES; index++) {
        shapes[index] = at(kinds[index % KINDS], 0.11f * index, 0.07f * (index % 7));
        shapes[index].pose.rotation[2] = 0.1f * index;
        rays[index] = (T(Ray)){{-5, 0.1f * index - 2}, 0, {1, 0.01f}, INFINITY};
    }
    shapes[20].shape.kind = KINDS;
    for (int index = 0; index < 2 * COUNT; index++) indices[index] = (uint32_t)(index * index / 3) % SHAPES;
    batch_is_as_single(&(T(Pairs)){shapes, SHAPES, shapes, SHAPES, indices, COUNT});
    batch_is_as_single(&(T(Pairs)){shapes, SHAPES - 4, shapes + 4, SHAPES - 4, NULL, SHAPES - 4});
    batch_is_as_single(&(T(Pairs)){shapes + CRAMPON_BOX, 1, shapes, SHAPES, NULL, SHAPES});
    batch_is_as_single(&(T(Pairs)){shapes, SHAPES, shapes + CRAMPON_CUSTOM, 1, NULL, SHAPES});

    T(HalfSpace) ground = {{0}, {0.5f, 1}};
    T(Contact) contacts[SHAPES], contact;
    T(ShapeHit) hits[SHAPES], hit;
    CHECK(F(ground_contact_batch)(&ground, shapes, SHAPES, 1, contacts) == CRAMPON_OK);
    for (int index = 0; index < SHAPES; index++) {
        CHECK(F(ground_contact)(&ground, &shapes[index], 1, &contact) == contacts[index].status);
        SAME_UP_TO(T(Contact), converged, contact, contacts[index]);
    }
    for (int kind = 0; kind < KINDS; kind++) {
        CHECK(F(cast_batch)(&shapes[kind], rays, SHAPES, hits) == CRAMPON_OK);
        for (int index = 0; index < SHAPES; index++) {
            CHECK(F(cast)(&shapes[kind], &rays[index], &hit) == hits[index].status);
            SAME_UP_TO(T(ShapeHit), at_start, hit, hits[index]);
        }
    }
}

static void a_prepared_hull_has_its_parts_its_mass_and_kept_manifolds(void) {
    // The corners of BOX, and its centre.
    enum { CORNERS = 1 << D };
    float points[CORNERS + 1][D] = {{0}};
    for (int at = 0; at < CORNERS * D; at++) points[at / D][at % D] = at / D >> at % D & 1 ? 1 : -1;
    static CRAMPON_ALIGNED char memory[CRAMPON_HULL_BYTES(CORNERS + 1)], stored[sizeof memory];
    T(Shape) built, hull;
    size_t used, needed = crampon_hull_bytes(CORNERS + 1);
    for (size_t count = 0; count < 50000; count += 1 + count / 9) CHECK(crampon_hull_bytes(count) <= CRAMPON_HULL_BYTES(count));
    CHECK(F(prepare_hull)(&built, memory, needed - 1, points[0], CORNERS + 1, &used) == CRAMPON_NO_ROOM);
    CHECK(F(prepare_hull)(&built, memory, needed, points[0], CORNERS + 1, &used) == CRAMPON_OK && used < needed);
    memcpy(stored, memory, used);
    CHECK(F(hull_from_bytes)(&hull, stored, used - 1) == CRAMPON_BAD_BYTES);
    CHECK(F(hull_from_bytes)(&hull, stored, used) == CRAMPON_OK);

    float normals[2 * D][D];
    uint32_t sizes[2 * D], indices[24], edges[12][4];
    CramponHullParts parts = {0};
    CHECK(F(hull_parts)(stored, used, &parts) == CRAMPON_OK && parts.corner_count == CORNERS && parts.face_count == 2 * D);
    CHECK(parts.index_count == CORNERS * D && parts.edge_count == (D - 2) * 12);
    parts = (CramponHullParts){.normals = normals[0], .face_sizes = sizes, .indices = indices, .edges = edges[0]};
    CHECK(F(hull_parts)(stored, used, &parts) == CRAMPON_OK && sizes[0] == CORNERS / 2);
    for (size_t at = 0; at < parts.index_count; at++) {
        float height = 0;
        for (int axis = 0; axis < D; axis++) height += normals[at / sizes[0]][axis] * parts.corners[D * indices[at] + axis];
        NEAR(height, 1);
    }

    T(Posed) below = at(BOX, 0, -1), above[2] = {at(hull, 0.25f, 0.875f), at(built, 0.25f, 0.87f)};
    T(MassProperties) masses[2], sum;
    CHECK(F(mass_properties)(&below, 1, &masses[0]) == CRAMPON_OK && F(mass_properties)(above, 3, &masses[1]) == CRAMPON_OK);
    CHECK(F(sum_mass_properties)(masses, 2, &sum) == CRAMPON_OK && F(mass_properties)(above, -1, masses) == CRAMPON_BAD_SHAPE);
    NEAR(sum.mass / CORNERS, 4);
    NEAR(sum.center[0], 0.1875);
    NEAR(masses[1].inertia[2][2] / CORNERS, 2);

    static CRAMPON_ALIGNED char room[CRAMPON_SCRATCH_BYTES(1)];
    CramponScratch *scratch;
    T(PairCache) caches[2] = {0};
    T(Manifold) single, batched;
    CHECK(crampon_scratch_init(&scratch, room, sizeof room) == CRAMPON_OK);
    for (int frame = 0; frame < 2; frame++) {
        CHECK(F(manifold_cached)(&below, &above[frame], 0.05f, &caches[0], &single) == CRAMPON_HIT);
        CHECK(F(manifold_cached_batch)(&(T(Pairs)){&below, 1, &above[frame], 1, NULL, 1}, 0.05f, &caches[1], scratch, &batched) == CRAMPON_OK);
        SAME_UP_TO(T(ManifoldPoint), point_b, single.points[1], batched.points[1]);
        CHECK(single.count == 2 * (D - 1) && caches[0].previous[1] == 2 * frame && caches[1].previous[1] == 2 * frame);
        NEAR(single.points[1].distance, -0.125 - 0.005 * frame);
    }
    CHECK(F(ground_manifold_batch)(&(T(HalfSpace)){{0}, {0, 1}}, above, 1, 0, &batched) == CRAMPON_OK);
    CHECK(batched.status == CRAMPON_HIT && batched.count == 2 * (D - 1));
}

void WITH(convex, D)(void) {
    a_prepared_hull_has_its_parts_its_mass_and_kept_manifolds();
    each_kind_has_its_reach_and_its_rounding();
    a_ball_in_a_box_has_its_closed_forms();
    a_box_rests_on_its_corners();
    bad_shapes_and_pointers_are_refused();
    batches_give_the_bits_of_single_queries();
}
