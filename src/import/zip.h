// Reading the members of a zip archive that is in memory, with libzip.
#ifndef CLV_IMPORT_ZIP_H
#define CLV_IMPORT_ZIP_H

#include "import/import.h"

// Any thread may read from it. They unpack in turn, so a writer must not read from it again.
typedef struct clv_zip clv_zip;

// `file` must outlive the archive. All that is read from it may unpack to `limit` bytes: the member
// that would pass that fails with CLV_ERROR_LIMIT, before any of it is unpacked.
clv_zip *clv_zip_open(clv_context *context, clv_bytes file, uint64_t limit, clv_error *error);
void clv_zip_close(clv_zip *zip); // Accepts NULL.

// Members count from 0, in the archive's order. A folder's name ends in a slash.
uint32_t clv_zip_count(const clv_zip *zip);
const char *clv_zip_name(const clv_zip *zip, uint32_t member);
uint64_t clv_zip_size(const clv_zip *zip, uint32_t member);

// The first member with this name, or CLV_NONE. ASCII letters match in any case, a backslash is a
// slash, and slashes at the start do not count.
uint32_t clv_zip_find(const clv_zip *zip, const char *name);

// Unpacks a member a piece at a time, and checks its size and checksum. As below, the message of a
// failure does not name the member.
bool clv_zip_stream(clv_zip *zip, uint32_t member, clv_writer writer, clv_error *error);

// Unpacks a whole member, which may be empty. Free `bytes` with clv_free().
bool clv_zip_read(clv_zip *zip, uint32_t member, clv_bytes *file, clv_error *error);

#endif
