// Well-known formats that are not read, and how to convert them.
#ifndef CLV_IMPORT_CONVERSIONS_H
#define CLV_IMPORT_CONVERSIONS_H

#include "import/import.h"

// Fails, with the format's name and a way to convert it, for a file of one of them.
bool clv_check_needs_no_conversion(const char *extension, clv_bytes file, clv_error *error);

// Adds the same to the message of a failure, for a format of which only some versions are read.
void clv_suggest_conversion(const char *extension, clv_bytes file, clv_error *error);

#endif
