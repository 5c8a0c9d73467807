// The entry point of cleave-assimp. The library's side is in src/import/assimp.
#include "assimp/helper.h"

#include <assimp/cimport.h>

// Assimp would otherwise guess at any file from its contents.
static bool has_known_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && dot[1] && !strchr(dot, '/') && aiIsExtensionSupported(dot);
}

static const struct aiScene *import(message input)
{
    if (!has_known_extension(input.name))
        channel_fail(CLV_WIRE_UNSUPPORTED,
                     "its extension is not that of a model, a map or a scene, such as .glb, "
                     ".obj, .stl, .ply, .map, .json or .clv");
    repair_input(&input);
    const struct aiScene *scene = aiImportFileEx(input.name, 0, files_start(input));
    if (!scene)
        channel_fail(CLV_WIRE_REFUSED, aiGetErrorString());
    files_finish();
    repair_up_axis(scene);
    return scene;
}

int main(void)
{
    sandbox_enter("cleave-assimp");
    channel_record(CLV_WIRE_HELLO, CLV_WIRE_VERSION, "", NULL, 0);
    describe_scene(import(channel_ask()));
    channel_record(CLV_WIRE_END, 0, "", NULL, 0);
    channel_ask(); // Which never returns: the system is far quicker to free the scene.
    return 0;
}
