// pinned [HASHES]
//
// Builds and draws the gallery in every way that must not change a byte: on each instruction set,
// on one thread and on several, with and without the reference painter. Each picture's hash must be
// the one in the file, which has a second one for the picture that is drawn with no trees. With no
// file it prints the hashes, after checking that the ways agree.
//
// It needs only the core, so it can be compiled for another processor and run under an emulator.
#include "support/scenes/gallery.h"

#define XXH_INLINE_ALL
#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum { LINE_SIZE = 128, MANY_THREADS = 3 };

static void draw_and_hash(const exhibit *shown, clv_renderer *renderer, bool treeless,
                          char line[LINE_SIZE])
{
    stage *s = shown->stage;
    clv_image image;
    stage_require(s, clv_image_allocate(s->context, shown->view.width, shown->view.height, &image,
                                        &s->error));
    stage_require(s, clv_render(renderer, s->scene, &shown->view, &image, NULL, &s->error));
    assert(image.pixels);
    uint64_t hash = XXH64(image.pixels, (size_t)image.pitch * image.height, 0);
    snprintf(line, LINE_SIZE, "%016" PRIx64 " %s%s\n", hash, shown->name,
             treeless ? " treeless" : "");
    clv_image_free(s->context, &image);
}

// If `pinned` is empty, the first picture fills it. Returns the number of ways that differ.
static int check_ways(exhibit *shown, clv_renderer *renderer, bool treeless, int threads,
                      char pinned[LINE_SIZE])
{
    // The debug shadings show how the picture was drawn.
    int painters = shown->view.shade < CLV_SHADE_FRAGMENTS ? 2 : 1, faults = 0;
    for (clv_isa isa = CLV_ISA_SCALAR; clv_isa_name(isa); isa++) {
        for (int reference = 0; reference < painters && clv_isa_available(isa); reference++) {
            shown->view.isa = isa;
            shown->view.reference = reference;
            char line[LINE_SIZE];
            draw_and_hash(shown, renderer, treeless, line);
            if (!pinned[0])
                memcpy(pinned, line, LINE_SIZE);
            if (strcmp(line, pinned) == 0)
                continue;
            fprintf(stderr, "%s: %s on %d threads%s gives %.16s, not %s", shown->name,
                    clv_isa_name(isa), threads, reference ? " with the reference painter" : "",
                    line, pinned);
            faults++;
        }
    }
    return faults;
}

static int check_exhibit(int index, bool treeless, int threads, char pinned[LINE_SIZE])
{
    clv_context_def def = clv_context_def_default();
    def.thread_count = threads;
    clv_context *context = clv_context_create(&def, NULL);
    if (!context)
        abort();
    stage *s = stage_create(context);
    exhibit shown;
    (treeless ? gallery_build_treeless : gallery_build)(index, s, &shown);
    clv_renderer *renderer = clv_renderer_create(context, &s->error);
    stage_require(s, renderer);
    int faults = check_ways(&shown, renderer, treeless, threads, pinned);
    clv_renderer_destroy(renderer);
    stage_destroy(s);
    clv_context_destroy(context);
    return faults;
}

static void report_success(void)
{
    printf("%d pinned hashes hold on", 2 * gallery_size());
    for (clv_isa isa = CLV_ISA_SCALAR; clv_isa_name(isa); isa++)
        if (clv_isa_available(isa))
            printf(" %s", clv_isa_name(isa));
    printf(", with 1 and %d threads\n", MANY_THREADS);
}

int main(int argc, char **argv)
{
    FILE *file = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (argc > 1 && !file) {
        perror(argv[1]);
        return 2;
    }
    int faults = 0;
    for (int line = 0; line < 2 * gallery_size(); line++) {
        int index = line % gallery_size();
        bool treeless = line >= gallery_size();
        char pinned[LINE_SIZE] = "";
        if (file && !fgets(pinned, sizeof pinned, file))
            snprintf(pinned, sizeof pinned, "a hash in %s\n", argv[1]);
        faults += check_exhibit(index, treeless, 1, pinned);
        faults += check_exhibit(index, treeless, MANY_THREADS, pinned);
        if (!file)
            fputs(pinned, stdout);
    }
    if (file)
        fclose(file);
    if (file && !faults)
        report_success();
    return faults > 0;
}
