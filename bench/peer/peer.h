// Other renderers, used as their own users would use them. They share no code with cleave but its
// inline vector functions.
//
// Each draws colour x texture x (0.25 + 0.75 |normal . view axis|), lit at the vertices, on white.
#ifndef CLV_BENCH_PEER_PEER_H
#define CLV_BENCH_PEER_PEER_H

#include "base/vector.h"

typedef struct peer_vertex {
    clv_vec3f position, normal;
    clv_uv uv;
    float batch;
    uint8_t color[4];
} peer_vertex;

// The triangles of one material.
typedef struct peer_batch {
    size_t first, count;
    uint8_t *texels; // RGBA, or NULL.
    int width, height;
    bool has_holes, two_sided;
} peer_batch;

typedef struct peer_model {
    peer_vertex *vertices;
    uint32_t (*triangles)[3];
    peer_batch *batches;
    size_t vertex_count, triangle_count, batch_count;
    clv_box bounds;
} peer_model;

// Reads with Assimp. Joining vertices and ordering them for the cache pays only over many frames.
peer_model *peer_model_load(const char *path, bool for_many_frames);
void peer_model_free(peer_model *model);

typedef struct peer_view {
    int width, height, threads, samples;
    clv_vec3 eye, target; // Up is +y.
    double fov;
    double near_distance; // 0 fits it to the model.
    float opacity;        // Below 1, both sides of every triangle are blended.
} peer_view;

// The camera of a view, turned about its target.
typedef struct peer_pose {
    clv_vec3 eye, right, up, forward;
} peer_pose;

peer_pose peer_pose_at(const peer_view *settings, double degrees);

typedef struct peer_kind {
    const char *name;
    bool nearest_texel; // Otherwise it filters trilinearly.
    void *(*create)(const peer_model *model, const peer_view *settings); // It borrows the model.
    void (*draw)(void *peer, double degrees);                            // Clears, draws and waits.
    void (*read)(void *peer, uint8_t *rgba);                             // Top row first.
    void (*destroy)(void *peer);
} peer_kind;

// Mesa's software OpenGL: a depth buffer or, for translucent views, triangles in centroid order.
extern const peer_kind peer_llvmpipe;

// Intel's ray tracer: every hit of each pixel's ray, sorted and blended.
extern const peer_kind peer_embree;

#endif
