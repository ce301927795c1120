// crampon: collision and ray queries that never allocate and give the same bits on every target.
//
// Every function returns a status or a size, keeps no state of its own, and never aborts. Calls that only read
// a mesh, a tree or a scene may run on several threads at once. A name that ends in 2 or 3 is for that many
// dimensions, and a `float *` to one point has that many floats. A batch returns CRAMPON_OK, and then has the
// single query's status and bits in each answer. A search with a visitor returns CRAMPON_OK, whatever it finds.
//
// Null and misaligned pointers are refused. The caller sees to the rest: a pointer is good for as many elements
// as its count says; outputs overlap nothing else in the call; what a shape, a mesh or a scene points to stays
// alive and unchanged; opaque fields are zeros or were set by this library; a callback returns, without
// throwing, and does not change what is being searched.

#ifndef CRAMPON_H
#define CRAMPON_H

// Written by capi/header from the Rust source.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The answer no.
#define CRAMPON_MISS CRAMPON_OK

// Goes before the declaration of an array that is to serve as raw memory.
#ifdef _MSC_VER
#define CRAMPON_ALIGNED __declspec(align(64))
#else
#define CRAMPON_ALIGNED __attribute__((aligned(64)))
#endif

// Sizes of raw memory as constants, for static arrays.
#define CRAMPON_SCRATCH_BYTES(lanes) (((size_t)(lanes) * 86 + 1) * 64)
#define CRAMPON_HULL_BYTES(points) (((size_t)(points) * 15 / 4 + 3) * 64)
#define CRAMPON_MESH_BYTES(triangles) (((size_t)(triangles) * 75 / 64 + 32) * 64)
#define CRAMPON_TREE_BYTES(count) (((size_t)(count) + 32) * 64)
#define CRAMPON_SCENE_BYTES(capacity) (((size_t)(capacity) * 5 + 64) * 64)

// The material of a height field's cell that is not there.
#define CRAMPON_HOLE 255

// The caller's raw memory starts at a multiple of this.
#define CRAMPON_ALIGNMENT 64

// The ray is not finite.
#define CRAMPON_BAD_RAY 2

// An answer, or why there is none. Every error is negative, so test for `== CRAMPON_HIT`.
enum CramponStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The answer is yes: the shapes overlap, or there is a contact, an impact or a hit.
    CRAMPON_HIT = 1,
    // The call is done. To a question it means no, and `CRAMPON_MISS` is the same value.
    CRAMPON_OK = 0,
    // A pointer that is needed is null.
    CRAMPON_NULL_POINTER = -1,
    // A pointer does not suit its type, or memory is not at a multiple of `CRAMPON_ALIGNMENT`.
    CRAMPON_MISALIGNED = -2,
    // A shape or a patch has an unknown kind, no points, or a size that is negative or not finite.
    CRAMPON_BAD_SHAPE = -3,
    // A pose, motion, ray or limit is not finite, or a rotation is all zeros.
    CRAMPON_BAD_PLACEMENT = -4,
    // The cap on steps was reached before a yes or a no.
    CRAMPON_UNDECIDED = -5,
    // Two counts that go together differ.
    CRAMPON_LENGTH_MISMATCH = -6,
    // The memory is too short, or the scene is full.
    CRAMPON_NO_ROOM = -7,
    // An index or a handle names nothing.
    CRAMPON_BAD_INDEX = -8,
    // A point or a box holds a NaN or an infinity.
    CRAMPON_NOT_FINITE = -9,
    // A count is past a limit.
    CRAMPON_TOO_LARGE = -10,
    // Stored bytes are damaged, or of an unknown layout.
    CRAMPON_BAD_BYTES = -11,
    // The mesh is read in place from bytes, and cannot be changed.
    CRAMPON_READ_ONLY = -12,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum CramponStatus CramponStatus;
#else
typedef int32_t CramponStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The side through which a ray enters a block.
enum CramponFace
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The side with the least x.
    CRAMPON_FACE_LOW_X,
    // The side with the greatest x.
    CRAMPON_FACE_HIGH_X,
    // The bottom.
    CRAMPON_FACE_LOW_Y,
    // The top.
    CRAMPON_FACE_HIGH_Y,
    // The side with the least z.
    CRAMPON_FACE_LOW_Z,
    // The side with the greatest z.
    CRAMPON_FACE_HIGH_Z,
    // None: the ray starts inside the block.
    CRAMPON_FACE_INSIDE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum CramponFace CramponFace;
#else
typedef uint8_t CramponFace;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a shape is, and which member of its `as` holds its data.
enum CramponKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The origin; no data.
    CRAMPON_POINT,
    // `radius`. In two dimensions, a circle.
    CRAMPON_SPHERE,
    // `upright`; the half height leaves out the caps.
    CRAMPON_CAPSULE,
    // `half_extents`. In two dimensions, a rectangle.
    CRAMPON_BOX,
    // `upright`.
    CRAMPON_CYLINDER,
    // `upright`, with the apex up.
    CRAMPON_CONE,
    // `half_extents`.
    CRAMPON_ELLIPSOID,
    // The first two of `vertices`.
    CRAMPON_SEGMENT,
    // `vertices`.
    CRAMPON_TRIANGLE,
    // Set by `crampon_hull3`, `crampon_prepare_hull3`, `crampon_hull_from_bytes3` or their twins. In two dimensions, a polygon.
    CRAMPON_HULL,
    // `custom`.
    CRAMPON_CUSTOM,
    // `scaled`.
    CRAMPON_SCALED,
    // `sum`.
    CRAMPON_SUM,
    // `composite`. It is not convex, and is only for an item of a scene.
    CRAMPON_COMPOSITE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum CramponKind CramponKind;
#else
typedef uint32_t CramponKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which points `p0 + s*u + t*v` belong to a patch, and what its nine floats are.
enum CramponPatchKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // All of them. The floats are p0, u and v.
    CRAMPON_PATCH_PLANE,
    // Those with `s` and `t` from 0 to 1. The floats are p0, u and v.
    CRAMPON_PATCH_PARALLELOGRAM,
    // Those of the triangle whose corners the floats are, with p0 the first.
    CRAMPON_PATCH_TRIANGLE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum CramponPatchKind CramponPatchKind;
#else
typedef uint32_t CramponPatchKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Takes the pieces of a composite of the caller's own.
typedef struct CramponPieceSink CramponPieceSink;

// Posed shapes and meshes, in the caller's memory, which must not move. Every change is seen by the next query.
typedef struct CramponScene CramponScene;

// Working memory for batches of contacts or manifolds, in the caller's memory. Each thread needs its own.
typedef struct CramponScratch CramponScratch;

// Patches of one kind, packed to be searched without a tree. It lives in the caller's memory.
typedef struct CramponSet CramponSet;

// A source of convex pieces, whose seams are not felt. It points into the caller's memory; all zeros has no pieces.
typedef struct CramponComposite {
    uint64_t opaque[20];
} CramponComposite;

// Triangles in a tree. It points into the caller's memory; all zeros is a mesh without triangles.
typedef struct CramponMesh {
    uint64_t opaque[12];
} CramponMesh;

// Heights over a regular grid, which are read in place. Each cell is cut from its first sample to the opposite one, into
// the pieces `2 * cell` and `2 * cell + 1`.
typedef struct CramponHeightFieldSource {
    // Null, or the samples, row by row. They may change between any two queries.
    const uint16_t *whole_heights;
    // The samples if those are null. Change them with `crampon_height_field_set`. One that is not finite leaves a hole.
    float *heights;
    // Null, or a material for each cell, row by row, which may be `CRAMPON_HOLE`. They may change between any two queries.
    const uint8_t *materials;
    // How many samples a row has, along X.
    size_t columns;
    // How many rows there are, along Z.
    size_t rows;
    // A cell's side along X, the height of a sample of one, and a cell's side along Z.
    float scale[3];
    // Whether the triangles are felt from below too.
    bool is_two_sided;
} CramponHeightFieldSource;

// A rotation about the origin followed by a move.
typedef struct CramponPose3 {
    // Where the shape's own origin goes.
    float position[3];
    // The quaternion x, y, z, w, of any length from 1e-6 to 1e6; `{0, 0, 0, 1}` does not turn.
    // In two dimensions x and y play no part.
    float rotation[4];
} CramponPose3;

// The size of a round shape that stands along Y.
typedef struct CramponUpright {
    // The radius.
    float radius;
    // Half the height.
    float half_height;
} CramponUpright;

// Where a hull's points are, and what was found out about them.
typedef struct CramponHull3 {
    size_t opaque[2];
    float opaque_extent[3][3];
    uint32_t opaque_stamp;
} CramponHull3;

