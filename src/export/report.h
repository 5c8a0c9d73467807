// What the writers of figures and models share: warnings, and names that are safe to write.
#ifndef CLV_EXPORT_REPORT_H
#define CLV_EXPORT_REPORT_H

#include <cleave/export.h>

// Tells the caller of something that the format cannot hold, if `applies`. False if they object.
bool clv_export_warn(const clv_export_def *def, bool applies, clv_warning warning,
                     const char *message, clv_error *error);

enum { CLV_LABEL_BYTES = 128 };

typedef struct clv_label {
    char text[CLV_LABEL_BYTES];
} clv_label;

// The start of a name, as valid UTF-8 on one line. '_' stands for a control character, for a byte
// that is not text, and for each of `forbidden`.
clv_label clv_label_of(const char *name, const char *forbidden);

#endif
