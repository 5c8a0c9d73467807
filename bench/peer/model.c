// A model as one array of vertices and one of triangles, in batches by material.
#include "peer/peer.h"
#include "peer/support.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <limits.h>
#include <stb/stb_image.h>
#include <stdio.h>
#include <stdlib.h>

static uint8_t *read_texels(const struct aiScene *scene, const char *path, const char *name,
                            peer_batch *batch)
{
    if (name[0] == '*') {
        unsigned long index = strtoul(name + 1, NULL, 10);
        if (index >= scene->mNumTextures)
            return NULL;
        const struct aiTexture *texture = scene->mTextures[index];
        return stbi_load_from_memory((const uint8_t *)texture->pcData, (int)texture->mWidth,
                                     &batch->width, &batch->height, NULL, 4);
    }
    char beside[PATH_MAX];
    const char *slash = strrchr(path, '/');
    snprintf(beside, sizeof beside, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
    return stbi_load(beside, &batch->width, &batch->height, NULL, 4);
}

static void load_texture(const struct aiScene *scene, const char *path,
                         const struct aiMaterial *material, peer_batch *batch)
{
    struct aiString name, mode;
    if (aiGetMaterialTexture(material, aiTextureType_DIFFUSE, 0, &name, NULL, NULL, NULL, NULL,
                             NULL, NULL) != aiReturn_SUCCESS)
        return;
    batch->texels = read_texels(scene, path, name.data, batch);
    if (!batch->texels)
        peer_fail("%s: cannot read the texture %s", path, name.data);
    bool solid =
        aiGetMaterialString(material, "$mat.gltf.alphaMode", 0, 0, &mode) == aiReturn_SUCCESS &&
        strcmp(mode.data, "OPAQUE") == 0;
    for (size_t i = 0; !solid && i < (size_t)batch->width * batch->height; i++)
        batch->has_holes |= batch->texels[4 * i + 3] < 128;
    for (size_t i = 0; !batch->has_holes && i < (size_t)batch->width * batch->height; i++)
        batch->texels[4 * i + 3] = 255;
}

static uint8_t byte_of(double value)
{
    return (uint8_t)lround(clv_clamp(value, 0, 1) * 255);
}

static clv_vec3 vector_of(struct aiVector3D vector)
{
    return (clv_vec3){vector.x, vector.y, vector.z};
}

static void add_mesh(peer_model *model, const struct aiMesh *mesh, struct aiColor4D base)
{
    for (unsigned i = 0; i < mesh->mNumFaces; i++, model->triangle_count++)
        for (int k = 0; k < 3; k++)
            model->triangles[model->triangle_count][k] =
                (uint32_t)model->vertex_count + mesh->mFaces[i].mIndices[k];
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        struct aiColor4D own =
            mesh->mColors[0] ? mesh->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
        struct aiVector3D uv =
            mesh->mTextureCoords[0] ? mesh->mTextureCoords[0][i] : (struct aiVector3D){0};
        clv_vec3 position = vector_of(mesh->mVertices[i]);
        model->vertices[model->vertex_count++] = (peer_vertex){
            clv_narrow(position),
            clv_narrow(clv_normalize(vector_of(mesh->mNormals[i]))),
            {uv.x, uv.y},
            (float)model->batch_count,
            {byte_of(base.r * own.r), byte_of(base.g * own.g), byte_of(base.b * own.b), 255}};
        model->bounds = clv_box_include(model->bounds, position);
    }
}

static void add_batch(peer_model *model, const struct aiScene *scene, const char *path,
                      unsigned material_index)
{
    const struct aiMaterial *material = scene->mMaterials[material_index];
    struct aiColor4D base = {0.8F, 0.8F, 0.8F, 1};
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &base);
    peer_batch batch = {.first = model->triangle_count};
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        if (mesh->mMaterialIndex == material_index &&
            mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE)
            add_mesh(model, mesh, base);
    }
    batch.count = model->triangle_count - batch.first;
    if (!batch.count)
        return;
    int two_sided = 0;
    aiGetMaterialIntegerArray(material, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    batch.two_sided = two_sided;
    load_texture(scene, path, material, &batch);
    model->batches[model->batch_count++] = batch;
}

peer_model *peer_model_load(const char *path, bool for_many_frames)
{
    unsigned steps = aiProcess_Triangulate | aiProcess_PreTransformVertices |
                     aiProcess_GenSmoothNormals | aiProcess_FlipUVs | aiProcess_SortByPType;
    if (for_many_frames)
        steps |= aiProcess_JoinIdenticalVertices | aiProcess_ImproveCacheLocality;
    const struct aiScene *scene = aiImportFile(path, steps);
    if (!scene)
        peer_fail("%s: %s", path, aiGetErrorString());
    size_t vertices = 0, faces = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        vertices += scene->mMeshes[i]->mNumVertices;
        faces += scene->mMeshes[i]->mNumFaces;
    }
    peer_model *model = peer_allocate(1, sizeof *model);
    *model = (peer_model){.vertices = peer_allocate(vertices, sizeof *model->vertices),
                          .triangles = peer_allocate(faces, sizeof *model->triangles),
                          .batches = peer_allocate(scene->mNumMaterials, sizeof *model->batches),
                          .bounds = clv_box_empty()};
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        add_batch(model, scene, path, i);
    aiReleaseImport(scene);
    if (!model->triangle_count)
        peer_fail("%s has no triangles", path);
    return model;
}

void peer_model_free(peer_model *model)
{
    for (size_t i = 0; i < model->batch_count; i++)
        stbi_image_free(model->batches[i].texels);
    free(model->vertices);
    free(model->triangles);
    free(model->batches);
    free(model);
}

peer_pose peer_pose_at(const peer_view *settings, double degrees)
{
    double cosine = cos(degrees * M_PI / 180), sine = sin(degrees * M_PI / 180);
    clv_vec3 arm = clv_sub(settings->eye, settings->target);
    arm = (clv_vec3){cosine * arm.x + sine * arm.z, arm.y, cosine * arm.z - sine * arm.x};
    peer_pose pose = {.eye = clv_add(settings->target, arm),
                      .forward = clv_normalize(clv_scale(arm, -1))};
    pose.right = clv_normalize(clv_cross(pose.forward, (clv_vec3){0, 1, 0}));
    pose.up = clv_cross(pose.right, pose.forward);
    return pose;
}