// Writes the shape's farthest point along a direction, which is not a unit vector. Both are in the
// shape's own frame, and have a float for each dimension.
typedef void (*CramponSupportFunction)(const void *context, const float *direction, float *point);

// A shape of the caller's own. Its manifolds have one point.
typedef struct CramponCustom {
    // Its support function.
    CramponSupportFunction support;
    // Handed to that function.
    const void *context;
} CramponCustom;

// A shape stretched along its own axes, rounding included.
typedef struct CramponScaled3 {
    // The shape, which is not itself scaled or a sum.
    const struct CramponShape3 *shape;
    // The factor for each axis; a negative one mirrors.
    float scale[3];
} CramponScaled3;

// The data of one kind of shape.
typedef union CramponShapeData3 {
    // Of a sphere.
    float radius;
    // Of a capsule, a cylinder or a cone.
    struct CramponUpright upright;
    // Of a box or an ellipsoid.
    float half_extents[3];
    // Of a triangle or a segment.
    float vertices[3][3];
    // Of a hull.
    struct CramponHull3 hull;
    // Of the caller's own shape.
    struct CramponCustom custom;
    // Of a stretched shape.
    struct CramponScaled3 scaled;
    // Two shapes, of which the first is swept over every point of the second. Neither is scaled or a sum.
    const struct CramponShape3 *sum[2];
    // It stays where it is while it is in the scene; many items may share it.
    const struct CramponComposite *composite;
} CramponShapeData3;

// A convex shape in its own frame, such as `{.kind = CRAMPON_SPHERE, .as.radius = 0.5f}`.
typedef struct CramponShape3 {
    // A `CramponKind`.
    uint32_t kind;
    // The data of that kind.
    union CramponShapeData3 as;
    // The radius of a ball that the shape is swept by, which grows it and rounds its edges.
    float rounding;
} CramponShape3;

// A shape and where it stands.
typedef struct CramponPosed3 {
    // Takes the shape's own frame to the world.
    struct CramponPose3 pose;
    // The shape.
    struct CramponShape3 shape;
} CramponPosed3;

// How a solid's mass is spread.
typedef struct CramponMassProperties3 {
    // In two dimensions, the area.
    float volume;
    // The volume times the density.
    float mass;
    // The centre of mass.
    float center[3];
    // The inertia tensor about the centre of mass. In two dimensions the moment of inertia is `inertia[2][2]`.
    float inertia[3][3];
} CramponMassProperties3;

// An axis-aligned box, borders included.
typedef struct CramponAabb3 {
    // The least corner.
    float min[3];
    // The greatest corner.
    float max[3];
} CramponAabb3;

// Calls `crampon_give_piece` for each piece that reaches into a box, until that returns false. Others may be given
// too. The same box gives the same pieces in the same order.
typedef void (*CramponPieceFunction)(const void *context, const struct CramponAabb3 *near, struct CramponPieceSink *sink);

// The points `origin + d * direction` for `d` from `min` to `max`, both included.
typedef struct CramponRay3 {
    // The point at `d = 0`.
    float origin[3];
    // The least `d`, which may be `-INFINITY`.
    float min;
    // The step from `d = 0` to `d = 1`, of any length.
    float direction[3];
    // The greatest `d`; `INFINITY` for a ray without end.
    float max;
} CramponRay3;

// Where a ray meets a composite.
typedef struct CramponPieceHit {
    // `CRAMPON_HIT` where it does.
    CramponStatus status;
    // How far along the ray.
    float d;
    // A unit normal in the world's frame.
    float normal[3];
    // The piece's number.
    uint32_t piece;
    // On a triangle, the weight of its second corner.
    float s;
    // On a triangle, the weight of its third corner.
    float t;
    // Whether the ray starts on or inside a solid.
    bool at_start;
} CramponPieceHit;

// Whether a hit counts.
typedef bool (*CramponPieceHitFilter)(void *context, const struct CramponPieceHit *hit);

// Is shown an item. Returning false stops the search.
typedef bool (*CramponItemVisitor)(void *context, uint32_t item);

// One point of a manifold.
typedef struct CramponManifoldPoint3 {
    // Stays the same from frame to frame while the same corners, edges or faces make the point.
    uint64_t id;
    // The gap along the normal here; negative where the shapes overlap.
    float distance;
    // The point on a.
    float point_a[3];
    // The point on b.
    float point_b[3];
} CramponManifoldPoint3;

// One to four well-spread contact points that share a normal, the deepest among them.
typedef struct CramponManifold3 {
    // `CRAMPON_HIT` where there are points.
    CramponStatus status;
    // How many points there are.
    uint32_t count;
    // A unit vector from a to b.
    float normal[3];
    // As in a contact.
    bool converged;
    // The points.
    struct CramponManifoldPoint3 points[4];
} CramponManifold3;

// Is shown a manifold, with the mesh as a.
typedef void (*CramponManifoldVisitor)(void *context, const struct CramponManifold3 *manifold);

// What one pair's last manifold leaves for its next. Start it as zeros; a stale one only costs time.
//
// The points are kept, and only their distances renewed, while the smaller shape has drifted by at most half of
// `max_distance` and 2% of its size. They are then within that drift of the shapes, and the deepest within twice that
// of the true distance.
typedef struct CramponPairCache3 {
    // For each point of the last manifold, one more than its place in the one before, or zero if it is new.
    uint8_t previous[4];
    uint8_t opaque_flags[4];
    uint64_t opaque_shapes;
    float opaque_values[11];
    float opaque_vectors[7][3];
    uint64_t opaque_ids[4];
} CramponPairCache3;

// Is shown a manifold, and for each of its points four times the place of its manifold in the last call, plus its own
// place there, or -1 if it is new.
typedef void (*CramponCachedManifoldVisitor)(void *context,
                                             const struct CramponManifold3 *manifold,
                                             const int32_t *previous);

// Is shown a manifold of one of a batch's shapes, or one without points whose status is that shape's error.
typedef void (*CramponShapeManifoldVisitor)(void *context, size_t shape, const struct CramponManifold3 *manifold);

// A steady move, and a steady turn about the shape's position, from time 0 to time 1.
typedef struct CramponMotion3 {
    // The whole move.
    float translation[3];
    // The whole turn, as an axis of the world times radians. In two dimensions only z counts.
    float turn[3];
} CramponMotion3;

// The first touch of a sweep.
typedef struct CramponImpact3 {
    // `CRAMPON_HIT` where the shapes touch.
    CramponStatus status;
    // The share of the motion, from 0 to 1, after which they do.
    float time;
    // Zero, or the signed distance of shapes that touch `at_start`.
    float distance;
    // A unit vector from a to b, at that time.
    float normal[3];
    // The point on a.
    float point_a[3];
    // The point on b.
    float point_b[3];
    // False where a cap stopped the sweep early: the shapes are apart until `time`, and may stay so.
    bool converged;
    // Whether the shapes touched or overlapped before they moved.
    bool at_start;
} CramponImpact3;

// The first touch of a moving shape on a mesh.
typedef struct CramponMeshImpact {
    // The status, the time and the contact, with the mesh as a.
    struct CramponImpact3 impact;
    // The triangle's position in the source.
    uint32_t triangle;
} CramponMeshImpact;

// Whether an impact counts.
typedef bool (*CramponMeshImpactFilter)(void *context, const struct CramponMeshImpact *impact);

// The first touch of a moving composite on another.
typedef struct CramponCompositeImpact {
    // The status, the time and the contact, with the one that moves as b.
    struct CramponImpact3 impact;
    // The numbers of a's piece and of b's.
    uint32_t pieces[2];
} CramponCompositeImpact;

// Whether an impact counts.
typedef bool (*CramponCompositeImpactFilter)(void *context, const struct CramponCompositeImpact *impact);

// MPR's account of an overlap. Moving b by `depth` along `normal` separates the shapes, but a much shorter move may exist.
typedef struct CramponEstimate3 {
    // `CRAMPON_HIT` where the shapes overlap.
    CramponStatus status;
    // Never less than the true depth.
    float depth;
    // A unit vector from a to b.
    float normal[3];
    // A point of a, at or near its deepest.
    float point_a[3];
    // A point of b, at or near its deepest.
    float point_b[3];
} CramponEstimate3;

// What one pair's last contact leaves for its next. Start it as zeros; a stale one only costs time.
typedef struct CramponWarmStart3 {
    float opaque[3];
} CramponWarmStart3;

