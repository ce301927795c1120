// A row of balls over a mesh floor: which of them touch it, and what rays from above see.
#include <crampon.h>

#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <vector>

static CramponStatus check(CramponStatus status) {
    if (status < 0) throw std::runtime_error(crampon_status_text(status));
    return status;
}

int main() {
    constexpr size_t BALLS = 10;
    CRAMPON_ALIGNED static char mesh_memory[CRAMPON_MESH_BYTES(2)];
    CRAMPON_ALIGNED static char scene_memory[CRAMPON_SCENE_BYTES(BALLS + 1)];
    CRAMPON_ALIGNED static char scratch_memory[CRAMPON_SCRATCH_BYTES(16)];

    const float corners[] = {-50, 0, -50, -50, 0, 50, 50, 0, 50, 50, 0, -50};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const CramponMeshSource source = {corners, 4, indices, 2};
    CramponMesh floor;
    check(crampon_mesh_build(&floor, mesh_memory, sizeof mesh_memory, &source));

    CramponScene *scene;
    check(crampon_scene_init(&scene, scene_memory, sizeof scene_memory, BALLS + 1));
    CramponItem item = {};
    CramponHandle handle;
    item.posed.pose.rotation[3] = 1;
    item.layers = item.mask = 1;
    item.mesh = &floor;
    check(crampon_scene_insert(scene, &item, &handle));

    // The balls' centres rise from 0.125 in steps of 0.25, so the first four are in the floor.
    item.mesh = nullptr;
    item.posed.shape.kind = CRAMPON_SPHERE;
    item.posed.shape.as.radius = 1;
    std::vector<CramponRay3> rays;
    for (size_t ball = 0; ball < BALLS; ball++) {
        item.posed.pose.position[0] = 3.0f * ball;
        item.posed.pose.position[1] = 0.125f + 0.25f * ball;
        check(crampon_scene_insert(scene, &item, &handle));
        rays.push_back({{3.0f * ball, 10, 0}, 0, {0, -1, 0}, INFINITY});
    }

    CramponScratch *scratch;
    check(crampon_scratch_init(&scratch, scratch_memory, sizeof scratch_memory));
    int touching = 0;
    auto count = [](void *total, CramponHandle, CramponHandle, const CramponManifold3 *) { ++*static_cast<int *>(total); };
    check(crampon_scene_touching_pairs(scene, scratch, count, &touching));

    std::vector<CramponSceneHit> hits(rays.size());
    check(crampon_scene_closest_hit_batch(scene, rays.data(), rays.size(), 1, nullptr, nullptr, hits.data()));
    std::printf("%d balls touch the floor; the last is %.3f below its ray's start\n", touching, hits.back().d);
    return !(touching == 4 && std::fabs(hits.back().d - 6.625f) < 1e-3f);
}
