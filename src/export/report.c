#include "export/report.h"

#include "base/error.h"
#include "base/memory.h"

bool clv_export_warn(const clv_export_def *def, bool applies, const char *message, clv_error *error)
{
    clv_export_def own = clv_export_def_default();
    clv_sized_copy(&own, def);
    return !applies || !own.warn || own.warn(own.user, message) ||
           clv_fail(error, CLV_ERROR_UNSUPPORTED, "%s", message);
}

clv_label clv_label_of(const char *name, const char *forbidden)
{
    clv_label label = {{0}};
    for (size_t used = 0; *name;) {
        const char *start = name;
        bool kept = clv_text_next(&name, NULL) && !strchr(forbidden, *start);
        size_t count = kept ? (size_t)(name - start) : 1;
        if (used + count >= sizeof label.text - 1)
            break;
        memcpy(label.text + used, kept ? start : "_", count);
        used += count;
    }
    return label;
}
