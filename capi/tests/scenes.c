#include "check.h"

// Two square floors of two triangles each, at y = 0 and y = -2.
static float corners[8][3] = {{-4, 0, -4}, {-4, 0, 4}, {4, 0, 4}, {4, 0, -4}, {-4, -2, -4}, {-4, -2, 4}, {4, -2, 4}, {4, -2, -4}};
static const uint32_t INDICES[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
static const CramponMeshSource FLOORS = {corners[0], 8, INDICES, 4};
static const CramponRay3 DOWN = {{2, 3, 1}, 0, {0, -1, 0}, INFINITY};
static const CramponMotion3 FALL = {{0, -10, 0}, {0}};
CRAMPON_ALIGNED static char memory[CRAMPON_MESH_BYTES(4)];
static CramponMesh mesh;

static CramponPosed3 cube(float x, float y) {
    return (CramponPosed3){{{x, y, 0}, {0, 0, 0, 1}}, {.kind = CRAMPON_BOX, .as.half_extents = {0.5f, 0.5f, 0.5f}}};
}

// The visitors set a bit for each item or pair that they are shown.
static bool mark(void *seen, uint32_t item) { return *(uint32_t *)seen |= 1u << item; }
static bool mark_and_stop(void *seen, uint32_t item) { return !mark(seen, item); }
static bool mark_two(void *seen, uint32_t a, uint32_t b) { return mark(seen, 4 * a + b); }
static bool mark_near(void *seen, uint32_t item, float *max) { return *max = 4, mark(seen, item); }
static bool mark_item(void *seen, CramponHandle item) { return mark(seen, item.index); }
static void mark_pair(void *seen, CramponHandle a, CramponHandle b) { mark(seen, a.index), mark(seen, b.index); }

static void keep(void *kept, const CramponManifold3 *manifold) { *(CramponManifold3 *)kept = *manifold; }
static void keep_of_item(void *kept, CramponHandle item, const CramponManifold3 *manifold) { keep((CramponManifold3 *)kept + item.index, manifold); }
static void keep_of_pair(void *kept, CramponHandle a, CramponHandle b, const CramponManifold3 *manifold) { keep_of_item(kept, a.index > b.index ? a : b, manifold); }

static bool from_triangle(void *least, size_t ray, const CramponMeshHit *hit) { return hit->triangle >= ((uint32_t *)least)[ray]; }
static bool lower_floor(void *least, const CramponMeshImpact *impact) { return impact->triangle >= *(uint32_t *)least; }
static bool other_item(void *skipped, size_t ray, const CramponSceneHit *hit) { return hit->handle.index != ((uint32_t *)skipped)[ray]; }
static bool other_impact(void *skipped, const CramponSceneImpact *impact) { return impact->handle.index != *(uint32_t *)skipped; }

static void a_tree_finds_its_boxes(void) {
    CRAMPON_ALIGNED static char blocks[CRAMPON_TREE_BYTES(3)];
    CramponAabb3 boxes[] = {{{0, 0, 0}, {3, 1, 3}}, {{2, 0, 2}, {5, 1, 5}}, {{0, -9, 0}, {3, -8, 3}}};
    CramponTree tree = {{0}};
    uint32_t seen = 0;
    CHECK(crampon_tree_overlapping(&tree, boxes, mark, &seen) == CRAMPON_OK && seen == 0);
    CHECK(crampon_tree_build(&tree, blocks, sizeof blocks, boxes, 3) == CRAMPON_OK);
    CHECK(crampon_tree_overlapping(&tree, boxes, mark, &seen) == CRAMPON_OK && seen == 3);
    CHECK((seen = 0, crampon_tree_overlapping(&tree, boxes, mark_and_stop, &seen)) == CRAMPON_OK && (seen == 1 || seen == 2));
    CHECK((seen = 0, crampon_tree_pairs(&tree, mark_two, &seen)) == CRAMPON_OK && seen == 1 << 1);
    CHECK((seen = 0, crampon_tree_along(&tree, &DOWN, NULL, mark_near, &seen)) == CRAMPON_OK && seen == 1);
    CHECK((seen = 0, crampon_tree_along(&tree, &DOWN, (float[]){0, 0, 2}, mark_near, &seen)) == CRAMPON_OK && seen == 3);
    boxes[2] = boxes[0];
    CHECK(crampon_tree_refit(&tree, boxes, 2) == CRAMPON_LENGTH_MISMATCH && crampon_tree_refit(&tree, boxes, 3) == CRAMPON_OK);
    CHECK(crampon_tree_overlapping(&tree, boxes, mark, &seen) == CRAMPON_OK && seen == 7);
    CHECK(crampon_tree_pairs(&tree, NULL, NULL) == CRAMPON_NULL_POINTER);
}

static void a_mesh_is_built_stored_and_refitted(void) {
    CramponMeshHit hit;
    CHECK(crampon_mesh_closest_hit(&mesh, &DOWN, NULL, NULL, &hit) == CRAMPON_MISS);
    CHECK(crampon_mesh_build(&mesh, memory, crampon_mesh_bytes(4) - 1, &FLOORS) == CRAMPON_NO_ROOM);
    CHECK(crampon_mesh_build(&mesh, memory + 4, sizeof memory - 4, &FLOORS) == CRAMPON_MISALIGNED);
    CHECK(crampon_mesh_build(&mesh, memory, sizeof memory, &(CramponMeshSource){corners[0], 7, INDICES, 4}) == CRAMPON_BAD_INDEX);
    CHECK(crampon_mesh_build(&mesh, memory, sizeof memory, &(CramponMeshSource){corners[0], 8, NULL, 2}) == CRAMPON_LENGTH_MISMATCH);
    CHECK(crampon_mesh_build(&mesh, memory, sizeof memory, &(CramponMeshSource){corners[0], 3, NULL, 1}) == CRAMPON_OK);
    corners[3][1] = 8;
    CHECK(crampon_mesh_build(&mesh, memory, crampon_mesh_bytes(4), &FLOORS) == CRAMPON_OK);
    corners[3][1] = 0;
    CHECK(crampon_mesh_refit(&mesh, &FLOORS) == CRAMPON_OK);

    CRAMPON_ALIGNED static char stored[sizeof memory];
    CramponMesh copy;
    size_t length;
    CHECK(crampon_mesh_to_bytes(&mesh, &length) == CRAMPON_OK);
    CHECK(crampon_mesh_from_bytes(&copy, memcpy(stored, memory, length), length) == CRAMPON_OK);
    CHECK(crampon_mesh_closest_hit(&copy, &DOWN, NULL, NULL, &hit) == CRAMPON_HIT && hit.d == 3);
    CHECK(crampon_mesh_refit(&copy, &FLOORS) == CRAMPON_READ_ONLY && crampon_mesh_to_bytes(&copy, &length) == CRAMPON_READ_ONLY);
    CHECK(crampon_mesh_from_bytes(&copy, stored, length - 1) == CRAMPON_BAD_BYTES);
    stored[100] ^= 1;
    CHECK(crampon_mesh_from_bytes(&copy, stored, length) == CRAMPON_BAD_BYTES);
}

static void a_refused_build_leaves_the_mesh_and_its_memory(void) {
    static char before[sizeof memory];
    const float bad[9] = {NAN};
    CramponMeshHit hit;
    memcpy(before, memory, sizeof memory);
    CHECK(crampon_mesh_build(&mesh, memory, sizeof memory, &(CramponMeshSource){bad, 3, NULL, 1}) == CRAMPON_NOT_FINITE);
    CHECK(crampon_mesh_build(&mesh, memory, 64, &FLOORS) == CRAMPON_NO_ROOM);
    CHECK(memcmp(before, memory, sizeof memory) == 0 && crampon_mesh_closest_hit(&mesh, &DOWN, NULL, NULL, &hit) == CRAMPON_HIT);
}

static void a_ray_crosses_every_one_of_many_sheets(void) {
    enum { SHEETS = 100 };
    CRAMPON_ALIGNED static char blocks[CRAMPON_MESH_BYTES(SHEETS)];
    static float sheets[SHEETS][9];
    static CramponMeshHit hits[SHEETS + 1];
    CramponMesh stack;
    size_t count;
    for (int at = 0; at < SHEETS; at++) memcpy(sheets[at], (float[]){0, -at, 0, 0, -at, 9, 9, -at, 0}, sizeof sheets[at]);
    CHECK(crampon_mesh_build(&stack, blocks, sizeof blocks, &(CramponMeshSource){sheets[0], 3 * SHEETS, NULL, SHEETS}) == CRAMPON_OK);
    for (size_t capacity = 1; capacity <= SHEETS + 1; capacity += 10) {
        CHECK(crampon_mesh_all_hits(&stack, &DOWN, NULL, NULL, hits, capacity, &count) == CRAMPON_HIT && count == SHEETS);
        for (size_t at = 0; at < capacity && at < count; at++) CHECK(hits[at].triangle == at && hits[at].d == 3 + at);
    }
}

static void rays_meet_the_floors(void) {
    const CramponRay3 rays[] = {DOWN, DOWN, DOWN};
    uint32_t least[] = {2, 0, 4}, seen = 0;
    CramponMeshHit hit, hits[3];
    CramponAnyHit any[3];
    size_t count;
    CHECK(crampon_mesh_closest_hit(&mesh, &DOWN, NULL, NULL, &hit) == CRAMPON_HIT);
    CHECK(hit.d == 3 && hit.triangle == 1 && hit.s == 0.625f && hit.t == 0.125f && hit.normal[1] == 1);
    CHECK(crampon_mesh_closest_hit_batch(&mesh, rays, 3, NULL, NULL, hits) == CRAMPON_OK);
    SAME(hit, hits[2]);
    CHECK(crampon_mesh_closest_hit(&mesh, &DOWN, from_triangle, least, &hit) == CRAMPON_HIT && hit.d == 5);
    CHECK(crampon_mesh_closest_hit_batch(&mesh, rays, 3, from_triangle, least, hits) == CRAMPON_OK);
    CHECK(hits[0].d == 5 && hits[1].d == 3 && hits[2].d == INFINITY);
    CHECK(crampon_mesh_any_hit(&mesh, &DOWN, NULL, NULL) == CRAMPON_HIT);
    CHECK(crampon_mesh_any_hit(&mesh, &DOWN, from_triangle, least + 2) == CRAMPON_MISS);
    CHECK(crampon_mesh_any_hit_batch(&mesh, rays, 3, NULL, NULL, any) == CRAMPON_OK && any[2] == CRAMPON_HIT);
    CHECK(crampon_mesh_any_hit_batch(&mesh, rays, 3, from_triangle, least, any) == CRAMPON_OK && any[2] == CRAMPON_MISS);
    CHECK(crampon_mesh_all_hits(&mesh, &DOWN, NULL, NULL, hits, 1, &count) == CRAMPON_HIT && count == 2 && hits[0].d == 3);
    CHECK(crampon_mesh_overlapping(&mesh, &(CramponAabb3){{0, -3, 0}, {1, -1, 1}}, mark, &seen) == CRAMPON_OK && seen == 12);
    CHECK((seen = 0, crampon_mesh_along(&mesh, &DOWN, NULL, mark_near, &seen)) == CRAMPON_OK && seen == 3);
}

static void a_cube_meets_the_floors(void) {
    const CramponPose3 raised = {{0, 1, 0}, {0, 0, 0, 1}};
    CramponPosed3 resting = cube(2, 1.375f), high = cube(2, 3);
    CramponAabb3 bounds;
    CramponManifold3 manifold;
    CramponMeshImpact found;
    CHECK(crampon_mesh_bounds(&mesh, &raised, &bounds) == CRAMPON_OK);
    NEAR(bounds.min[1], -1);
    CHECK(crampon_mesh_overlap(&mesh, &raised, &resting) == CRAMPON_HIT && crampon_mesh_overlap(&mesh, NULL, &resting) == CRAMPON_MISS);
    CHECK(crampon_mesh_manifolds(&mesh, &raised, &resting, 0, keep, &manifold) == CRAMPON_OK && manifold.count == 4);
    CHECK(crampon_mesh_triangle_of(manifold.points[0].id) == 1);
    NEAR(manifold.points[3].distance, -0.125);
    CHECK(crampon_mesh_sweep(&mesh, NULL, &high, &FALL, NULL, NULL, &found) == CRAMPON_HIT && found.triangle == 1);
    NEAR(found.impact.time, 0.25);
    CHECK(crampon_mesh_sweep(&mesh, NULL, &high, &FALL, lower_floor, &(uint32_t){2}, &found) == CRAMPON_HIT);
    NEAR(found.impact.time, 0.45);
}

static void a_scene_follows_its_items(void) {
    CRAMPON_ALIGNED static char room[CRAMPON_SCENE_BYTES(3)];
    CramponScene *scene;
    CramponHandle handles[4];
    CramponItem items[] = {{cube(0, 0), &mesh, 1, 3}, {cube(2, 9), NULL, 2, 3}, {cube(-2, 0.5625f), NULL, 2, 3}};
    CHECK(crampon_scene_init(&scene, room, crampon_scene_bytes(3) - 1, 3) == CRAMPON_NO_ROOM);
    CHECK(crampon_scene_init(&scene, room, sizeof room, SIZE_MAX) == CRAMPON_NO_ROOM);
    CHECK(crampon_scene_init(&scene, room, crampon_scene_bytes(3), 3) == CRAMPON_OK);
    CHECK(crampon_scene_insert(scene, items, handles) == CRAMPON_OK);
    CHECK(crampon_scene_insert_all(scene, items + 1, 2, handles + 1) == CRAMPON_OK && handles[2].index == 2);
    CHECK(crampon_scene_insert_all(scene, items, 1, handles + 3) == CRAMPON_NO_ROOM && handles[3].generation == 0);
    CHECK(crampon_scene_insert(scene, &items[1], &handles[3]) == CRAMPON_NO_ROOM);
    CramponPose3 pose = {{2, 0.375f, 1}, {0, 0, 0, 1}}, read;
    CHECK(crampon_scene_set_poses(scene, &handles[1], &pose, 1) == CRAMPON_OK);
    CHECK(crampon_scene_pose(scene, handles[1], &read) == CRAMPON_OK);
    SAME(pose, read);

    CramponSceneHit hit, hits[2];
    uint32_t skipped[] = {1, 0}, seen = 0;
    CHECK(crampon_scene_closest_hit(scene, &DOWN, 3, NULL, NULL, &hit) == CRAMPON_HIT && hit.triangle == UINT32_MAX);
    SAME(hit.handle, handles[1]);
    NEAR(hit.d, 2.125);
    CHECK(crampon_scene_closest_hit(scene, &DOWN, 1, NULL, NULL, &hit) == CRAMPON_HIT && hit.d == 3 && hit.s == 0.625f);
    CHECK(crampon_scene_any_hit(scene, &DOWN, 2, NULL, NULL) == CRAMPON_HIT);
    CHECK(crampon_scene_any_hit(scene, &DOWN, 2, other_item, skipped) == CRAMPON_MISS);
    CHECK(crampon_scene_closest_hit_batch(scene, (CramponRay3[]){DOWN, DOWN}, 2, 3, other_item, skipped, hits) == CRAMPON_OK);
    CHECK(hits[0].handle.index == 0 && hits[1].handle.index == 1);

    CramponPosed3 probe = cube(-2, 1.5f), high = cube(-2, 4.0625f);
    CramponManifold3 kept[3] = {{0}};
    CramponSceneImpact found;
    CHECK(crampon_scene_overlapping(scene, &probe, 3, mark_item, &seen) == CRAMPON_OK && seen == 4);
    CHECK(crampon_scene_manifolds(scene, &probe, 0, 3, keep_of_item, kept) == CRAMPON_OK && kept[2].count == 4);
    NEAR(kept[2].points[0].distance, -0.0625);
    CHECK(crampon_scene_sweep(scene, &high, &FALL, 3, NULL, NULL, &found) == CRAMPON_HIT && found.handle.index == 2);
    NEAR(found.impact.time, 0.25);
    CHECK(crampon_scene_sweep(scene, &high, &FALL, 3, other_impact, &(uint32_t){2}, &found) == CRAMPON_HIT && found.handle.index == 0);

    CHECK(crampon_scene_set_margin(scene, -1) == CRAMPON_BAD_PLACEMENT && crampon_scene_set_margin(scene, 0.125f) == CRAMPON_OK);
    CHECK((seen = 0, crampon_scene_nearby_pairs(scene, mark_pair, &seen)) == CRAMPON_OK && seen == 7);
    CHECK((seen = 0, crampon_scene_overlapping_pairs(scene, mark_pair, &seen)) == CRAMPON_OK && seen == 3);
    CHECK(crampon_scene_touching_pairs(scene, scratch, keep_of_pair, kept) == CRAMPON_OK);
    NEAR(kept[1].points[0].distance, -0.125);
    NEAR(kept[2].points[0].distance, 0.0625);

    CHECK(crampon_scene_replace(scene, handles[1], &items[1]) == CRAMPON_OK && crampon_scene_any_hit(scene, &DOWN, 2, NULL, NULL) == CRAMPON_MISS);
    CHECK(crampon_scene_remove(scene, handles[0]) == CRAMPON_OK && crampon_scene_remove(scene, handles[0]) == CRAMPON_BAD_INDEX);
    items[1].posed.shape.kind = 99;
    CHECK(crampon_scene_insert(scene, &items[1], &handles[3]) == CRAMPON_BAD_SHAPE);
    CHECK(crampon_scene_any_hit(scene, &DOWN, 3, NULL, NULL) == CRAMPON_MISS);
}

void scenes(void) {
    a_tree_finds_its_boxes();
    a_mesh_is_built_stored_and_refitted();
    a_refused_build_leaves_the_mesh_and_its_memory();
    a_ray_crosses_every_one_of_many_sheets();
    rays_meet_the_floors();
    a_cube_meets_the_floors();
    a_scene_follows_its_items();
}
