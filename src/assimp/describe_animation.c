// Assimp's bones, morph targets and animations as records.
#include "assimp/helper.h"

#include <cleave/scene.h>

enum { USUAL_TICKS_A_SECOND = 25 };

static void describe_bone(const struct aiBone *bone)
{
    _Static_assert(sizeof *bone->mWeights == sizeof(clv_wire_weight),
                   "weights are sent as Assimp holds them");
    clv_affine inverse_bind = affine_of(&bone->mOffsetMatrix);
    size_t size = bone->mWeights ? bone->mNumWeights * sizeof *bone->mWeights : 0;
    channel_begin(CLV_WIRE_BONE, 0, bone->mName.data, sizeof inverse_bind + size);
    channel_put(&inverse_bind, sizeof inverse_bind);
    channel_put(bone->mWeights, size);
}

static void describe_target(const struct aiMesh *mesh, const struct aiAnimMesh *target)
{
    // The readers of FBX and Collada both put 1 where the file has 0.
    clv_wire_target head = {target->mWeight == 1 ? 0 : target->mWeight,
                            mesh->mMethod == aiMorphingMethod_MORPH_RELATIVE};
    size_t whole = mesh->mNumVertices * sizeof *target->mVertices;
    size_t positions = target->mVertices && target->mNumVertices == mesh->mNumVertices ? whole : 0;
    size_t normals = target->mNormals && mesh->mNormals ? positions : 0;
    channel_begin(CLV_WIRE_TARGET, 0, target->mName.data, sizeof head + positions + normals);
    channel_put(&head, sizeof head);
    channel_put(target->mVertices, positions);
    channel_put(target->mNormals, normals);
}

void describe_deformation(const struct aiMesh *mesh)
{
    for (unsigned i = 0; mesh->mBones && i < mesh->mNumBones; i++)
        if (mesh->mBones[i])
            describe_bone(mesh->mBones[i]);
    for (unsigned i = 0; mesh->mAnimMeshes && i < mesh->mNumAnimMeshes; i++)
        describe_target(mesh, mesh->mAnimMeshes[i]);
}

static void put_number(double number)
{
    channel_put(&number, sizeof number);
}

static void describe_vector_keys(const char *node, clv_channel channel,
                                 const struct aiVectorKey *keys, size_t count, double rate)
{
    if (!keys || !count)
        return;
    channel_begin(CLV_WIRE_KEYS, channel, node, count * 4 * sizeof(double));
    for (size_t i = 0; i < count; i++)
        put_number(keys[i].mTime / rate);
    for (size_t i = 0; i < count; i++) {
        double value[] = {keys[i].mValue.x, keys[i].mValue.y, keys[i].mValue.z};
        channel_put(value, sizeof value);
    }
}

static void describe_node_keys(const struct aiNodeAnim *from, double rate)
{
    const char *node = from->mNodeName.data;
    describe_vector_keys(node, CLV_TRANSLATION, from->mPositionKeys, from->mNumPositionKeys, rate);
    describe_vector_keys(node, CLV_SCALE, from->mScalingKeys, from->mNumScalingKeys, rate);
    const struct aiQuatKey *keys = from->mRotationKeys;
    size_t count = from->mNumRotationKeys;
    if (!keys || !count)
        return;
    channel_begin(CLV_WIRE_KEYS, CLV_ROTATION, node, count * 5 * sizeof(double));
    for (size_t i = 0; i < count; i++)
        put_number(keys[i].mTime / rate);
    for (size_t i = 0; i < count; i++) {
        double value[] = {keys[i].mValue.x, keys[i].mValue.y, keys[i].mValue.z, keys[i].mValue.w};
        channel_put(value, sizeof value);
    }
}

static void describe_morph_keys(const struct aiMeshMorphAnim *from, double rate)
{
    size_t count = 0;
    for (unsigned i = 0; i < from->mNumKeys; i++)
        count += from->mKeys[i].mNumValuesAndWeights;
    channel_begin(CLV_WIRE_MORPH_KEYS, 0, from->mName.data, count * sizeof(clv_wire_morph_key));
    for (unsigned i = 0; i < from->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &from->mKeys[i];
        for (unsigned k = 0; k < key->mNumValuesAndWeights; k++) {
            clv_wire_morph_key sent = {key->mTime / rate, key->mWeights[k], key->mValues[k]};
            channel_put(&sent, sizeof sent);
        }
    }
}

void describe_animation(const struct aiAnimation *animation)
{
    double rate =
        animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : USUAL_TICKS_A_SECOND;
    channel_record(CLV_WIRE_CLIP, animation->mNumMeshChannels, animation->mName.data, NULL, 0);
    for (unsigned i = 0; animation->mChannels && i < animation->mNumChannels; i++)
        if (animation->mChannels[i])
            describe_node_keys(animation->mChannels[i], rate);
    for (unsigned i = 0; animation->mMorphMeshChannels && i < animation->mNumMorphMeshChannels; i++)
        if (animation->mMorphMeshChannels[i])
            describe_morph_keys(animation->mMorphMeshChannels[i], rate);
}
