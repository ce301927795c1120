// The C interface against closed forms. It runs on the host and on a Cortex-M4F.
#include "check.h"

int failures;
CramponScratch *scratch;

static void each_status_has_its_own_text(void) {
    for (int a = CRAMPON_READ_ONLY - 1; a <= CRAMPON_HIT; a++)
        for (int b = a + 1; b <= CRAMPON_HIT; b++) CHECK(strcmp(crampon_status_text(a), crampon_status_text(b)) != 0);
}

static void the_constant_sizes_are_enough(void) {
    for (size_t count = 0; count < 5000000; count += 1 + count / 64) {
        CHECK(CRAMPON_MESH_BYTES(count) >= crampon_mesh_bytes(count));
        CHECK(CRAMPON_TREE_BYTES(count) >= crampon_tree_bytes(count));
        CHECK(CRAMPON_SCENE_BYTES(count) >= crampon_scene_bytes(count));
    }
    for (size_t lanes = 1; lanes <= 16; lanes++) CHECK(CRAMPON_SCRATCH_BYTES(lanes) >= crampon_scratch_bytes(lanes));
    CHECK(crampon_mesh_bytes(SIZE_MAX) == SIZE_MAX && crampon_scene_bytes(SIZE_MAX) == SIZE_MAX);
}

static void rotations_are_right_handed(void) {
    CramponPose3 solid;
    CramponPose2 flat;
    CHECK(crampon_set_rotation3(&solid, (float[]){0, 0, 2}, 1) == CRAMPON_OK && crampon_set_rotation2(&flat, 1) == CRAMPON_OK);
    NEAR(solid.rotation[2], sin(0.5));
    NEAR(solid.rotation[3], cos(0.5));
    SAME(solid.rotation, flat.rotation);
}

static void scratch_is_made_of_any_memory_that_fits(void) {
    CRAMPON_ALIGNED static char memory[CRAMPON_SCRATCH_BYTES(2)];
    memset(memory, 0xff, sizeof memory);
    CHECK(crampon_scratch_init(&scratch, memory, crampon_scratch_bytes(1) - 1) == CRAMPON_NO_ROOM);
    CHECK(crampon_scratch_init(&scratch, memory + 16, crampon_scratch_bytes(1)) == CRAMPON_MISALIGNED);
    CHECK(crampon_scratch_init(&scratch, memory, crampon_scratch_bytes(1)) == CRAMPON_OK);
    CHECK(crampon_scratch_init(&scratch, memory, sizeof memory) == CRAMPON_OK);
}

int main(void) {
    scratch_is_made_of_any_memory_that_fits();
    each_status_has_its_own_text();
    the_constant_sizes_are_enough();
    rotations_are_right_handed();
    convex2();
    convex3();
    rays();
    scenes();
    composites();
    printf("%d checks failed\n", failures);
    return failures != 0;
}
