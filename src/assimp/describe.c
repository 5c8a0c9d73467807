// Assimp's scene as records. They are copied unchecked: the library must check them anyway, and a
// wild pointer is one more crash.
#include "assimp/helper.h"

#include <assimp/commonMetaData.h>
#include <assimp/material.h>
#include <stdlib.h>

static clv_vec3 vector(struct aiVector3D v)
{
    return (clv_vec3){v.x, v.y, v.z};
}

static clv_vec3 rgb(struct aiColor3D color)
{
    return (clv_vec3){color.r, color.g, color.b};
}

// With no height, the width is the size of an image file.
static void describe_image(const struct aiTexture *image)
{
    size_t size =
        image->mHeight ? sizeof *image->pcData * image->mWidth * image->mHeight : image->mWidth;
    size = image->pcData ? size : 0;
    channel_record(CLV_WIRE_IMAGE, image->mHeight && size ? image->mWidth : 0,
                   image->mFilename.data, image->pcData, size);
}

static void describe_property(const struct aiMaterial *material,
                              const struct aiMaterialProperty *property)
{
    const char *key = property->mKey.data;
    unsigned type = property->mSemantic, index = property->mIndex;
    clv_wire_property value = {.texture_type = type, .texture_index = index};
    struct aiString text = {0};
    if (property->mType == aiPTI_String) {
        aiGetMaterialString(material, key, type, index, &text);
    } else {
        unsigned count = CLV_WIRE_NUMBERS, one = 1;
        if (aiGetMaterialFloatArray(material, key, type, index, value.numbers, &count) ==
            AI_SUCCESS)
            value.number_count = count;
        value.has_integer = aiGetMaterialIntegerArray(material, key, type, index, &value.integer,
                                                      &one) == AI_SUCCESS;
    }
    size_t text_size = strlen(text.data) + 1;
    channel_begin(CLV_WIRE_PROPERTY, 0, key, sizeof value + text_size);
    channel_put(&value, sizeof value);
    channel_put(text.data, text_size);
}

static void describe_material(const struct aiMaterial *material)
{
    channel_record(CLV_WIRE_MATERIAL, 0, "", NULL, 0);
    for (unsigned i = 0; material && i < material->mNumProperties; i++)
        if (material->mProperties[i])
            describe_property(material, material->mProperties[i]);
}

static void describe_vertices(const struct aiMesh *mesh)
{
    _Static_assert(sizeof(ai_real) == sizeof(float), "attributes are sent as Assimp holds them");
    size_t count = mesh->mNumVertices;
    channel_begin(CLV_WIRE_POSITIONS, 0, "", count * sizeof(clv_vec3));
    for (size_t i = 0; i < count; i++) {
        clv_vec3 position = vector(mesh->mVertices[i]);
        channel_put(&position, sizeof position);
    }
    if (mesh->mNormals)
        channel_record(CLV_WIRE_NORMALS, 0, "", mesh->mNormals, count * sizeof *mesh->mNormals);
    for (uint32_t set = 0; set < CLV_WIRE_SETS; set++) {
        const struct aiColor4D *colors = mesh->mColors[set];
        if (colors)
            channel_record(CLV_WIRE_COLORS, set, "", colors, count * sizeof *colors);
        if (!mesh->mTextureCoords[set])
            continue;
        channel_begin(CLV_WIRE_UVS, set, "", count * 2 * sizeof(float));
        for (size_t i = 0; i < count; i++)
            channel_put(&mesh->mTextureCoords[set][i], 2 * sizeof(float));
    }
}

static uint32_t size_of(const struct aiFace *face)
{
    return face->mIndices ? face->mNumIndices : 0;
}

