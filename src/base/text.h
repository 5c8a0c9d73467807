// Making text from a file safe to show.
#ifndef CLV_BASE_TEXT_H
#define CLV_BASE_TEXT_H

#include <cleave/base.h>

// Replaces, in place, each character that clv_text_next() finds unsafe: an ASCII control with a
// space, since most stand between words, and any other with '?'.
void clv_text_clean(char *text);

#endif