// How two shapes stand to each other, in the world's frame.
typedef struct CramponContact3 {
    // `CRAMPON_HIT` where the shapes are within the distance asked for.
    CramponStatus status;
    // The gap; where negative, minus the shortest move that separates the shapes.
    float distance;
    // A unit vector from a to b, also at distance zero.
    float normal[3];
    // The nearest or deepest point of a.
    float point_a[3];
    // `point_a + distance * normal`.
    float point_b[3];
    // False where a cap cut the proof short: the move still separates, but may not be the shortest.
    bool converged;
} CramponContact3;

// Everything on or behind a plane.
typedef struct CramponHalfSpace3 {
    // A point of the plane.
    float point[3];
    // Points out of the solid side; any length but zero.
    float normal[3];
} CramponHalfSpace3;

// Where a ray meets a convex shape.
typedef struct CramponShapeHit3 {
    // `CRAMPON_HIT` where it does.
    CramponStatus status;
    // The least `d` of the ray's range that is in the shape.
    float d;
    // The outward unit normal there; against the ray if it starts inside.
    float normal[3];
    // Whether the ray's range starts on or inside the shape.
    bool at_start;
} CramponShapeHit3;

// The pairs of a batch. Without `indices`, pair `i` is `a[i]` and `b[i]`, and a side that has only
// one shape has it in every pair.
typedef struct CramponPairs3 {
    // The first shapes.
    const struct CramponPosed3 *a;
    // How many of them there are.
    size_t a_count;
    // The second shapes, which may be the same array.
    const struct CramponPosed3 *b;
    // How many of them there are.
    size_t b_count;
    // Null, or two numbers for each pair: its place in `a`, and its place in `b`.
    const uint32_t *indices;
    // How many pairs there are, and so how many answers.
    size_t count;
} CramponPairs3;

// The distance between two shapes.
typedef struct CramponDistance {
    // `CRAMPON_OK` or an error.
    CramponStatus status;
    // Zero where the shapes overlap.
    float distance;
} CramponDistance;

// A rotation about the origin followed by a move.
typedef struct CramponPose2 {
    // Where the shape's own origin goes.
    float position[2];
    // The quaternion x, y, z, w, of any length from 1e-6 to 1e6; `{0, 0, 0, 1}` does not turn.
    // In two dimensions x and y play no part.
    float rotation[4];
} CramponPose2;

// Where a hull's points are, and what was found out about them.
typedef struct CramponHull2 {
    size_t opaque[2];
    float opaque_extent[3][2];
    uint32_t opaque_stamp;
} CramponHull2;

// A shape stretched along its own axes, rounding included.
typedef struct CramponScaled2 {
    // The shape, which is not itself scaled or a sum.
    const struct CramponShape2 *shape;
    // The factor for each axis; a negative one mirrors.
    float scale[2];
} CramponScaled2;

// The data of one kind of shape.
typedef union CramponShapeData2 {
    // Of a sphere.
    float radius;
    // Of a capsule, a cylinder or a cone.
    struct CramponUpright upright;
    // Of a box or an ellipsoid.
    float half_extents[2];
    // Of a triangle or a segment.
    float vertices[3][2];
    // Of a hull.
    struct CramponHull2 hull;
    // Of the caller's own shape.
    struct CramponCustom custom;
    // Of a stretched shape.
    struct CramponScaled2 scaled;
    // Two shapes, of which the first is swept over every point of the second. Neither is scaled or a sum.
    const struct CramponShape2 *sum[2];
    // It stays where it is while it is in the scene; many items may share it.
    const struct CramponComposite *composite;
} CramponShapeData2;

// A convex shape in its own frame, such as `{.kind = CRAMPON_SPHERE, .as.radius = 0.5f}`.
typedef struct CramponShape2 {
    // A `CramponKind`.
    uint32_t kind;
    // The data of that kind.
    union CramponShapeData2 as;
    // The radius of a ball that the shape is swept by, which grows it and rounds its edges.
    float rounding;
} CramponShape2;

// A shape and where it stands.
typedef struct CramponPosed2 {
    // Takes the shape's own frame to the world.
    struct CramponPose2 pose;
    // The shape.
    struct CramponShape2 shape;
} CramponPosed2;

// MPR's account of an overlap. Moving b by `depth` along `normal` separates the shapes, but a much shorter move may exist.
typedef struct CramponEstimate2 {
    // `CRAMPON_HIT` where the shapes overlap.
    CramponStatus status;
    // Never less than the true depth.
    float depth;
    // A unit vector from a to b.
    float normal[2];
    // A point of a, at or near its deepest.
    float point_a[2];
    // A point of b, at or near its deepest.
    float point_b[2];
} CramponEstimate2;

// What one pair's last contact leaves for its next. Start it as zeros; a stale one only costs time.
typedef struct CramponWarmStart2 {
    float opaque[2];
} CramponWarmStart2;

// How two shapes stand to each other, in the world's frame.
typedef struct CramponContact2 {
    // `CRAMPON_HIT` where the shapes are within the distance asked for.
    CramponStatus status;
    // The gap; where negative, minus the shortest move that separates the shapes.
    float distance;
    // A unit vector from a to b, also at distance zero.
    float normal[2];
    // The nearest or deepest point of a.
    float point_a[2];
    // `point_a + distance * normal`.
    float point_b[2];
    // False where a cap cut the proof short: the move still separates, but may not be the shortest.
    bool converged;
} CramponContact2;

// A steady move, and a steady turn about the shape's position, from time 0 to time 1.
typedef struct CramponMotion2 {
    // The whole move.
    float translation[2];
    // The whole turn, as an axis of the world times radians. In two dimensions only z counts.
    float turn[3];
} CramponMotion2;

// The first touch of a sweep.
typedef struct CramponImpact2 {
    // `CRAMPON_HIT` where the shapes touch.
    CramponStatus status;
    // The share of the motion, from 0 to 1, after which they do.
    float time;
    // Zero, or the signed distance of shapes that touch `at_start`.
    float distance;
    // A unit vector from a to b, at that time.
    float normal[2];
    // The point on a.
    float point_a[2];
    // The point on b.
    float point_b[2];
    // False where a cap stopped the sweep early: the shapes are apart until `time`, and may stay so.
    bool converged;
    // Whether the shapes touched or overlapped before they moved.
    bool at_start;
} CramponImpact2;

// Everything on or behind a plane.
typedef struct CramponHalfSpace2 {
    // A point of the plane.
    float point[2];
    // Points out of the solid side; any length but zero.
    float normal[2];
} CramponHalfSpace2;

// An axis-aligned box, borders included.
typedef struct CramponAabb2 {
    // The least corner.
    float min[2];
    // The greatest corner.
    float max[2];
} CramponAabb2;

// The points `origin + d * direction` for `d` from `min` to `max`, both included.
typedef struct CramponRay2 {
    // The point at `d = 0`.
    float origin[2];
    // The least `d`, which may be `-INFINITY`.
    float min;
    // The step from `d = 0` to `d = 1`, of any length.
    float direction[2];
    // The greatest `d`; `INFINITY` for a ray without end.
    float max;
} CramponRay2;

// Where a ray meets a convex shape.
typedef struct CramponShapeHit2 {
    // `CRAMPON_HIT` where it does.
    CramponStatus status;
    // The least `d` of the ray's range that is in the shape.
    float d;
    // The outward unit normal there; against the ray if it starts inside.
    float normal[2];
    // Whether the ray's range starts on or inside the shape.
    bool at_start;
} CramponShapeHit2;

// The pairs of a batch. Without `indices`, pair `i` is `a[i]` and `b[i]`, and a side that has only
// one shape has it in every pair.
typedef struct CramponPairs2 {
    // The first shapes.
    const struct CramponPosed2 *a;
    // How many of them there are.
    size_t a_count;
    // The second shapes, which may be the same array.
    const struct CramponPosed2 *b;
    // How many of them there are.
    size_t b_count;
    // Null, or two numbers for each pair: its place in `a`, and its place in `b`.
    const uint32_t *indices;
    // How many pairs there are, and so how many answers.
    size_t count;
} CramponPairs2;

// Whether the block with this least corner, three integers, stops the ray.
typedef bool (*CramponBlockTest)(void *context, const int32_t *block);

// Where a ray meets a patch: `origin + d*direction = p0 + s*u + t*v`.
typedef struct CramponHit {
    // How far along the ray. `INFINITY` for a miss, and NaN where the ray or the patch is not valid.
    float d;
    // How far along the patch's first side.
    float s;
    // How far along its second side.
    float t;
} CramponHit;

