#include "check.h"

static const CramponShape3 BLOCK = {.kind = CRAMPON_BOX, .as.half_extents = {0.5f, 0.5f, 0.5f}};
static const CramponRay3 DOWN = {{1.25f, 5, 1.5f}, 0, {0, -1, 0}, INFINITY};
static const CramponMotion3 FALL = {{0, -10, 0}, {0}};

static CramponPosed3 cube(float x, float y, float z) { return (CramponPosed3){{{x, y, z}, {0, 0, 0, 1}}, BLOCK}; }

typedef struct {
    int count, carried;
    CramponManifold3 last;
} Seen;

static void keep(void *seen, const CramponManifold3 *manifold) { ((Seen *)seen)->count++, ((Seen *)seen)->last = *manifold; }
static void keep_of_shape(void *seen, size_t shape, const CramponManifold3 *manifold) { keep((Seen *)seen + shape, manifold); }
static void keep_cached(void *seen, const CramponManifold3 *manifold, const int32_t *previous) {
    for (int point = 0; point < 4; point++) ((Seen *)seen)->carried += previous[point] >= 0;
    keep(seen, manifold);
}
static bool mark(void *seen, uint32_t piece) { return *(uint32_t *)seen |= 1u << piece; }
static bool opposes_x(void *unused, const CramponMeshImpact *impact) { return (void)unused, impact->impact.normal[0] < -0.01f; }
static bool is_not(void *skipped, const CramponPieceHit *hit) { return hit->piece != *(uint32_t *)skipped; }

static uint16_t whole_heights[16];
static uint8_t materials[9];
static CramponComposite field;

static void a_height_field_is_read_in_place(void) {
    CramponPieceHit hit;
    CramponAabb3 bounds;
    CramponHeightFieldSource source = {whole_heights, NULL, materials, 4, 4, {1, 0.001f, 1}, false};
    CHECK(crampon_composite_any_hit(&field, NULL, &DOWN) == CRAMPON_MISS);
    CHECK(crampon_height_field_init(&field, &source) == CRAMPON_OK);
    whole_heights[5] = 2000;
    CHECK(crampon_composite_closest_hit(&field, NULL, &DOWN, NULL, NULL, &hit) == CRAMPON_HIT && hit.piece == 8);
    NEAR(hit.d, 4);
    CHECK(crampon_composite_closest_hit(&field, NULL, &DOWN, is_not, &(uint32_t){8}, &hit) == CRAMPON_MISS);
    materials[4] = CRAMPON_HOLE;
    CHECK(crampon_composite_any_hit(&field, NULL, &DOWN) == CRAMPON_MISS);
    whole_heights[5] = materials[4] = 0;
    CHECK(crampon_height_field_set(&field, 1, 1, 2) == CRAMPON_BAD_SHAPE);

    float heights[4] = {0};
    CramponComposite small;
    source = (CramponHeightFieldSource){NULL, heights, NULL, 2, 2, {2, 1, 2}, true};
    CHECK(crampon_height_field_init(&small, &source) == CRAMPON_OK && crampon_height_field_set(&small, 1, 0, 7) == CRAMPON_OK);
    CHECK(crampon_composite_bounds(&small, NULL, &bounds) == CRAMPON_OK && heights[1] == 7);
    NEAR(bounds.max[1], 7);
    CHECK(crampon_height_field_set(&small, 2, 0, 7) == CRAMPON_BAD_INDEX);
    source.rows = 1;
    CHECK(crampon_height_field_init(&small, &source) == CRAMPON_BAD_SHAPE);
}

static void bodies_rest_and_land_on_it(void) {
    CramponPosed3 bodies[] = {cube(1.2f, 0.49f, 1.4f), cube(NAN, 0, 0), cube(1.2f, 3, 1.4f)};
    CramponPairCache3 caches[2];
    CramponMeshImpact impacts[3];
    Seen seen[3];
    memset(caches, 0, sizeof caches), memset(seen, 0, sizeof seen);
    CHECK(crampon_composite_manifolds_batch(&field, NULL, bodies, 3, 0.02f, keep_of_shape, seen) == CRAMPON_OK);
    CHECK(seen[0].last.count == 4 && seen[1].last.status == CRAMPON_BAD_PLACEMENT && seen[2].count == 0);
    for (int frame = 0; frame < 2; frame++)
        CHECK(crampon_composite_manifolds_cached(&field, NULL, bodies, 0.02f, caches, 2, keep_cached, seen + 2) == CRAMPON_OK);
    CHECK(seen[2].count == 2 && seen[2].carried == 4);
    NEAR(seen[2].last.points[0].distance, -0.01);
    CHECK(crampon_composite_sweep_batch(&field, NULL, bodies, (CramponMotion3[]){FALL, FALL, FALL}, 3, impacts) == CRAMPON_OK);
    CHECK(impacts[0].impact.at_start && impacts[1].impact.status == CRAMPON_BAD_PLACEMENT);
    NEAR(impacts[2].impact.time, 0.25);
}

