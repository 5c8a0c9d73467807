// Putting several files in place together.
#ifndef CLV_BASE_FILE_H
#define CLV_BASE_FILE_H

#include <cleave/base.h>

// What follows the last slash of a path of this system.
const char *clv_file_name(const char *path);

// Ends the writing and gives up the descriptor. The draft then has its hidden name.
bool clv_file_close(clv_file *file, clv_error *error);

// Commits all the files or, as far as the file system can undo a rename, none.
bool clv_file_commit_all(clv_file *const *files, size_t count, clv_error *error);

#endif
