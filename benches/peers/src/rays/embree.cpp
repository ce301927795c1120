// Embree's side of the mesh rows. The loops are here, so that no call crosses languages for each ray.

#include <embree4/rtcore.h>

#include <cmath>
#include <cstddef>
#include <cstring>
#include <numeric>
#include <vector>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

namespace {

struct Ray {
    float origin[3], min, direction[3], max;
};

// Embree's manual asks for denormals to be flushed; crampon must not inherit that.
struct FlushDenormals {
#if defined(__SSE__)
    unsigned saved = _mm_getcsr();
    FlushDenormals() { _mm_setcsr(saved | 0x8040); }
    ~FlushDenormals() { _mm_setcsr(saved); }
#endif
};

template <class Packet, int Width>
std::vector<Packet> pack(const Ray* rays, size_t count) {
    std::vector<Packet> packets(count / Width);
    for (size_t index = 0; index < count; index++) {
        const Ray& ray = rays[index];
        // Every packet type is twelve rows of `Width` words, in the order of `RTCRay`.
        RTCRay one{ray.origin[0], ray.origin[1], ray.origin[2], ray.min, ray.direction[0], ray.direction[1],
                   ray.direction[2], 0, ray.max, ~0u, 0, 0};
        char* packet = reinterpret_cast<char*>(&packets[index / Width]);
        for (int row = 0; row < 12; row++)
            std::memcpy(packet + 4 * (row * Width + index % Width), reinterpret_cast<char*>(&one) + 4 * row, 4);
    }
    return packets;
}

// Rays are packed before the clock starts, which favours Embree.
struct Rays {
    std::vector<RTCRay> single;
    std::vector<RTCRay4> four;
    std::vector<RTCRay8> eight;
    std::vector<RTCRay16> sixteen;
};

// Writes each ray's distance, or infinity. For `any`, a blocked ray gets minus infinity.
template <class RayHit, class Packet, class Intersect, class Occluded>
void cast(const std::vector<Packet>& packets, bool any, bool coherent, float* out, Intersect intersect,
          Occluded occluded) {
    RTCIntersectArguments closest;
    RTCOccludedArguments blocked;
    rtcInitIntersectArguments(&closest);
    rtcInitOccludedArguments(&blocked);
    closest.flags = blocked.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    closest.feature_mask = blocked.feature_mask = RTC_FEATURE_FLAG_TRIANGLE;
    for (const Packet& packet : packets) {
        RayHit query;
        query.ray = packet;
        if (any) {
            occluded(&query.ray, &blocked);
        } else {
            std::memset(&query.hit.geomID, 0xff, sizeof query.hit.geomID);
            intersect(&query, &closest);
        }
        std::memcpy(out, &query.ray.tfar, sizeof query.ray.tfar);
        out += sizeof query.ray.tfar / sizeof(float);
    }
}

}  // namespace

extern "C" {

RTCDevice embree_device(const char* config) { return rtcNewDevice(config); }

RTCScene embree_build(RTCDevice device, const float* corners, size_t triangles, bool is_high) {
    RTCBuildQuality quality = is_high ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM;
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    void* vertices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, 3 * triangles);
    std::memcpy(vertices, corners, 36 * triangles);
    auto* indices = static_cast<unsigned*>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, triangles));
    std::iota(indices, indices + 3 * triangles, 0u);
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcCommitGeometry(geometry);
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, quality);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

// `count` is a multiple of 16.
Rays* embree_pack(const Ray* rays, size_t count) {
    return new Rays{pack<RTCRay, 1>(rays, count), pack<RTCRay4, 4>(rays, count), pack<RTCRay8, 8>(rays, count),
                    pack<RTCRay16, 16>(rays, count)};
}

void embree_free_rays(Rays* rays) { delete rays; }

void embree_cast(RTCScene scene, const Rays* rays, int width, bool any, bool coherent, float* out) {
    [[maybe_unused]] FlushDenormals flush;
    alignas(64) int all[16];
    std::memset(all, 0xff, sizeof all);
#define PACKETS(N, packets)                                                        \
    cast<RTCRayHit##N>(                                                            \
        rays->packets, any, coherent, out,                                         \
        [&](auto* query, auto* how) { rtcIntersect##N(all, scene, query, how); }, \
        [&](auto* query, auto* how) { rtcOccluded##N(all, scene, query, how); })
    switch (width) {
        case 4: return PACKETS(4, four);
        case 8: return PACKETS(8, eight);
        case 16: return PACKETS(16, sixteen);
        default:
            return cast<RTCRayHit>(
                rays->single, any, coherent, out, [&](auto* query, auto* how) { rtcIntersect1(scene, query, how); },
                [&](auto* query, auto* how) { rtcOccluded1(scene, query, how); });
    }
}
}
