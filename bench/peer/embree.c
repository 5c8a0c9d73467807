// Rays go in coherent packets of 4x4, and a filter notes each hit and lets the ray go on.
#include "peer/peer.h"
#include "peer/support.h"

#include <embree3/rtcore.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SIDE = 4, RAYS = SIDE * SIDE, MOST_HITS = 256 };

typedef struct hit {
    float distance, u, v;
    uint32_t triangle;
} hit;

typedef struct packet {
    struct RTCIntersectContext context; // First, so that the filter can find the rest.
    int counts[RAYS];
    hit hits[RAYS][MOST_HITS]; // From far to near.
} packet;

typedef struct tracer {
    const peer_model *model;
    peer_view settings;
    RTCDevice device;
    RTCScene scene;
    uint8_t *pixels;
    float (*colors)[3]; // Of each vertex, lit for this frame.
    pthread_t *threads;
    peer_pose pose;
    atomic_int next_row;
} tracer;

// A packet has the fields of a single ray or hit, each `n` wide. Only C++ gets functions for this.
#define LANE(type, packet, single, field, n, i)                                                    \
    (((const type *)(packet))[offsetof(single, field) / sizeof(type) * (n) + (i)])

static void note_hits(const struct RTCFilterFunctionNArguments *found)
{
    packet *rays = (packet *)found->context;
    for (unsigned n = found->N, i = 0; i < n; i++) {
        if (!found->valid[i])
            continue;
        found->valid[i] = 0;
        uint32_t ray = LANE(uint32_t, found->ray, struct RTCRay, id, n, i);
        hit next = {LANE(float, found->ray, struct RTCRay, tfar, n, i),
                    LANE(float, found->hit, struct RTCHit, u, n, i),
                    LANE(float, found->hit, struct RTCHit, v, n, i),
                    LANE(uint32_t, found->hit, struct RTCHit, primID, n, i)};
        if (rays->counts[ray] == MOST_HITS)
            peer_fail("a ray has more than %d hits", MOST_HITS);
        hit *place = rays->hits[ray] + rays->counts[ray]++;
        for (; place > rays->hits[ray] && place[-1].distance < next.distance; place--)
            place[0] = place[-1];
        *place = next;
    }
}