// Where a ray enters a block.
typedef struct CramponBlockHit {
    // Seen from outside with y up, `s` runs right and `t` down the face. On the top and the bottom, `s` runs along x.
    struct CramponHit hit;
    // The block, by its least corner.
    int32_t block[3];
    // The side that is entered.
    CramponFace face;
} CramponBlockHit;

// Is shown a block. Returning false stops the walk.
typedef bool (*CramponBlockVisitor)(void *context, const struct CramponBlockHit *hit);

// The corners, faces and edges of a prepared hull. Ask once with null arrays for the counts, and again with the arrays.
typedef struct CramponHullParts {
    // Is set to the points that are corners, in the hull's own memory.
    const float *corners;
    // Is set to how many there are.
    size_t corner_count;
    // Is set to how many faces there are; in two dimensions, sides.
    size_t face_count;
    // Is set to how many corners the faces have together.
    size_t index_count;
    // Is set to how many edges there are; in two dimensions, none.
    size_t edge_count;
    // Null, or room for each face's outward unit normal.
    float *normals;
    // Null, or room for each face's number of corners.
    uint32_t *face_sizes;
    // Null, or room for the indices of each face's corners in turn, anticlockwise from outside.
    uint32_t *indices;
    // Null, or room for four numbers for each edge: its corners, and the faces on its left and on its right.
    uint32_t *edges;
} CramponHullParts;

// One point of a manifold.
typedef struct CramponManifoldPoint2 {
    // Stays the same from frame to frame while the same corners, edges or faces make the point.
    uint64_t id;
    // The gap along the normal here; negative where the shapes overlap.
    float distance;
    // The point on a.
    float point_a[2];
    // The point on b.
    float point_b[2];
} CramponManifoldPoint2;

// One to four well-spread contact points that share a normal, the deepest among them.
typedef struct CramponManifold2 {
    // `CRAMPON_HIT` where there are points.
    CramponStatus status;
    // How many points there are.
    uint32_t count;
    // A unit vector from a to b.
    float normal[2];
    // As in a contact.
    bool converged;
    // The points.
    struct CramponManifoldPoint2 points[4];
} CramponManifold2;

// What one pair's last manifold leaves for its next. Start it as zeros; a stale one only costs time.
//
// The points are kept, and only their distances renewed, while the smaller shape has drifted by at most half of
// `max_distance` and 2% of its size. They are then within that drift of the shapes, and the deepest within twice that
// of the true distance.
typedef struct CramponPairCache2 {
    // For each point of the last manifold, one more than its place in the one before, or zero if it is new.
    uint8_t previous[4];
    uint8_t opaque_flags[4];
    uint64_t opaque_shapes;
    float opaque_values[11];
    float opaque_vectors[7][2];
    uint64_t opaque_ids[4];
} CramponPairCache2;

// How a solid's mass is spread.
typedef struct CramponMassProperties2 {
    // In two dimensions, the area.
    float volume;
    // The volume times the density.
    float mass;
    // The centre of mass.
    float center[2];
    // The inertia tensor about the centre of mass. In two dimensions the moment of inertia is `inertia[2][2]`.
    float inertia[3][3];
} CramponMassProperties2;

// The triangles to make a mesh of.
typedef struct CramponMeshSource {
    // Three floats for each vertex.
    const float *vertices;
    // How many vertices there are.
    size_t vertex_count;
    // Three vertex numbers for each triangle, or null if each has its own three vertices in turn.
    const uint32_t *indices;
    // How many triangles there are.
    size_t triangle_count;
} CramponMeshSource;

// Where a ray meets a mesh.
typedef struct CramponMeshHit {
    // How far along the ray. `INFINITY` for a miss, and NaN in a batch for a ray that is not valid.
    float d;
    // The weight of the triangle's second corner.
    float s;
    // The weight of its third corner.
    float t;
    // The triangle's position in the source.
    uint32_t triangle;
    // The unit normal of the side from which the corners run anticlockwise, whichever side was hit.
    float normal[3];
} CramponMeshHit;

// Whether a hit counts. `ray` is its place in a batch, or 0. Hits come in no fixed order, and some more than once.
typedef bool (*CramponMeshHitFilter)(void *context, size_t ray, const struct CramponMeshHit *hit);

// A batch's answer to whether a ray meets anything: `CRAMPON_MISS`, `CRAMPON_HIT` or `CRAMPON_BAD_RAY`.
typedef uint8_t CramponAnyHit;

// Is shown an item near a ray. It may lower `*max`, the `d` past which nothing more is wanted.
// Returning false stops the search.
typedef bool (*CramponAlongVisitor)(void *context, uint32_t item, float *max);

// Where a ray meets a set of patches.
typedef struct CramponSetHit {
    // The point.
    struct CramponHit hit;
    // The patch's position in the set.
    uint32_t patch;
} CramponSetHit;

// What a scene holds under one handle.
typedef struct CramponItem {
    // Where it stands, and its shape or its composite unless it is a mesh.
    struct CramponPosed3 posed;
    // Null, or a mesh. Its memory stays unchanged while it is in the scene; many items may share it.
    const struct CramponMesh *mesh;
    // A bit for each layer that it is on. A query finds it if the query's mask has one of them.
    uint32_t layers;
    // The layers that it makes pairs with. Each item of a pair must accept the other.
    uint32_t mask;
} CramponItem;

// Names an item of a scene. One whose item was removed is refused, and so is one of all zeros.
typedef struct CramponHandle {
    // The item's slot, for the caller's own arrays. Slots are used from 0 up, and freed ones first.
    uint32_t index;
    // Tells the slot's items apart.
    uint32_t generation;
} CramponHandle;

// Where a ray meets a scene.
typedef struct CramponSceneHit {
    // `CRAMPON_HIT` where it does.
    CramponStatus status;
    // The item.
    struct CramponHandle handle;
    // How far along the ray.
    float d;
    // A unit normal in the world's frame.
    float normal[3];
    // On a mesh, the triangle; on a composite, the piece; on a shape, `UINT32_MAX`.
    uint32_t triangle;
    // On a mesh, the weight of the triangle's second corner.
    float s;
    // On a mesh, the weight of its third corner.
    float t;
    // Whether the ray starts on or inside a shape.
    bool at_start;
} CramponSceneHit;

// Whether a hit counts. `ray` is its place in a batch, or 0.
typedef bool (*CramponSceneHitFilter)(void *context, size_t ray, const struct CramponSceneHit *hit);

// Is shown an item. Returning false stops the search.
typedef bool (*CramponHandleVisitor)(void *context, struct CramponHandle item);

// Is shown a manifold, with the item as a.
typedef void (*CramponItemManifoldVisitor)(void *context,
                                           struct CramponHandle item,
                                           const struct CramponManifold3 *manifold);

// The first touch of a moving shape on a scene.
typedef struct CramponSceneImpact {
    // The status, the time and the contact, with the item as a.
    struct CramponImpact3 impact;
    // The item.
    struct CramponHandle handle;
    // On a mesh, the triangle; on a composite, the piece; on a shape, `UINT32_MAX`.
    uint32_t triangle;
} CramponSceneImpact;

// Whether an impact counts.
typedef bool (*CramponSceneImpactFilter)(void *context, const struct CramponSceneImpact *impact);

// Is shown a pair of items.
typedef void (*CramponPairVisitor)(void *context, struct CramponHandle a, struct CramponHandle b);

// Is shown a manifold of a pair of items. A pair with a mesh or a composite may have several.
typedef void (*CramponPairManifoldVisitor)(void *context,
                                           struct CramponHandle a,
                                           struct CramponHandle b,
                                           const struct CramponManifold3 *manifold);

// A tree over numbered boxes. It points into the caller's memory; all zeros is a tree without items.
typedef struct CramponTree {
    uint64_t opaque[12];
} CramponTree;

// Is shown a pair, the lower item first. Returning false stops the search.
typedef bool (*CramponItemPairVisitor)(void *context, uint32_t a, uint32_t b);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes one use of a mesh. `scale` is null or a factor for each axis, of which a negative one mirrors. `materials` is
// null or has one for each triangle. With `is_one_sided`, a triangle pushes only towards the side from which its
// corners run anticlockwise.
CramponStatus crampon_mesh_instance_init(struct CramponComposite *composite,
                                         const struct CramponMesh *mesh,
                                         const float *scale,
                                         const uint8_t *materials,
                                         bool is_one_sided);

// Makes a height field.
CramponStatus crampon_height_field_init(struct CramponComposite *composite,
                                        const struct CramponHeightFieldSource *source);

// Writes one sample of a field of floats. A scene that holds the field sees heights past its old ones after
// `crampon_scene_replace`.
CramponStatus crampon_height_field_set(struct CramponComposite *composite, size_t column, size_t row, float height);

