// The benchmark's command line, and running its sections.
#include "bench.h"
#include "peer/support.h"

#include <fnmatch.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] =
    "usage: bench [OPTION]... [SECTION]...\n"
    "  --data DIR      real models and maps, in place of generated scenes\n"
    "  --scene A,B     only the scenes that match these patterns\n"
    "  --size WxH      (1920x1080)\n"
    "  --threads N     for each contender (2)\n"
    "  --frames N      along the orbit (6)\n"
    "  --rounds N      each frame counts with its best round (3)\n"
    "  --isa NAME      only this instruction set\n"
    "  --no-peers      time cleave alone, as for a profile\n"
    "  --save DIR      keep each contender's last picture\n"
    "  --build DIR     where the programs are (build)\n"
    "  --baseline FILE another release's cleave, as the peer of the section clv\n"
    "sections (all):\n";

enum { MOST_SECTIONS = 64, MOST_REPEATS = 100000 };

typedef struct section {
    int rank;
    const char *name, *title;
    void (*run)(void);
} section;

static section sections[MOST_SECTIONS];
static int section_count;

bench_options bench = {.build = "build",
                       .scenes = "*",
                       .width = 1920,
                       .height = 1080,
                       .threads = 2,
                       .frames = 6,
                       .rounds = 3,
                       .peers = true};

void bench_register(int rank, const char *name, const char *title, void (*run)(void))
{
    if (section_count == MOST_SECTIONS)
        peer_fail("too many sections");
    int place = section_count++;
    for (; place > 0 && sections[place - 1].rank > rank; place--)
        sections[place] = sections[place - 1];
    sections[place] = (section){rank, name, title, run};
}

bool bench_wants_scene(const char *name)
{
    for (const char *next = bench.scenes; *next; next += *next == ',') {
        int length = (int)strcspn(next, ",");
        if (fnmatch(bench_text("%.*s", length, next), name, FNM_CASEFOLD) == 0)
            return true;
        next += length;
    }
    return false;
}

static _Noreturn void exit_with_usage(FILE *out)
{
    fputs(usage, out);
    for (int i = 0; i < section_count; i++)
        fprintf(out, "  %-15s %s\n", sections[i].name, sections[i].title);
    exit(out == stdout ? 0 : 2);
}

static clv_isa read_isa(const char *name)
{
    for (clv_isa isa = CLV_ISA_AUTO; clv_isa_name(isa); isa++)
        if (strcmp(name, clv_isa_name(isa)) == 0 && clv_isa_available(isa))
            return isa;
    peer_fail("this processor has no instruction set '%s'", name);
}

static void read_size(const char *text)
{
    double size[2];
    peer_read_numbers(text, 'x', size, 2);
    bench.width = peer_whole_number(size[0], CLV_MAX_IMAGE_SIDE);
    bench.height = peer_whole_number(size[1], CLV_MAX_IMAGE_SIDE);
}

static int read_count(const char *text)
{
    double count;
    peer_read_numbers(text, ',', &count, 1);
    return peer_whole_number(count, MOST_REPEATS);
}

static void read_options(int argc, char **argv)
{
    static const struct option options[] = {{"data", 1, NULL, 'd'},
                                            {"scene", 1, NULL, 's'},
                                            {"size", 1, NULL, 'z'},
                                            {"threads", 1, NULL, 't'},
                                            {"frames", 1, NULL, 'f'},
                                            {"rounds", 1, NULL, 'r'},
                                            {"isa", 1, NULL, 'i'},
                                            {"no-peers", 0, NULL, 'n'},
                                            {"save", 1, NULL, 'o'},
                                            {"build", 1, NULL, 'b'},
                                            {"baseline", 1, NULL, 'l'},
                                            {"help", 0, NULL, 'h'},
                                            {0}};
    for (int letter; (letter = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (letter) {
        case 'd':
            bench.data = optarg;
            break;
        case 's':
            bench.scenes = optarg;
            break;
        case 'z':
            read_size(optarg);
            break;
        case 't':
            bench.threads = read_count(optarg);
            break;
        case 'f':
            bench.frames = read_count(optarg);
            break;
        case 'r':
            bench.rounds = read_count(optarg);
            break;
        case 'i':
            bench.isa = read_isa(optarg);
            break;
        case 'n':
            bench.peers = false;
            break;
        case 'o':
            bench.save = optarg;
            break;
        case 'l':
            bench.baseline = optarg;
            break;
        case 'b':
            bench.build = optarg;
            break;
        default:
            exit_with_usage(letter == 'h' ? stdout : stderr);
        }
    }
}

static const section *find_section(const char *name)
{
    for (int i = 0; i < section_count; i++)
        if (strcmp(sections[i].name, name) == 0)
            return &sections[i];
    fprintf(stderr, "bench: there is no section '%s'\n", name);
    exit_with_usage(stderr);
}

// In a new process, no section inherits another's threads, heap or peak of memory.
static bool run_section(const section *wanted)
{
    printf("\n### %s: %s\n\n", wanted->name, wanted->title);
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        bench.section = wanted->name;
        wanted->run();
        exit(0);
    }
    int status;
    if (child > 0 && waitpid(child, &status, 0) == child && status == 0)
        return true;
    fprintf(stderr, "bench: section '%s' failed\n", wanted->name);
    return false;
}

int main(int argc, char **argv)
{
    read_options(argc, argv);
    for (int i = optind; i < argc; i++)
        find_section(argv[i]);
    printf("cleave %s at %dx%d on %d threads, with %s scenes. Times are in milliseconds: the mean "
           "of %d frames, each the best of %d rounds.\n",
           clv_version(), bench.width, bench.height, bench.threads,
           bench.data ? "real" : "generated", bench.frames, bench.rounds);
    bool passed = true;
    for (int i = optind; i < argc; i++)
        passed &= run_section(find_section(argv[i]));
    for (int i = 0; optind == argc && i < section_count; i++)
        passed &= run_section(&sections[i]);
    return passed ? 0 : 1;
}
