// The files of a load from memory: the caller's input, and those that its callback supplies. No
// path of such a load means anything to the file system.
#ifndef CLV_IMPORT_MEMORY_FILES_H
#define CLV_IMPORT_MEMORY_FILES_H

#include "import/import.h"

typedef struct clv_memory_files clv_memory_files;

// It borrows `def` and `input`. NULL when memory runs out.
clv_memory_files *clv_memory_files_create(clv_context *context, const clv_load_def *def,
                                          const char *path, clv_bytes input);
void clv_memory_files_destroy(clv_memory_files *files); // Accepts NULL.

// The one spelling of a path: with slashes, and with "." and ".." resolved but for a leading "..".
// A folder's ends in a slash, unless it is "".
void clv_memory_path(const char *path, bool is_folder, clv_path *plain);

// Asks the callback the first time, from one thread at a time. The bytes are borrowed, and no zero
// follows them. A missing file gives CLV_ERROR_IO.
bool clv_memory_file(clv_memory_files *files, const char *path, clv_bytes *file, clv_error *error);

// Whether any call of that has run out of memory, so that a file may have been missed.
bool clv_memory_files_lacked_memory(const clv_memory_files *files);

#endif