// The memory that is enough for a compound of so many parts. `CRAMPON_TREE_BYTES` is a constant that is no less.
size_t crampon_compound_bytes(size_t parts);

// Makes a compound of up to 65,536 parts, which are read in place. A part's position in the array is its piece's number.
CramponStatus crampon_compound_init(struct CramponComposite *composite,
                                    void *start,
                                    size_t bytes,
                                    const struct CramponPosed3 *parts,
                                    size_t count);

// The mass properties of a compound in its own frame, at one density. Where parts overlap, both count.
CramponStatus crampon_compound_mass_properties(const struct CramponComposite *composite,
                                               float density,
                                               struct CramponMassProperties3 *answer);

// Makes a composite of the caller's own, such as a grid of blocks. `bounds` holds every piece.
CramponStatus crampon_custom_composite_init(struct CramponComposite *composite,
                                            const struct CramponAabb3 *bounds,
                                            CramponPieceFunction pieces,
                                            const void *context);

// Hands on one piece, with its lasting number under 2^28, and returns whether more are wanted. The pose is copied, and
// so is a triangle without rounding; any other shape must stay as it is until the query returns.
bool crampon_give_piece(struct CramponPieceSink *sink,
                        uint32_t number,
                        const struct CramponPose3 *pose,
                        const struct CramponShape3 *shape);

// A box that holds a composite at a pose. Here and below, a null pose is the origin's, and `filter` may be null.
CramponStatus crampon_composite_bounds(const struct CramponComposite *composite,
                                       const struct CramponPose3 *pose,
                                       struct CramponAabb3 *bounds);

// The hit with the least `d`; of several, the one on the lowest piece.
CramponStatus crampon_composite_closest_hit(const struct CramponComposite *composite,
                                            const struct CramponPose3 *pose,
                                            const struct CramponRay3 *ray,
                                            CramponPieceHitFilter filter,
                                            void *context,
                                            struct CramponPieceHit *hit);

// Whether a ray meets any piece.
CramponStatus crampon_composite_any_hit(const struct CramponComposite *composite,
                                        const struct CramponPose3 *pose,
                                        const struct CramponRay3 *ray);

// Visits each piece that shares a point with a shape.
CramponStatus crampon_composite_overlapping(const struct CramponComposite *composite,
                                            const struct CramponPose3 *pose,
                                            const struct CramponPosed3 *shape,
                                            CramponItemVisitor visit,
                                            void *context);

// Visits the manifolds in which a shape is at most `max_distance` from a composite. `crampon_mesh_triangle_of` gives a
// point's piece.
CramponStatus crampon_composite_manifolds(const struct CramponComposite *composite,
                                          const struct CramponPose3 *pose,
                                          const struct CramponPosed3 *shape,
                                          float max_distance,
                                          CramponManifoldVisitor visit,
                                          void *context);

// The same from the last points, while the shape has hardly moved and the pieces near it are the same. Each manifold
// takes one of the body's caches, of which up to eight are used.
CramponStatus crampon_composite_manifolds_cached(const struct CramponComposite *composite,
                                                 const struct CramponPose3 *pose,
                                                 const struct CramponPosed3 *shape,
                                                 float max_distance,
                                                 struct CramponPairCache3 *caches,
                                                 size_t count,
                                                 CramponCachedManifoldVisitor visit,
                                                 void *context);

// The manifolds of each of many shapes.
CramponStatus crampon_composite_manifolds_batch(const struct CramponComposite *composite,
                                                const struct CramponPose3 *pose,
                                                const struct CramponPosed3 *shapes,
                                                size_t count,
                                                float max_distance,
                                                CramponShapeManifoldVisitor visit,
                                                void *context);

// When a moving shape first touches a composite. If it starts in touch, this is its deepest contact. The answer's
// `triangle` is the piece.
CramponStatus crampon_composite_sweep(const struct CramponComposite *composite,
                                      const struct CramponPose3 *pose,
                                      const struct CramponPosed3 *shape,
                                      const struct CramponMotion3 *shape_motion,
                                      CramponMeshImpactFilter filter,
                                      void *context,
                                      struct CramponMeshImpact *answer);

// The first touch of each of many shapes, with the motion at the same index.
CramponStatus crampon_composite_sweep_batch(const struct CramponComposite *composite,
                                            const struct CramponPose3 *pose,
                                            const struct CramponPosed3 *shapes,
                                            const struct CramponMotion3 *motions,
                                            size_t count,
                                            struct CramponMeshImpact *answers);

// Whether two composites share a point. If they do, `pieces` gets the number of one such piece of each.
CramponStatus crampon_composites_overlap(const struct CramponComposite *a,
                                         const struct CramponPose3 *a_pose,
                                         const struct CramponComposite *b,
                                         const struct CramponPose3 *b_pose,
                                         uint32_t *pieces);

// Visits the manifolds of each of b's pieces with a. Only a's seams are not felt, so of a level and a compound it is
// the level.
CramponStatus crampon_composites_manifolds(const struct CramponComposite *a,
                                           const struct CramponPose3 *a_pose,
                                           const struct CramponComposite *b,
                                           const struct CramponPose3 *b_pose,
                                           float max_distance,
                                           CramponManifoldVisitor visit,
                                           void *context);

// For a point of a manifold whose b is a composite, the low sixteen bits of the number of b's piece.
uint32_t crampon_second_piece_of(uint64_t id);

// When b first touches a, as it moves, and turns about its position.
CramponStatus crampon_composites_sweep(const struct CramponComposite *a,
                                       const struct CramponPose3 *a_pose,
                                       const struct CramponComposite *b,
                                       const struct CramponPose3 *b_pose,
                                       const struct CramponMotion3 *b_motion,
                                       CramponCompositeImpactFilter filter,
                                       void *context,
                                       struct CramponCompositeImpact *answer);

// Whether two shapes share a point. Touching counts.
CramponStatus crampon_overlap3(const struct CramponPosed3 *a, const struct CramponPosed3 *b);

// MPR's estimate of normal, depth and points. A contact has the true depth.
CramponStatus crampon_estimate_penetration3(const struct CramponPosed3 *a,
                                            const struct CramponPosed3 *b,
                                            struct CramponEstimate3 *answer);

// The distance between two shapes, or zero where they overlap.
CramponStatus crampon_distance3(const struct CramponPosed3 *a, const struct CramponPosed3 *b, float *distance);

// The contact of shapes that are at most `max_distance` apart, which may be `INFINITY`. `warm` may be null.
CramponStatus crampon_contact3(const struct CramponPosed3 *a,
                               const struct CramponPosed3 *b,
                               float max_distance,
                               struct CramponWarmStart3 *warm,
                               struct CramponContact3 *answer);

// The same with a polytope of 16 corners, for small stacks. More of its answers are not `converged`.
CramponStatus crampon_contact_small3(const struct CramponPosed3 *a,
                                     const struct CramponPosed3 *b,
                                     float max_distance,
                                     struct CramponWarmStart3 *warm,
                                     struct CramponContact3 *answer);

// When two moving shapes first touch. A null motion stands still.
CramponStatus crampon_sweep3(const struct CramponPosed3 *a,
                             const struct CramponMotion3 *a_motion,
                             const struct CramponPosed3 *b,
                             const struct CramponMotion3 *b_motion,
                             struct CramponImpact3 *answer);

// The contact of a half-space, as a, with a shape that is at most `max_distance` from it.
CramponStatus crampon_ground_contact3(const struct CramponHalfSpace3 *ground,
                                      const struct CramponPosed3 *shape,
                                      float max_distance,
                                      struct CramponContact3 *answer);

// When a moving shape first touches a half-space.
CramponStatus crampon_ground_sweep3(const struct CramponHalfSpace3 *ground,
                                    const struct CramponPosed3 *shape,
                                    const struct CramponMotion3 *shape_motion,
                                    struct CramponImpact3 *answer);

// A box in the world that holds a shape.
CramponStatus crampon_bounds3(const struct CramponPosed3 *shape, struct CramponAabb3 *bounds);

// Whether a point is inside a shape or on it.
CramponStatus crampon_contains3(const struct CramponPosed3 *shape, const float *point);

// The point of a shape nearest to `point`, which is itself if it is inside.
CramponStatus crampon_closest_point3(const struct CramponPosed3 *shape, const float *point, float *closest);

// The first point of a ray that is in a shape, which is solid.
CramponStatus crampon_cast3(const struct CramponPosed3 *shape,
                            const struct CramponRay3 *ray,
                            struct CramponShapeHit3 *answer);