static void a_mirrored_mesh_keeps_its_front(void) {
    CRAMPON_ALIGNED static char memory[CRAMPON_MESH_BYTES(1)];
    CramponMesh mesh;
    CramponComposite instance;
    CramponPieceHit hit;
    CHECK(crampon_mesh_build(&mesh, memory, sizeof memory, &(CramponMeshSource){(float[]){0, 1, 0, -4, 1, 0, 0, 1, 4}, 3, NULL, 1}) == CRAMPON_OK);
    CHECK(crampon_mesh_instance_init(&instance, &mesh, (float[]){0, 1, 1}, NULL, true) == CRAMPON_BAD_SHAPE);
    CHECK(crampon_mesh_instance_init(&instance, &mesh, (float[]){-1, 2, 1}, materials, true) == CRAMPON_OK);
    CHECK(crampon_composite_closest_hit(&instance, NULL, &DOWN, NULL, NULL, &hit) == CRAMPON_HIT && hit.d == 3 && hit.normal[1] == 1);
    CHECK(crampon_composite_any_hit(&instance, NULL, &(CramponRay3){{1, 0, 1}, 0, {0, 1, 0}, 9}) == CRAMPON_MISS);
}

static void a_compound_has_mass_and_meets_the_field(void) {
    CRAMPON_ALIGNED static char memory[CRAMPON_TREE_BYTES(2)];
    CramponPosed3 parts[] = {cube(0, 1, 0), cube(1, 0, 0)};
    CramponPose3 pose = {{0.7f, 0.49f, 1.4f}, {0, 0, 0, 1}};
    CramponComposite compound;
    CramponMassProperties3 mass;
    CramponCompositeImpact impact;
    Seen seen = {0};
    uint32_t pieces[2], marks = 0;
    CHECK(crampon_compound_init(&compound, memory, crampon_compound_bytes(2) - 1, parts, 2) == CRAMPON_NO_ROOM);
    CHECK(crampon_compound_init(&compound, memory, sizeof memory, parts, 2) == CRAMPON_OK);
    CHECK(crampon_compound_mass_properties(&compound, 3, &mass) == CRAMPON_OK && mass.mass == 6 && mass.center[0] == 0.5f);
    CHECK(crampon_composite_overlapping(&compound, NULL, &(CramponPosed3){{{1.5f, 0, 0}, {0, 0, 0, 1}}, BLOCK}, mark, &marks) == CRAMPON_OK && marks == 2);
    CHECK(crampon_composites_overlap(&field, NULL, &compound, &pose, pieces) == CRAMPON_HIT && pieces[1] == 1);
    CHECK(crampon_composites_manifolds(&field, NULL, &compound, &pose, 0, keep, &seen) == CRAMPON_OK && seen.count == 1);
    CHECK(seen.last.count == 4 && crampon_second_piece_of(seen.last.points[0].id) == 1);
    pose.position[1] = 3;
    CHECK(crampon_composites_sweep(&field, NULL, &compound, &pose, &FALL, NULL, NULL, &impact) == CRAMPON_HIT && impact.pieces[1] == 1);
    NEAR(impact.impact.time, 0.25);
}

// A row of eight blocks, and a ninth on top of the last.
static void give_blocks(const void *unused, const CramponAabb3 *near, CramponPieceSink *sink) {
    (void)unused;
    for (uint32_t block = 0; block < 9; block++) {
        CramponPose3 pose = cube(block < 8 ? block : 7, block / 8, 1.5f).pose;
        bool is_near = pose.position[0] + 0.5f >= near->min[0] && pose.position[0] - 0.5f <= near->max[0];
        if (is_near && !crampon_give_piece(sink, block, &pose, &BLOCK)) return;
    }
}

static void blocks_of_ones_own_have_no_seams_alone_or_in_a_scene(void) {
    CRAMPON_ALIGNED static char memory[CRAMPON_SCENE_BYTES(1)];
    CramponComposite blocks;
    CramponPosed3 parcel = cube(1.3f, 0.99f, 1.5f);
    CramponMeshImpact stop;
    Seen seen = {0};
    CHECK(crampon_custom_composite_init(&blocks, &(CramponAabb3){{-1, -1, 1}, {8, 2, 2}}, give_blocks, NULL) == CRAMPON_OK);
    CHECK(crampon_composite_manifolds(&blocks, NULL, &parcel, 0, keep, &seen) == CRAMPON_OK && seen.count == 1 && seen.last.count == 4);
    CHECK(crampon_composite_sweep(&blocks, NULL, &parcel, &(CramponMotion3){{10, 0, 0}, {0}}, opposes_x, NULL, &stop) == CRAMPON_HIT && stop.triangle == 8);
    NEAR(stop.impact.time, 0.47);

    CramponScene *scene;
    CramponHandle handle;
    CramponSceneHit hit;
    CramponItem item = {{{{0, 1, 0}, {0, 0, 0, 1}}, {.kind = CRAMPON_COMPOSITE, .as.composite = &blocks}}, NULL, 1, 1};
    CHECK(crampon_scene_init(&scene, memory, sizeof memory, 1) == CRAMPON_OK && crampon_scene_insert(scene, &item, &handle) == CRAMPON_OK);
    CHECK(crampon_scene_closest_hit(scene, &DOWN, 1, NULL, NULL, &hit) == CRAMPON_HIT && hit.triangle == 1);
    NEAR(hit.d, 3.5);
    CHECK(crampon_overlap3(&item.posed, &parcel) == CRAMPON_BAD_SHAPE);
}

void composites(void) {
    a_height_field_is_read_in_place();
    bodies_rest_and_land_on_it();
    a_mirrored_mesh_keeps_its_front();
    a_compound_has_mass_and_meets_the_field();
    blocks_of_ones_own_have_no_seams_alone_or_in_a_scene();
}
