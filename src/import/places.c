// The only file that differs between the build tree and an installation: see mk/import.mk.
#include "import/installed.h"

const char *const clv_helper_places[] = {CLV_HELPER_PLACES, NULL};
