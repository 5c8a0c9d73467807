// The names in folders, for finding them in any letter case. Each folder is listed once, since a
// model may miss thousands of names in a folder of thousands.
#ifndef CLV_IMPORT_LISTING_H
#define CLV_IMPORT_LISTING_H

#include "import/import.h"

// Rewrites `name` as `folder` spells it, or returns false. Of several spellings it takes the least,
// since folders list their entries in no fixed order. A lack of memory is left in the load's cache.
bool clv_listing_respell(const clv_load *load, const char *folder, char *name);

#endif
