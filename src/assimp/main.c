#include "assimp/helper.h"

#include <assimp/cimport.h>
#include <assimp/version.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

// Assimp would otherwise guess at any file from its contents.
static bool has_known_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && dot[1] && !strchr(dot, '/') && aiIsExtensionSupported(dot);
}

// Up to version 5.3, the 3MF reader frees the images that it leaves in the scene.
static bool loses_images(const char *path)
{
    return aiGetVersionMajor() == 5 && aiGetVersionMinor() <= 3 &&
           strcasecmp(strrchr(path, '.'), ".3mf") == 0;
}

static const struct aiScene *import(message input)
{
    if (!has_known_extension(input.name))
        channel_fail(CLV_WIRE_UNKNOWN_FORMAT, "");
    const struct aiScene *scene = aiImportFileEx(input.name, 0, files_start(input));
    if (!scene)
        channel_fail(CLV_WIRE_REFUSED, aiGetErrorString());
    if (loses_images(input.name))
        ((struct aiScene *)scene)->mNumTextures = 0;
    files_finish();
    return scene;
}

int main(void)
{
    struct stat input;
    if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        fputs("cleave-assimp is a part of cleave, which runs it when a file needs it.\n", stderr);
        return 2;
    }
    sandbox_enter();
    channel_record(CLV_WIRE_HELLO, CLV_WIRE_VERSION, "", NULL, 0);
    for (const struct aiScene *scene = NULL;;) {
        // The last scene is left to the system, which is far quicker to free it.
        message request = channel_ask();
        aiReleaseImport(scene);
        scene = import(request);
        describe_scene(scene);
        channel_record(CLV_WIRE_END, 0, "", NULL, 0);
    }
}
