// Getting Assimp to read what it would pass over, and to turn what it would leave lying.
#include "assimp/helper.h"

#include <assimp/cimport.h>
#include <stdio.h>
#include <strings.h>

static char *find_from(const message *file, const char *from, const void *text, size_t size)
{
    return memmem(from, (size_t)(file->body + file->size - from), text, size);
}

// An FBX property is a name, a type, a label, flags and a value. Assimp drops one whose type it
// does not know, and the type of these is their name again. What the new type saves goes to the
// label, so that no offset moves.
static void retype_property(const message *file, const char *name, const char *type)
{
    size_t length = strlen(name), saved = length - strlen(type);
    char quoted[32], counted[32] = {'S', (char)length};
    snprintf(quoted, sizeof quoted, "\"%s\"", name);
    memcpy(counted + 5, name, length + 1);
    const char *end = file->body + file->size;
    for (char *at = file->body; (at = find_from(file, at, quoted, length + 2));) {
        for (at += length + 2; at < end && (*at == ',' || *at == ' ' || *at == '\t');)
            at++;
        if ((size_t)(end - at) < length + 2 || memcmp(at, quoted, length + 2) != 0)
            continue;
        char *close = mempcpy(at + 1, type, length - saved);
        *close = '"';
        memset(close + 1, ' ', saved);
    }
    for (char *at = file->body; (at = find_from(file, at, counted, length + 5));) {
        at += length + 5;
        if ((size_t)(end - at) < length + 10 || memcmp(at, counted, length + 5) != 0)
            continue;
        uint32_t label_length;
        memcpy(&label_length, at + length + 6, sizeof label_length);
        label_length += (uint32_t)saved;
        at[1] = (char)(length - saved);
        char *label = mempcpy(at + 5, type, length - saved);
        *label = 'S';
        memcpy(label + 1, &label_length, sizeof label_length);
    }
}

// With a space or a line break round it, Assimp takes any axis for Y_UP.
static void trim_up_axis(const message *file)
{
    static const char opening[] = "<up_axis>", closing[] = "</up_axis>";
    char *start = find_from(file, file->body, opening, strlen(opening));
    char *end = start ? find_from(file, start, closing, strlen(closing)) : NULL;
    char *suffix = end ? memmem(start, (size_t)(end - start), "_UP", 3) : NULL;
    if (!suffix)
        return;
    char *word = memmove(start + strlen(opening), suffix - 1, 4);
    memset(mempcpy(word + 4, closing, strlen(closing)), ' ', (size_t)(end - word - 4));
}

void repair_input(const message *file)
{
    const char *extension = strrchr(file->name, '.');
    if (strcasecmp(extension, ".fbx") == 0) {
        retype_property(file, "Visibility", "double");
        retype_property(file, "Visibility Inheritance", "int");
    } else if (strcasecmp(extension, ".dae") == 0) {
        trim_up_axis(file);
    }
}

const struct aiMetadataEntry *find_metadata(const struct aiMetadata *data, const char *key)
{
    for (unsigned i = 0; data && i < data->mNumProperties; i++)
        if (strcmp(data->mKeys[i].data, key) == 0 && data->mValues[i].mData)
            return &data->mValues[i];
    return NULL;
}

double metadata_number(const struct aiMetadata *data, const char *key, double fallback)
{
    const struct aiMetadataEntry *entry = find_metadata(data, key);
    switch (entry ? entry->mType : AI_META_MAX) {
    case AI_BOOL:
        return *(const bool *)entry->mData;
    case AI_INT32:
        return *(const int32_t *)entry->mData;
    case AI_FLOAT:
        return *(const float *)entry->mData;
    default:
        return fallback;
    }
}

// FBX names the axes that point up and to the front. Later versions of Assimp turn the root
// themselves.
void repair_up_axis(const struct aiScene *scene)
{
    const struct aiMetadata *data = scene->mMetaData;
    struct aiMatrix4x4 identity,
        *root = scene->mRootNode ? &scene->mRootNode->mTransformation : NULL;
    aiIdentityMatrix4(&identity);
    double up = metadata_number(data, "UpAxis", -1), front = metadata_number(data, "FrontAxis", 2);
    if (!root || !(up >= 0 && up <= 2) || !aiMatrix4AreEqual(root, &identity))
        return;
    float y[3] = {0}, z[3] = {0};
    y[(int)up] = metadata_number(data, "UpAxisSign", 1) < 0 ? -1 : 1;
    if (front >= 0 && front <= 2 && (int)front != (int)up)
        z[(int)front] = metadata_number(data, "FrontAxisSign", 1) < 0 ? -1 : 1;
    else
        z[up == 2 ? 1 : 2] = up == 2 ? -1 : 1;
    *root = (struct aiMatrix4x4){y[1] * z[2] - y[2] * z[1],
                                 y[2] * z[0] - y[0] * z[2],
                                 y[0] * z[1] - y[1] * z[0],
                                 0,
                                 y[0],
                                 y[1],
                                 y[2],
                                 0,
                                 z[0],
                                 z[1],
                                 z[2],
                                 0,
                                 0,
                                 0,
                                 0,
                                 1};
}
