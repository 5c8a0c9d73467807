#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

void clv_error_set(clv_error *error, clv_error_code code, const char *format, ...)
{
    if (!error)
        return;
    error->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    clv_text_clean(error->message);
}

void clv_error_prefix(clv_error *error, const char *format, ...)
{
    if (!error)
        return;
    clv_error cause = *error;
    char place[sizeof error->message / 2]; // A long path must leave room for the cause.
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    // The cause stands last, so a chain of places that is too long loses its middle.
    size_t room = sizeof error->message - strlen(place) - sizeof ": ...";
    size_t length = strlen(cause.message), lost = length > room ? length - room : 0;
    clv_error_set(error, cause.code, "%s: %s%s", place, lost ? "..." : "", cause.message + lost);
}
