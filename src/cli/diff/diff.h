// The parts of `cleave diff`. Two files are treated as folders of one picture each.
#ifndef CLV_CLI_DIFF_H
#define CLV_CLI_DIFF_H

#include "cli/job.h"

#include <limits.h>
#include <sys/types.h>

typedef enum diff_state {
    DIFF_PASSED,
    DIFF_DIFFERS,
    DIFF_NEW,     // There is no expected picture.
    DIFF_MISSING, // There is no actual picture.
    DIFF_UPDATED, // It differed or was new, and --update has copied it.
    DIFF_ERROR,   // A file could not be read or written.
    DIFF_STATE_COUNT,
} diff_state;

typedef struct diff_result {
    char *name; // The path within both folders; for two files, that of the actual one.
    diff_state state;
    bool compared; // Both pictures were read, and the next two fields hold.
    clv_difference difference;
    cli_size expected_size, actual_size;
    char *problem; // The message of DIFF_ERROR.
} diff_result;

typedef struct diff_results {
    diff_result *items;
    size_t count, capacity;
} diff_results;

typedef struct diff_file_id {
    dev_t device;
    ino_t inode;
} diff_file_id;

// Files, under whatever names they have. Empty when zeroed.
typedef struct diff_files {
    diff_file_id *ids; // Sorted.
    size_t count;
} diff_files;

// The pictures of two folders, which no output may replace.
typedef struct diff_operands {
    diff_files expected, actual;
} diff_operands;

// Where one comparison reads and writes. `picture` may be NULL.
typedef struct diff_paths {
    const char *expected, *actual, *picture;
    const diff_operands *folders; // NULL for two files. In folders, a missing picture is a result.
} diff_paths;

// pair.c. Fills all of `result` but its name, or returns false and leaves it to the job's error.
bool diff_pair(cli_job *job, const diff_paths *paths, diff_result *result);

// folder.c
bool diff_add_name(diff_results *results, const char *name, clv_error *error);
void diff_free(diff_results *results);
bool diff_is_folder(const char *path);

// Adds the pictures under `folder`, except those under `skipped`, which may be NULL. The results
// are left sorted by name, with each name once.
bool diff_list_folder(const char *folder, const char *skipped, diff_results *results,
                      clv_error *error);

// Makes the folders on the way to a file.
bool diff_make_parents(const char *path, clv_error *error);

// Puts `folder`, `name` and `ending` together.
bool diff_join(char path[PATH_MAX], const char *folder, const char *name, const char *ending,
               clv_error *error);

// operands.c. Finds the files that the results' names have in `folder`. The caller frees `ids`.
bool diff_identify(const char *folder, const diff_results *results, diff_files *files,
                   clv_error *error);

// These fail if `path` is one of the files, or one of the command's two operands.
bool diff_protect(const diff_files *files, const char *path, clv_error *error);
bool diff_protect_operands(cli_job *job, const diff_operands *operands, const char *path);

// report.c
enum { DIFF_SUMMARY_SIZE = 1200 };
const char *diff_summarise(const diff_result *result, char text[DIFF_SUMMARY_SIZE]);
size_t diff_count(const diff_results *results, diff_state state);
size_t diff_count_failures(const diff_results *results); // Errors are not among them.
bool diff_report(cli_job *job, const diff_results *results, bool in_folders);

// junit.c
bool diff_write_junit(cli_job *job, const diff_results *results);

#endif