static void *create(const peer_model *model, const peer_view *settings)
{
    tracer *rt = peer_allocate(1, sizeof *rt);
    rt->model = model;
    rt->settings = *settings;
    rt->pixels = peer_allocate((size_t)settings->width * settings->height, 4);
    rt->colors = peer_allocate(model->vertex_count, sizeof *rt->colors);
    rt->threads = peer_allocate((size_t)settings->threads, sizeof *rt->threads);
    rt->device = rtcNewDevice(NULL);
    if (!rt->device)
        peer_fail("Embree gives no device");
    RTCGeometry geometry = rtcNewGeometry(rt->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               model->vertices, 0, sizeof *model->vertices, model->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               model->triangles, 0, sizeof *model->triangles,
                               model->triangle_count);
    rtcSetGeometryIntersectFilterFunction(geometry, note_hits);
    rtcCommitGeometry(geometry);
    // The default quality splits no triangle, so none is hit twice.
    rt->scene = rtcNewScene(rt->device);
    rtcAttachGeometry(rt->scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(rt->scene);
    if (rtcGetDeviceError(rt->device) != RTC_ERROR_NONE)
        peer_fail("Embree could not build its hierarchy");
    return rt;
}

static int repeat(float place, int size)
{
    int texel = ((int)(place * (float)size) - (place < 0)) % size;
    return texel < 0 ? texel + size : texel;
}

static void blend_hit(const tracer *rt, hit at, float color[3])
{
    static const uint8_t white[4] = {255, 255, 255, 255};
    const uint32_t *corners = rt->model->triangles[at.triangle];
    const peer_vertex *a = &rt->model->vertices[corners[0]], *b = &rt->model->vertices[corners[1]],
                      *c = &rt->model->vertices[corners[2]];
    const peer_batch *batch = &rt->model->batches[(int)a->batch];
    float w = 1 - at.u - at.v;
    const uint8_t *texel = white;
    if (batch->texels) {
        size_t x = repeat(w * a->uv.u + at.u * b->uv.u + at.v * c->uv.u, batch->width);
        size_t y = repeat(w * a->uv.v + at.u * b->uv.v + at.v * c->uv.v, batch->height);
        texel = batch->texels + 4 * (y * batch->width + x);
    }
    for (int k = 0; k < 3 && texel[3] >= 128; k++) {
        float lit = w * rt->colors[corners[0]][k] + at.u * rt->colors[corners[1]][k] +
                    at.v * rt->colors[corners[2]][k];
        color[k] += (lit * (float)texel[k] - color[k]) * rt->settings.opacity;
    }
}

static void aim(const tracer *rt, int left, int top, struct RTCRayHit16 *rays)
{
    const peer_view *settings = &rt->settings;
    double step = 2 * tan(settings->fov * M_PI / 360) / settings->height;
    clv_vec3 across = clv_scale(rt->pose.right, step), down = clv_scale(rt->pose.up, -step);
    clv_vec3f eye = clv_narrow(rt->pose.eye), x = clv_narrow(across), y = clv_narrow(down);
    clv_vec3f corner = clv_narrow(
        clv_add(rt->pose.forward, clv_add(clv_scale(across, left + 0.5 - settings->width / 2.0),
                                          clv_scale(down, top + 0.5 - settings->height / 2.0))));
    for (unsigned i = 0; i < RAYS; i++) {
        float column = (float)(i % SIDE), row = (float)(i - i % SIDE) / SIDE;
        rays->ray.org_x[i] = eye.x;
        rays->ray.org_y[i] = eye.y;
        rays->ray.org_z[i] = eye.z;
        rays->ray.dir_x[i] = corner.x + column * x.x + row * y.x;
        rays->ray.dir_y[i] = corner.y + column * x.y + row * y.y;
        rays->ray.dir_z[i] = corner.z + column * x.z + row * y.z;
        rays->ray.tnear[i] = (float)settings->near_distance;
        rays->ray.tfar[i] = INFINITY;
        rays->ray.mask[i] = UINT32_MAX;
        rays->ray.id[i] = i;
        rays->hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
}

static void shade_packet(const tracer *rt, const packet *found, int left, int top)
{
    for (int i = 0; i < RAYS; i++) {
        int x = left + i % SIDE, y = top + i / SIDE;
        if (x >= rt->settings.width || y >= rt->settings.height)
            continue;
        float color[3] = {255, 255, 255};
        for (int k = 0; k < found->counts[i]; k++)
            blend_hit(rt, found->hits[i][k], color);
        const uint8_t pixel[] = {(uint8_t)color[0], (uint8_t)color[1], (uint8_t)color[2], 255};
        memcpy(rt->pixels + 4 * ((size_t)y * rt->settings.width + x), pixel, sizeof pixel);
    }
}

static void *trace_rows(void *peer)
{
    tracer *rt = peer;
    packet found;
    rtcInitIntersectContext(&found.context);
    found.context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    struct RTCRayHit16 rays = {0};
    _Alignas(64) int valid[RAYS];
    memset(valid, 0xFF, sizeof valid);
    for (int top; (top = atomic_fetch_add(&rt->next_row, SIDE)) < rt->settings.height;) {
        for (int left = 0; left < rt->settings.width; left += SIDE) {
            aim(rt, left, top, &rays);
            memset(found.counts, 0, sizeof found.counts);
            rtcIntersect16(valid, rt->scene, &found.context, &rays);
            shade_packet(rt, &found, left, top);
        }
    }
    return NULL;
}

static void draw(void *peer, double degrees)
{
    tracer *rt = peer;
    rt->pose = peer_pose_at(&rt->settings, degrees);
    for (size_t i = 0; i < rt->model->vertex_count; i++) {
        const peer_vertex *vertex = &rt->model->vertices[i];
        double light = 0.25 + 0.75 * fabs(clv_dot(clv_widen(vertex->normal), rt->pose.forward));
        for (int k = 0; k < 3; k++)
            rt->colors[i][k] = (float)(light / 255) * (float)vertex->color[k];
    }
    atomic_store(&rt->next_row, 0);
    for (int i = 1; i < rt->settings.threads; i++)
        if (pthread_create(&rt->threads[i], NULL, trace_rows, rt) != 0)
            peer_fail("cannot start a thread");
    trace_rows(rt);
    for (int i = 1; i < rt->settings.threads; i++)
        pthread_join(rt->threads[i], NULL);
}

static void read_back(void *peer, uint8_t *rgba)
{
    const tracer *rt = peer;
    memcpy(rgba, rt->pixels, (size_t)rt->settings.width * rt->settings.height * 4);
}

static void destroy(void *peer)
{
    tracer *rt = peer;
    rtcReleaseScene(rt->scene);
    rtcReleaseDevice(rt->device);
    free(rt->pixels);
    free(rt->colors);
    free(rt->threads);
    free(rt);
}

const peer_kind peer_embree = {"Embree", true, create, draw, read_back, destroy};