// The overlap test for each pair.
CramponStatus crampon_overlap_batch3(const struct CramponPairs3 *pairs, CramponStatus *answers);

// MPR's estimate for each pair.
CramponStatus crampon_estimate_penetration_batch3(const struct CramponPairs3 *pairs, struct CramponEstimate3 *answers);

// The distance of each pair.
CramponStatus crampon_distance_batch3(const struct CramponPairs3 *pairs, struct CramponDistance *answers);

// The contact of each pair. `warm` is null or has one for each pair.
CramponStatus crampon_contact_batch3(const struct CramponPairs3 *pairs,
                                     float max_distance,
                                     struct CramponWarmStart3 *warm,
                                     struct CramponScratch *scratch,
                                     struct CramponContact3 *answers);

// The sweep of each pair. `motions` has two for each pair: a's, then b's.
CramponStatus crampon_sweep_batch3(const struct CramponPairs3 *pairs,
                                   const struct CramponMotion3 *motions,
                                   struct CramponImpact3 *answers);

// The contact of a half-space with each shape.
CramponStatus crampon_ground_contact_batch3(const struct CramponHalfSpace3 *ground,
                                            const struct CramponPosed3 *shapes,
                                            size_t count,
                                            float max_distance,
                                            struct CramponContact3 *answers);

// Each ray against one shape.
CramponStatus crampon_cast_batch3(const struct CramponPosed3 *shape,
                                  const struct CramponRay3 *rays,
                                  size_t count,
                                  struct CramponShapeHit3 *answers);

// Whether two shapes share a point. Touching counts.
CramponStatus crampon_overlap2(const struct CramponPosed2 *a, const struct CramponPosed2 *b);

// MPR's estimate of normal, depth and points. A contact has the true depth.
CramponStatus crampon_estimate_penetration2(const struct CramponPosed2 *a,
                                            const struct CramponPosed2 *b,
                                            struct CramponEstimate2 *answer);

// The distance between two shapes, or zero where they overlap.
CramponStatus crampon_distance2(const struct CramponPosed2 *a, const struct CramponPosed2 *b, float *distance);

// The contact of shapes that are at most `max_distance` apart, which may be `INFINITY`. `warm` may be null.
CramponStatus crampon_contact2(const struct CramponPosed2 *a,
                               const struct CramponPosed2 *b,
                               float max_distance,
                               struct CramponWarmStart2 *warm,
                               struct CramponContact2 *answer);

// The same with a polytope of 16 corners, for small stacks. More of its answers are not `converged`.
CramponStatus crampon_contact_small2(const struct CramponPosed2 *a,
                                     const struct CramponPosed2 *b,
                                     float max_distance,
                                     struct CramponWarmStart2 *warm,
                                     struct CramponContact2 *answer);

// When two moving shapes first touch. A null motion stands still.
CramponStatus crampon_sweep2(const struct CramponPosed2 *a,
                             const struct CramponMotion2 *a_motion,
                             const struct CramponPosed2 *b,
                             const struct CramponMotion2 *b_motion,
                             struct CramponImpact2 *answer);

// The contact of a half-space, as a, with a shape that is at most `max_distance` from it.
CramponStatus crampon_ground_contact2(const struct CramponHalfSpace2 *ground,
                                      const struct CramponPosed2 *shape,
                                      float max_distance,
                                      struct CramponContact2 *answer);

// When a moving shape first touches a half-space.
CramponStatus crampon_ground_sweep2(const struct CramponHalfSpace2 *ground,
                                    const struct CramponPosed2 *shape,
                                    const struct CramponMotion2 *shape_motion,
                                    struct CramponImpact2 *answer);

// A box in the world that holds a shape.
CramponStatus crampon_bounds2(const struct CramponPosed2 *shape, struct CramponAabb2 *bounds);

// Whether a point is inside a shape or on it.
CramponStatus crampon_contains2(const struct CramponPosed2 *shape, const float *point);

// The point of a shape nearest to `point`, which is itself if it is inside.
CramponStatus crampon_closest_point2(const struct CramponPosed2 *shape, const float *point, float *closest);

// The first point of a ray that is in a shape, which is solid.
CramponStatus crampon_cast2(const struct CramponPosed2 *shape,
                            const struct CramponRay2 *ray,
                            struct CramponShapeHit2 *answer);

// The overlap test for each pair.
CramponStatus crampon_overlap_batch2(const struct CramponPairs2 *pairs, CramponStatus *answers);

// MPR's estimate for each pair.
CramponStatus crampon_estimate_penetration_batch2(const struct CramponPairs2 *pairs, struct CramponEstimate2 *answers);

// The distance of each pair.
CramponStatus crampon_distance_batch2(const struct CramponPairs2 *pairs, struct CramponDistance *answers);

// The contact of each pair. `warm` is null or has one for each pair.
CramponStatus crampon_contact_batch2(const struct CramponPairs2 *pairs,
                                     float max_distance,
                                     struct CramponWarmStart2 *warm,
                                     struct CramponScratch *scratch,
                                     struct CramponContact2 *answers);

// The sweep of each pair. `motions` has two for each pair: a's, then b's.
CramponStatus crampon_sweep_batch2(const struct CramponPairs2 *pairs,
                                   const struct CramponMotion2 *motions,
                                   struct CramponImpact2 *answers);

// The contact of a half-space with each shape.
CramponStatus crampon_ground_contact_batch2(const struct CramponHalfSpace2 *ground,
                                            const struct CramponPosed2 *shapes,
                                            size_t count,
                                            float max_distance,
                                            struct CramponContact2 *answers);

// Each ray against one shape.
CramponStatus crampon_cast_batch2(const struct CramponPosed2 *shape,
                                  const struct CramponRay2 *rays,
                                  size_t count,
                                  struct CramponShapeHit2 *answers);

// The first solid block along a ray, whose origin is measured from the least corner of the block `base`.
// If the first `limit` blocks are not solid and the ray goes on, the answer is `CRAMPON_UNDECIDED`.
CramponStatus crampon_first_block(const struct CramponRay3 *ray,
                                  const int32_t *base,
                                  size_t limit,
                                  CramponBlockTest is_solid,
                                  void *context,
                                  struct CramponBlockHit *hit);

// Visits the blocks along such a ray, in order, and at most `limit` of them.
CramponStatus crampon_walk_blocks(const struct CramponRay3 *ray,
                                  const int32_t *base,
                                  size_t limit,
                                  CramponBlockVisitor visit,
                                  void *context);

// The memory that preparing the hull of so many points needs. `CRAMPON_HULL_BYTES` is a constant that is no less.
size_t crampon_hull_bytes(size_t points);

// Makes `shape` the hull of 1 to 2^24 points, in any arrangement. It keeps the pointer, not a copy.
CramponStatus crampon_hull3(struct CramponShape3 *shape, const float *points, size_t count);

// The same with faces and edges, built in the caller's memory, for faster manifolds and large hulls. It copies
// the corners, of which there may be 32,768, and keeps only the first `*used` bytes. Those may be stored.
CramponStatus crampon_prepare_hull3(struct CramponShape3 *shape,
                                    void *start,
                                    size_t bytes,
                                    const float *points,
                                    size_t count,
                                    size_t *used);

// Makes `shape` the prepared hull whose bytes were stored. It reads them where they lie, as in flash.
CramponStatus crampon_hull_from_bytes3(struct CramponShape3 *shape, const void *start, size_t bytes);

// Lists the parts of the prepared hull in these bytes.
CramponStatus crampon_hull_parts3(const void *start, size_t bytes, struct CramponHullParts *parts);

// Makes `shape` the hull of 1 to 2^24 points, in any arrangement. It keeps the pointer, not a copy.
CramponStatus crampon_hull2(struct CramponShape2 *shape, const float *points, size_t count);

// The same with faces and edges, built in the caller's memory, for faster manifolds and large hulls. It copies
// the corners, of which there may be 32,768, and keeps only the first `*used` bytes. Those may be stored.
CramponStatus crampon_prepare_hull2(struct CramponShape2 *shape,
                                    void *start,
                                    size_t bytes,
                                    const float *points,
                                    size_t count,
                                    size_t *used);

// Makes `shape` the prepared hull whose bytes were stored. It reads them where they lie, as in flash.
CramponStatus crampon_hull_from_bytes2(struct CramponShape2 *shape, const void *start, size_t bytes);

// Lists the parts of the prepared hull in these bytes.
CramponStatus crampon_hull_parts2(const void *start, size_t bytes, struct CramponHullParts *parts);

