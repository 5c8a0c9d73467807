#include "export/report.h"

#include "base/error.h"
#include "base/sized.h"

bool clv_export_warn(const clv_export_def *def, bool applies, clv_warning warning,
                     const char *message, clv_error *error)
{
    clv_export_def own = clv_export_def_default();
    if (!clv_sized_read(clv_export_def, &own, def, error))
        return false;
    if (!applies)
        return true;
    bool passes = own.on_warning ? own.on_warning(own.user, warning, message)
                                 : !own.warn || own.warn(own.user, message);
    return passes ||
           clv_fail(error, CLV_ERROR_UNSUPPORTED, "%s [%s]", message, clv_warning_name(warning));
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
