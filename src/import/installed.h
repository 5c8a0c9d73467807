// Finding what was installed with the library: the helper program, and libraries bundled beside it.
// Neither the current folder nor PATH has any part in it.
#ifndef CLV_IMPORT_INSTALLED_H
#define CLV_IMPORT_INSTALLED_H

#include "import/import.h"

// The folders to look in, up to a NULL. A relative one starts from the folder of the program or the
// shared library that holds this code.
extern const char *const clv_helper_places[];

// `mode` is as for access(). `kind` is a word for the message, such as "program".
bool clv_find_installed(const char *kind, const char *name, int mode, clv_path *path,
                        clv_error *error);

#endif