// Up to four points at which two shapes are at most `max_distance` apart. `warm` may be null.
CramponStatus crampon_manifold3(const struct CramponPosed3 *a,
                                const struct CramponPosed3 *b,
                                float max_distance,
                                struct CramponWarmStart3 *warm,
                                struct CramponManifold3 *answer);

// The same from the last points if the pair has hardly moved, and else by a search from the last normal.
CramponStatus crampon_manifold_cached3(const struct CramponPosed3 *a,
                                       const struct CramponPosed3 *b,
                                       float max_distance,
                                       struct CramponPairCache3 *cache,
                                       struct CramponManifold3 *answer);

// Up to four points at which a shape is at most `max_distance` from a half-space.
CramponStatus crampon_ground_manifold3(const struct CramponHalfSpace3 *ground,
                                       const struct CramponPosed3 *shape,
                                       float max_distance,
                                       struct CramponManifold3 *answer);

// The manifold of each pair, with `warm` and `scratch` as for contacts.
CramponStatus crampon_manifold_batch3(const struct CramponPairs3 *pairs,
                                      float max_distance,
                                      struct CramponWarmStart3 *warm,
                                      struct CramponScratch *scratch,
                                      struct CramponManifold3 *answers);

// The manifold of each pair, with the cache at the same index.
CramponStatus crampon_manifold_cached_batch3(const struct CramponPairs3 *pairs,
                                             float max_distance,
                                             struct CramponPairCache3 *caches,
                                             struct CramponScratch *scratch,
                                             struct CramponManifold3 *answers);

// The manifold of a half-space with each shape.
CramponStatus crampon_ground_manifold_batch3(const struct CramponHalfSpace3 *ground,
                                             const struct CramponPosed3 *shapes,
                                             size_t count,
                                             float max_distance,
                                             struct CramponManifold3 *answers);

// Up to four points at which two shapes are at most `max_distance` apart. `warm` may be null.
CramponStatus crampon_manifold2(const struct CramponPosed2 *a,
                                const struct CramponPosed2 *b,
                                float max_distance,
                                struct CramponWarmStart2 *warm,
                                struct CramponManifold2 *answer);

// The same from the last points if the pair has hardly moved, and else by a search from the last normal.
CramponStatus crampon_manifold_cached2(const struct CramponPosed2 *a,
                                       const struct CramponPosed2 *b,
                                       float max_distance,
                                       struct CramponPairCache2 *cache,
                                       struct CramponManifold2 *answer);

// Up to four points at which a shape is at most `max_distance` from a half-space.
CramponStatus crampon_ground_manifold2(const struct CramponHalfSpace2 *ground,
                                       const struct CramponPosed2 *shape,
                                       float max_distance,
                                       struct CramponManifold2 *answer);

// The manifold of each pair, with `warm` and `scratch` as for contacts.
CramponStatus crampon_manifold_batch2(const struct CramponPairs2 *pairs,
                                      float max_distance,
                                      struct CramponWarmStart2 *warm,
                                      struct CramponScratch *scratch,
                                      struct CramponManifold2 *answers);

// The manifold of each pair, with the cache at the same index.
CramponStatus crampon_manifold_cached_batch2(const struct CramponPairs2 *pairs,
                                             float max_distance,
                                             struct CramponPairCache2 *caches,
                                             struct CramponScratch *scratch,
                                             struct CramponManifold2 *answers);

// The manifold of a half-space with each shape.
CramponStatus crampon_ground_manifold_batch2(const struct CramponHalfSpace2 *ground,
                                             const struct CramponPosed2 *shapes,
                                             size_t count,
                                             float max_distance,
                                             struct CramponManifold2 *answers);

// The mass properties of a solid shape where it stands. A shape without a closed form can take milliseconds.
CramponStatus crampon_mass_properties3(const struct CramponPosed3 *shape,
                                       float density,
                                       struct CramponMassProperties3 *answer);

// The mass properties of several solids as one.
CramponStatus crampon_sum_mass_properties3(const struct CramponMassProperties3 *parts,
                                           size_t count,
                                           struct CramponMassProperties3 *answer);

// The mass properties of a solid shape where it stands. A shape without a closed form can take milliseconds.
CramponStatus crampon_mass_properties2(const struct CramponPosed2 *shape,
                                       float density,
                                       struct CramponMassProperties2 *answer);

// The mass properties of several solids as one.
CramponStatus crampon_sum_mass_properties2(const struct CramponMassProperties2 *parts,
                                           size_t count,
                                           struct CramponMassProperties2 *answer);

// Sets a pose's rotation to a right-handed turn about an axis of three floats, with the same bits on every target.
CramponStatus crampon_set_rotation3(struct CramponPose3 *pose, const float *axis, float radians);

// Sets a pose's rotation to an anticlockwise turn, with the same bits on every target.
CramponStatus crampon_set_rotation2(struct CramponPose2 *pose, float radians);

// The memory that is enough for so many triangles. `CRAMPON_MESH_BYTES` is a constant that is no less.
size_t crampon_mesh_bytes(size_t triangles);

// Builds a mesh of a copy of the triangles. If they are refused, the mesh and the memory stay as they were.
CramponStatus crampon_mesh_build(struct CramponMesh *mesh,
                                 void *start,
                                 size_t bytes,
                                 const struct CramponMeshSource *source);

// Moves the triangles, which keep their number and order, much faster than a build.
CramponStatus crampon_mesh_refit(struct CramponMesh *mesh, const struct CramponMeshSource *source);

// Stamps a built mesh with its layout and a checksum. The first `*length` bytes of its memory can then be stored.
CramponStatus crampon_mesh_to_bytes(struct CramponMesh *mesh, size_t *length);

// Checks stored bytes, at a multiple of `CRAMPON_ALIGNMENT`, and reads the mesh where they lie, such as in flash.
CramponStatus crampon_mesh_from_bytes(struct CramponMesh *mesh, const void *start, size_t bytes);

// A box that holds the mesh at a pose. Here and below, a null pose is the origin's.
CramponStatus crampon_mesh_bounds(const struct CramponMesh *mesh,
                                  const struct CramponPose3 *pose,
                                  struct CramponAabb3 *bounds);

// The hit with the least `d`; of several, the one on the lowest triangle. Here and below, `filter` may be null.
CramponStatus crampon_mesh_closest_hit(const struct CramponMesh *mesh,
                                       const struct CramponRay3 *ray,
                                       CramponMeshHitFilter filter,
                                       void *context,
                                       struct CramponMeshHit *hit);

// Whether a ray meets any triangle.
CramponStatus crampon_mesh_any_hit(const struct CramponMesh *mesh,
                                   const struct CramponRay3 *ray,
                                   CramponMeshHitFilter filter,
                                   void *context);

// Writes the closest `capacity` crossings in order, and sets `*count` to how many there are in all.
// Without end, a ray crosses a closed mesh an even number of times from outside, and an odd number from inside.
CramponStatus crampon_mesh_all_hits(const struct CramponMesh *mesh,
                                    const struct CramponRay3 *ray,
                                    CramponMeshHitFilter filter,
                                    void *context,
                                    struct CramponMeshHit *hits,
                                    size_t capacity,
                                    size_t *count);

// The closest hit of each ray.
CramponStatus crampon_mesh_closest_hit_batch(const struct CramponMesh *mesh,
                                             const struct CramponRay3 *rays,
                                             size_t count,
                                             CramponMeshHitFilter filter,
                                             void *context,
                                             struct CramponMeshHit *hits);

// Whether each ray meets any triangle.
CramponStatus crampon_mesh_any_hit_batch(const struct CramponMesh *mesh,
                                         const struct CramponRay3 *rays,
                                         size_t count,
                                         CramponMeshHitFilter filter,
                                         void *context,
                                         CramponAnyHit *answers);

// Visits each triangle whose box shares a point with `bounds`.
CramponStatus crampon_mesh_overlapping(const struct CramponMesh *mesh,
                                       const struct CramponAabb3 *bounds,
                                       CramponItemVisitor visit,
                                       void *context);

// Visits triangles as `crampon_tree_along` visits items.
CramponStatus crampon_mesh_along(const struct CramponMesh *mesh,
                                 const struct CramponRay3 *ray,
                                 const float *half_extents,
                                 CramponAlongVisitor visit,
                                 void *context);

// Whether a shape shares a point with any triangle.
CramponStatus crampon_mesh_overlap(const struct CramponMesh *mesh,
                                   const struct CramponPose3 *pose,
                                   const struct CramponPosed3 *shape);

// Visits the manifolds in which a shape is at most `max_distance` from a mesh. Inner edges give none.
CramponStatus crampon_mesh_manifolds(const struct CramponMesh *mesh,
                                     const struct CramponPose3 *pose,
                                     const struct CramponPosed3 *shape,
                                     float max_distance,
                                     CramponManifoldVisitor visit,
                                     void *context);