static void describe_faces(const struct aiFace *faces, size_t count)
{
    size_t corner_count = 0;
    channel_begin(CLV_WIRE_FACE_SIZES, 0, "", count * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        uint32_t size = size_of(&faces[i]);
        channel_put(&size, sizeof size);
        corner_count += size;
    }
    channel_begin(CLV_WIRE_CORNERS, 0, "", corner_count * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        channel_put(faces[i].mIndices, size_of(&faces[i]) * sizeof(uint32_t));
}

static void describe_mesh(const struct aiMesh *mesh, unsigned material_count)
{
    uint32_t material = mesh->mMaterialIndex < material_count ? mesh->mMaterialIndex : CLV_NONE;
    channel_record(CLV_WIRE_MESH, material, mesh->mName.data, NULL, 0);
    if (!mesh->mVertices)
        return;
    describe_vertices(mesh);
    describe_faces(mesh->mFaces, mesh->mFaces ? mesh->mNumFaces : 0);
    describe_deformation(mesh);
}

static void describe_node(const struct aiNode *node, uint32_t parent)
{
    clv_affine transform = affine_of(&node->mTransformation);
    size_t list_size = node->mNumMeshes * sizeof(uint32_t);
    channel_begin(CLV_WIRE_NODE, parent, node->mName.data, sizeof transform + list_size);
    channel_put(&transform, sizeof transform);
    channel_put(node->mMeshes, list_size);

    // As FBX has them.
    const struct aiMetadata *data = node->mMetaData;
    bool shows =
        metadata_number(data, "Visibility", 1) != 0 && metadata_number(data, "Show", 1) != 0;
    bool inherits = metadata_number(data, "Visibility Inheritance", 1) != 0;
    if (!shows || !inherits)
        channel_record(CLV_WIRE_VISIBILITY,
                       (shows ? 0 : CLV_WIRE_HIDDEN) | (inherits ? 0 : CLV_WIRE_OWN_VISIBILITY), "",
                       NULL, 0);
}

// In pre-order, with an explicit stack.
static void describe_nodes(const struct aiNode *root)
{
    struct pending_node {
        const struct aiNode *node;
        uint32_t parent;
    } *stack = malloc(sizeof *stack);
    size_t depth = 1, capacity = 1;
    stack[0] = (struct pending_node){root, CLV_NONE};
    for (uint32_t index = 0; depth;) {
        struct pending_node top = stack[--depth];
        if (!top.node)
            continue;
        describe_node(top.node, top.parent);
        if (depth + top.node->mNumChildren > capacity) {
            capacity = 2 * (depth + top.node->mNumChildren);
            stack = reallocarray(stack, capacity, sizeof *stack);
        }
        for (unsigned i = top.node->mNumChildren; i-- > 0;)
            stack[depth++] = (struct pending_node){top.node->mChildren[i], index};
        index++;
    }
    free(stack);
}

static void describe_camera(const struct aiCamera *from)
{
    clv_wire_camera camera = {vector(from->mPosition), vector(from->mLookAt),
                              vector(from->mUp),       from->mHorizontalFOV,
                              from->mAspect,           from->mOrthographicWidth};
    channel_record(CLV_WIRE_CAMERA, 0, from->mName.data, &camera, sizeof camera);
}

static void describe_light(const struct aiLight *from)
{
    clv_wire_light light = {vector(from->mPosition),  vector(from->mDirection),
                            rgb(from->mColorDiffuse), rgb(from->mColorAmbient),
                            from->mAngleInnerCone,    from->mAngleOuterCone};
    channel_record(CLV_WIRE_LIGHT, from->mType, from->mName.data, &light, sizeof light);
}

void describe_scene(const struct aiScene *scene)
{
    clv_wire_summary summary = {scene->mFlags & AI_SCENE_FLAGS_INCOMPLETE, scene->mNumAnimations};
    channel_record(CLV_WIRE_SUMMARY, 0, "", &summary, sizeof summary);
    if (summary.is_incomplete)
        return;
    const struct aiMetadataEntry *writer =
        find_metadata(scene->mMetaData, AI_METADATA_SOURCE_GENERATOR);
    if (writer && writer->mType == AI_AISTRING)
        channel_record(CLV_WIRE_WRITER, 0, ((const struct aiString *)writer->mData)->data, NULL, 0);
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        describe_image(scene->mTextures[i]);
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        describe_material(scene->mMaterials[i]);
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        describe_mesh(scene->mMeshes[i], scene->mNumMaterials);
    describe_nodes(scene->mRootNode);
    for (unsigned i = 0; i < scene->mNumCameras; i++)
        describe_camera(scene->mCameras[i]);
    for (unsigned i = 0; i < scene->mNumLights; i++)
        describe_light(scene->mLights[i]);
    for (unsigned i = 0; i < scene->mNumAnimations; i++)
        describe_animation(scene->mAnimations[i]);
}
