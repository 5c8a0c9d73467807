// Finding the helper programs that were installed with the library.
// Neither the current folder nor PATH has any part in it.
#ifndef CLV_IMPORT_INSTALLED_H
#define CLV_IMPORT_INSTALLED_H

#include "import/import.h"

// The folders to look in, up to a NULL. A relative one starts from the folder of the program or the
// shared library that holds this code.
extern const char *const clv_helper_places[];

bool clv_find_installed(const char *name, clv_path *path, clv_error *error);

#endif