// The triangle that a point of a mesh's manifold lies on, from the point's id.
uint32_t crampon_mesh_triangle_of(uint64_t id);

// When a moving shape first touches a mesh. If it starts in touch, this is its deepest contact.
CramponStatus crampon_mesh_sweep(const struct CramponMesh *mesh,
                                 const struct CramponPose3 *pose,
                                 const struct CramponPosed3 *shape,
                                 const struct CramponMotion3 *shape_motion,
                                 CramponMeshImpactFilter filter,
                                 void *context,
                                 struct CramponMeshImpact *answer);

// A ray against one patch of nine floats; `kind` is a `CramponPatchKind`. Borders and both faces count.
CramponStatus crampon_patch_hit(uint32_t kind,
                                const float *patch,
                                const struct CramponRay3 *ray,
                                struct CramponHit *hit);

// Ray `i` against patch `i`, or one of either against each of the other, with a hit for each pairing.
CramponStatus crampon_patch_hit_batch(uint32_t kind,
                                      const float *patches,
                                      size_t patch_count,
                                      const struct CramponRay3 *rays,
                                      size_t ray_count,
                                      struct CramponHit *hits);

// The memory that a set takes.
size_t crampon_set_bytes(void);

// Makes a set of up to 1,024 patches (32 on bare metal), which it copies, and points `set` at it.
CramponStatus crampon_set_build(const struct CramponSet **set,
                                void *start,
                                size_t bytes,
                                uint32_t kind,
                                const float *patches,
                                size_t count);

// The hit with the least `d`; of several, the one on the lowest patch.
CramponStatus crampon_set_closest_hit(const struct CramponSet *set,
                                      const struct CramponRay3 *ray,
                                      struct CramponSetHit *hit);

// Whether a ray meets any patch.
CramponStatus crampon_set_any_hit(const struct CramponSet *set, const struct CramponRay3 *ray);

// The closest hit of each ray.
CramponStatus crampon_set_closest_hit_batch(const struct CramponSet *set,
                                            const struct CramponRay3 *rays,
                                            size_t count,
                                            struct CramponSetHit *hits);

// Whether each ray meets any patch.
CramponStatus crampon_set_any_hit_batch(const struct CramponSet *set,
                                        const struct CramponRay3 *rays,
                                        size_t count,
                                        CramponAnyHit *answers);

// The memory for a scene of so many items. `CRAMPON_SCENE_BYTES` is a constant that is no less.
size_t crampon_scene_bytes(size_t capacity);

// Makes an empty scene, and points `scene` at it. There is nothing to destroy.
CramponStatus crampon_scene_init(struct CramponScene **scene, void *start, size_t bytes, size_t capacity);

// Sets how far apart two items may be and still make a touching pair. It starts at zero.
CramponStatus crampon_scene_set_margin(struct CramponScene *scene, float margin);

// Adds a copy of an item.
CramponStatus crampon_scene_insert(struct CramponScene *scene,
                                   const struct CramponItem *item,
                                   struct CramponHandle *handle);

// Adds copies of many items, faster than one at a time. It stops at the first that is refused, and leaves
// zeros in the handles from there on.
CramponStatus crampon_scene_insert_all(struct CramponScene *scene,
                                       const struct CramponItem *items,
                                       size_t count,
                                       struct CramponHandle *handles);

// Puts another item under a handle, to change a shape or its layers.
CramponStatus crampon_scene_replace(struct CramponScene *scene,
                                    struct CramponHandle handle,
                                    const struct CramponItem *item);

// Takes an item out.
CramponStatus crampon_scene_remove(struct CramponScene *scene, struct CramponHandle handle);

// Moves items, faster in one call than in many. If a handle or a pose is refused, none moves.
CramponStatus crampon_scene_set_poses(struct CramponScene *scene,
                                      const struct CramponHandle *handles,
                                      const struct CramponPose3 *poses,
                                      size_t count);

// Where an item stands.
CramponStatus crampon_scene_pose(const struct CramponScene *scene,
                                 struct CramponHandle handle,
                                 struct CramponPose3 *pose);

// The closest hit on the items that are on one of a mask's layers. Here and below, `filter` may be null.
CramponStatus crampon_scene_closest_hit(const struct CramponScene *scene,
                                        const struct CramponRay3 *ray,
                                        uint32_t mask,
                                        CramponSceneHitFilter filter,
                                        void *context,
                                        struct CramponSceneHit *hit);

// Whether a ray meets any item.
CramponStatus crampon_scene_any_hit(const struct CramponScene *scene,
                                    const struct CramponRay3 *ray,
                                    uint32_t mask,
                                    CramponSceneHitFilter filter,
                                    void *context);

// The closest hit of each ray.
CramponStatus crampon_scene_closest_hit_batch(const struct CramponScene *scene,
                                              const struct CramponRay3 *rays,
                                              size_t count,
                                              uint32_t mask,
                                              CramponSceneHitFilter filter,
                                              void *context,
                                              struct CramponSceneHit *hits);

// Visits each item that shares a point with a shape.
CramponStatus crampon_scene_overlapping(const struct CramponScene *scene,
                                        const struct CramponPosed3 *shape,
                                        uint32_t mask,
                                        CramponHandleVisitor visit,
                                        void *context);

// Visits the manifolds in which a shape is at most `max_distance` from the items.
CramponStatus crampon_scene_manifolds(const struct CramponScene *scene,
                                      const struct CramponPosed3 *shape,
                                      float max_distance,
                                      uint32_t mask,
                                      CramponItemManifoldVisitor visit,
                                      void *context);

// When a moving shape first touches an item; the items stand still. If it starts in touch, this is its deepest contact.
CramponStatus crampon_scene_sweep(const struct CramponScene *scene,
                                  const struct CramponPosed3 *shape,
                                  const struct CramponMotion3 *shape_motion,
                                  uint32_t mask,
                                  CramponSceneImpactFilter filter,
                                  void *context,
                                  struct CramponSceneImpact *answer);

// Visits each pair of items that accept each other's layers and whose boxes are within the margin.
CramponStatus crampon_scene_nearby_pairs(const struct CramponScene *scene, CramponPairVisitor visit, void *context);

// Visits each of those pairs that share a point.
CramponStatus crampon_scene_overlapping_pairs(const struct CramponScene *scene,
                                              CramponPairVisitor visit,
                                              void *context);

// Visits the manifolds of those pairs that are within the margin.
CramponStatus crampon_scene_touching_pairs(const struct CramponScene *scene,
                                           struct CramponScratch *scratch,
                                           CramponPairManifoldVisitor visit,
                                           void *context);

// The scratch memory for so many lanes: 1 is enough, and 16 is fastest. `CRAMPON_SCRATCH_BYTES` is a constant that is no less.
size_t crampon_scratch_bytes(size_t lanes);

// Readies memory for as many lanes as fit, and points `scratch` at it. Once is enough for any number of batches.
CramponStatus crampon_scratch_init(struct CramponScratch **scratch, void *start, size_t bytes);

// A sentence on a status, which lives for ever.
const char *crampon_status_text(int32_t status);

// The memory that is enough for so many boxes. `CRAMPON_TREE_BYTES` is a constant that is no less.
size_t crampon_tree_bytes(size_t count);

// Builds a tree over a copy of the boxes. A box may be empty, and is then never found.
CramponStatus crampon_tree_build(struct CramponTree *tree,
                                 void *start,
                                 size_t bytes,
                                 const struct CramponAabb3 *boxes,
                                 size_t count);

// Gives every item a new box, much faster than a build. Searches slow down as neighbours drift apart.
CramponStatus crampon_tree_refit(struct CramponTree *tree, const struct CramponAabb3 *boxes, size_t count);

// Visits each item whose box shares a point with `bounds`.
CramponStatus crampon_tree_overlapping(const struct CramponTree *tree,
                                       const struct CramponAabb3 *bounds,
                                       CramponItemVisitor visit,
                                       void *context);

// Visits, roughly from the nearest on, each item that a box meets as its centre follows a ray.
// `half_extents` is three floats, or null for the ray itself.
CramponStatus crampon_tree_along(const struct CramponTree *tree,
                                 const struct CramponRay3 *ray,
                                 const float *half_extents,
                                 CramponAlongVisitor visit,
                                 void *context);

// Visits each pair of items whose boxes share a point, once.
CramponStatus crampon_tree_pairs(const struct CramponTree *tree, CramponItemPairVisitor visit, void *context);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CRAMPON_H */
