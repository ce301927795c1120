#include "check.h"

enum { COUNT = 21 };

// Patch i lies at y = -i and spans 4 along X and Z. Ray i starts above (s, t) = (i / 16, 1 / 4).
static float patches[COUNT][9];
static CramponRay3 downward[COUNT];

static void lay(uint32_t kind) {
    for (int index = 0; index < COUNT; index++) {
        float y = (float)-index, corner_y = kind == CRAMPON_PATCH_TRIANGLE ? y : 0;
        memcpy(patches[index], (float[9]){0, y, 0, 4, corner_y, 0, 0, corner_y, 4}, sizeof *patches);
        downward[index] = (CramponRay3){{0.25f * index, 2, 1}, 0, {0, -2, 0}, INFINITY};
    }
}

static void each_kind_ends_at_its_border(uint32_t kind, int last_to_hit) {
    CramponHit hit, hits[3][COUNT];
    lay(kind);
    CHECK(crampon_patch_hit_batch(kind, patches[0], COUNT, downward, COUNT, hits[0]) == CRAMPON_OK);
    CHECK(crampon_patch_hit_batch(kind, patches[0], 1, downward, COUNT, hits[1]) == CRAMPON_OK);
    CHECK(crampon_patch_hit_batch(kind, patches[0], COUNT, downward, 1, hits[2]) == CRAMPON_OK);

    CRAMPON_ALIGNED static char memory[256 << 10];
    const CramponSet *set;
    CramponSetHit found, closest[COUNT];
    CramponAnyHit any[COUNT];
    CHECK(crampon_set_bytes() <= sizeof memory);
    CHECK(crampon_set_build(&set, memory, crampon_set_bytes() - 128, kind, patches[0], COUNT) == CRAMPON_NO_ROOM);
    CHECK(crampon_set_build(&set, memory, crampon_set_bytes(), kind, patches[0], 2000) == CRAMPON_TOO_LARGE);
    CHECK(crampon_set_build(&set, memory, crampon_set_bytes(), kind, patches[0], COUNT) == CRAMPON_OK);
    CHECK(crampon_set_build(&set, memory, crampon_set_bytes(), kind, (float[9]){NAN}, 1) == CRAMPON_NOT_FINITE);
    CHECK(crampon_set_closest_hit_batch(set, downward, COUNT, closest) == CRAMPON_OK);
    CHECK(crampon_set_any_hit_batch(set, downward, COUNT, any) == CRAMPON_OK);

    for (int index = 0; index < COUNT; index++) {
        int is_hit = index <= last_to_hit;
        CHECK(crampon_patch_hit(kind, patches[index], &downward[index], &hit) == is_hit);
        CHECK(is_hit ? hit.d == 1 + 0.5f * index && hit.s == index / 16.0f && hit.t == 0.25f : hit.d == INFINITY);
        SAME(hit, hits[0][index]);
        CHECK(hits[1][index].d == (is_hit ? 1 : INFINITY) && hits[2][index].d == 1 + 0.5f * index);
        CHECK(crampon_set_closest_hit(set, &downward[index], &found) == is_hit && (!is_hit || found.patch == 0));
        CHECK(crampon_set_any_hit(set, &downward[index]) == is_hit && any[index] == is_hit);
        SAME(found.hit, hits[1][index]);
        SAME(found, closest[index]);
    }
    downward[0].origin[0] = NAN;
    CHECK(crampon_patch_hit(kind, patches[0], downward, &hit) == CRAMPON_BAD_PLACEMENT);
    CHECK(crampon_set_any_hit_batch(set, downward, COUNT, any) == CRAMPON_OK && any[0] == CRAMPON_BAD_RAY && any[1] == CRAMPON_HIT);
    CHECK(crampon_patch_hit_batch(kind, patches[0], 2, downward, 3, hits[0]) == CRAMPON_LENGTH_MISMATCH);
    CHECK(crampon_patch_hit(3, patches[0], downward, &hit) == CRAMPON_BAD_SHAPE);
    CHECK(crampon_set_any_hit(NULL, downward) == CRAMPON_NULL_POINTER);
}

static bool is_below(void *level, const int32_t *block) { return block[1] < *(int32_t *)level; }
static bool keep_until_top(void *kept, const CramponBlockHit *hit) { return *(CramponBlockHit *)kept = *hit, hit->face != CRAMPON_FACE_HIGH_Y; }

static void a_far_block_is_entered_through_its_top(void) {
    const CramponRay3 sight = {{0.25f, 1.5f, 0.75f}, 0, {1, -1, 0}, 5};
    const int32_t base[] = {30000000, 64, -7}, expected[] = {30000001, 63, -7};
    CramponBlockHit found;
    CHECK(crampon_first_block(&sight, base, 100, is_below, &(int32_t){64}, &found) == CRAMPON_HIT);
    CHECK(found.face == CRAMPON_FACE_HIGH_Y && found.hit.d == 1.5f && found.hit.s == 0.75f && found.hit.t == 0.75f);
    SAME(found.block, expected);
    CHECK(crampon_first_block(&sight, base, 100, is_below, &(int32_t){0}, &found) == CRAMPON_MISS);
    CHECK(crampon_first_block(&sight, base, 2, is_below, &(int32_t){64}, &found) == CRAMPON_UNDECIDED);
    CHECK(crampon_walk_blocks(&sight, base, 1, keep_until_top, &found) == CRAMPON_OK && found.face == CRAMPON_FACE_INSIDE);
    CHECK(crampon_walk_blocks(&sight, base, 9, keep_until_top, &found) == CRAMPON_OK && found.hit.d == 0.5f);
}

void rays(void) {
    a_far_block_is_entered_through_its_top();
    each_kind_ends_at_its_border(CRAMPON_PATCH_PLANE, COUNT);
    each_kind_ends_at_its_border(CRAMPON_PATCH_PARALLELOGRAM, 16);
    each_kind_ends_at_its_border(CRAMPON_PATCH_TRIANGLE, 12);
}
