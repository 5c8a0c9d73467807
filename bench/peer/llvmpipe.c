#include "peer/centroids.h"
#include "peer/gl.h"
#include "peer/support.h"

#include <stdlib.h>

typedef struct draw_call {
    peer_batch batch;
    GLuint program, texture;
} draw_call;

typedef struct pipeline {
    const peer_model *model;
    peer_view settings;
    OSMesaContext context;
    GLuint programs[PEER_GL_VARIANTS], drawn, resolved;
    draw_call *calls;
    size_t call_count;
    peer_sorter sorter; // Zeroed unless the view is translucent.
} pipeline;

static void add_call(pipeline *gl, peer_batch batch, unsigned variant, GLuint texture)
{
    variant |= batch.has_holes ? PEER_GL_HOLES : 0;
    if (!gl->programs[variant])
        gl->programs[variant] = peer_gl_program(variant, gl->settings.opacity);
    gl->calls[gl->call_count++] = (draw_call){batch, gl->programs[variant], texture};
}

// Solid batches come first, for early rejection by depth.
static void add_call_for_each_batch(pipeline *gl)
{
    for (int holes = 0; holes < 2; holes++) {
        for (size_t i = 0; i < gl->model->batch_count; i++) {
            const peer_batch *batch = &gl->model->batches[i];
            if (batch->has_holes == holes)
                add_call(gl, *batch, batch->texels ? PEER_GL_TEXTURE : 0,
                         batch->texels ? peer_gl_texture(batch) : 0);
        }
    }
}

static void add_single_call(pipeline *gl)
{
    peer_batch all = {.count = gl->model->triangle_count};
    bool textured = false;
    for (size_t i = 0; i < gl->model->batch_count; i++) {
        textured |= gl->model->batches[i].texels != NULL;
        all.has_holes |= gl->model->batches[i].has_holes;
    }
    if (textured)
        peer_gl_texture_array(gl->model);
    add_call(gl, all, textured ? PEER_GL_TEXTURE_ARRAY : 0, 0);
}

static void *create(const peer_model *model, const peer_view *settings)
{
    pipeline *gl = peer_allocate(1, sizeof *gl);
    *gl = (pipeline){.model = model,
                     .settings = *settings,
                     .context = peer_gl_context(settings->threads),
                     .calls = peer_allocate(model->batch_count, sizeof *gl->calls)};
    bool sorted = settings->opacity < 1;
    peer_gl_upload(model, sorted ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    if (sorted)
        gl->sorter = peer_sorter_make(model);
    if (sorted && model->batch_count > 1)
        add_single_call(gl);
    else
        add_call_for_each_batch(gl);
    gl->resolved = gl->drawn =
        peer_gl_framebuffer(settings->width, settings->height, settings->samples, !sorted);
    if (settings->samples > 1)
        gl->resolved = peer_gl_framebuffer(settings->width, settings->height, 1, false);
    glViewport(0, 0, settings->width, settings->height);
    glClearColor(1, 1, 1, 1);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(sorted ? GL_BLEND : GL_DEPTH_TEST);
    return gl;
}

static void set_camera(const pipeline *gl, const peer_pose *pose)
{
    const peer_view *settings = &gl->settings;
    double least, most, at_eye = clv_dot(pose->eye, pose->forward);
    peer_span_along(gl->model, pose->forward, &least, &most);
    double far = (most - at_eye) * 1.01;
    double near = settings->near_distance > 0 ? settings->near_distance
                                              : fmax((least - at_eye) * 0.99, far / 1000);
    double zoom = 1 / tan(settings->fov * M_PI / 360);
    const clv_vec3 rows[4] = {clv_scale(pose->right, zoom * settings->height / settings->width),
                              clv_scale(pose->up, zoom),
                              clv_scale(pose->forward, (far + near) / (far - near)), pose->forward};
    clv_planef to_clip[4];
    for (int i = 0; i < 4; i++) {
        double shift = i == 2 ? 2 * far * near / (far - near) : 0;
        to_clip[i] =
            (clv_planef){clv_narrow(rows[i]), (float)(-clv_dot(rows[i], pose->eye) - shift)};
    }
    for (int variant = 0; variant < PEER_GL_VARIANTS; variant++) {
        GLuint program = gl->programs[variant];
        if (!program)
            continue;
        glUseProgram(program);
        glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_TRUE, (float *)to_clip);
        glUniform3fv(glGetUniformLocation(program, "axis"), 1, (float *)&to_clip[3]);
    }
}

static void draw(void *peer, double degrees)
{
    const pipeline *gl = peer;
    int width = gl->settings.width, height = gl->settings.height;
    peer_pose pose = peer_pose_at(&gl->settings, degrees);
    set_camera(gl, &pose);
    glBindFramebuffer(GL_FRAMEBUFFER, gl->drawn);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (gl->sorter.model) {
        peer_sorter_sort(&gl->sorter, pose.forward,
                         glMapBuffer(GL_ELEMENT_ARRAY_BUFFER, GL_WRITE_ONLY));
        glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);
    }
    for (const draw_call *call = gl->calls; call < gl->calls + gl->call_count; call++) {
        (gl->sorter.model || call->batch.two_sided ? glDisable : glEnable)(GL_CULL_FACE);
        glUseProgram(call->program);
        glBindTexture(GL_TEXTURE_2D, call->texture);
        uintptr_t offset = call->batch.first * sizeof *gl->model->triangles;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
        const void *first = (void *)offset;
        glDrawElements(GL_TRIANGLES, (GLsizei)(3 * call->batch.count), GL_UNSIGNED_INT, first);
    }
    if (gl->resolved != gl->drawn) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, gl->resolved);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
    }
    glFinish();
}

static void read_back(void *peer, uint8_t *rgba)
{
    const pipeline *gl = peer;
    glBindFramebuffer(GL_FRAMEBUFFER, gl->resolved);
    glPixelStorei(GL_PACK_INVERT_MESA, GL_TRUE);
    glReadPixels(0, 0, gl->settings.width, gl->settings.height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        peer_fail("OpenGL error 0x%x", error);
}

static void destroy(void *peer)
{
    pipeline *gl = peer;
    OSMesaDestroyContext(gl->context);
    free(gl->calls);
    peer_sorter_free(&gl->sorter);
    free(gl);
}

const peer_kind peer_llvmpipe = {"llvmpipe", false, create, draw, read_back, destroy};
