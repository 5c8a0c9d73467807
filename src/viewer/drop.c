#include "viewer/drop.h"

#include "cli/common/table.h"

#include <stdlib.h>

typedef struct drop {
    struct drop *earlier;
    cli_words paths; // Each is SDL's to free.
} drop;

static bool add_path(drops *self, const char *path)
{
    if (!self->gathering) {
        drop *latest = malloc(sizeof *latest);
        if (!latest)
            return false;
        *latest = (drop){.earlier = self->latest};
        self->latest = latest;
        self->gathering = true;
    }
    return cli_read_word(NULL, path, &self->latest->paths, &(clv_error){0});
}

static void retarget(cli_options *options, cli_words paths)
{
    options->inputs = paths;
    options->styles = options->sections = options->hidden = options->only = (cli_words){0};
    options->hatch_spacing = 0;
    options->camera = options->layers = options->animation = NULL;
    options->eye = options->target = options->up = (cli_point){0};
    options->near_distance = options->far_distance = 0;
    if (options->ortho > 0)
        options->ortho = -1;
}

bool drops_handle(drops *self, const SDL_DropEvent *event, cli_options *options)
{
    if (event->type != SDL_DROPCOMPLETE) {
        if (event->type != SDL_DROPFILE || !event->file[0] || !add_path(self, event->file))
            SDL_free(event->file);
        return false;
    }
    bool complete = self->gathering && self->latest->paths.count > 0;
    self->gathering = false;
    if (complete)
        retarget(options, self->latest->paths);
    return complete;
}

void drops_free(drops *self)
{
    while (self->latest) {
        drop *latest = self->latest;
        self->latest = latest->earlier;
        for (size_t i = 0; i < latest->paths.count; i++)
            SDL_free((char *)latest->paths.items[i]);
        free(latest->paths.items);
        free(latest);
    }
}
