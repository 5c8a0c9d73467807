#include "base/error.h"
#include "support/test.h"

static const char *const cleaned[][2] = {
    {"plain \303\233 \346\227\245 \360\237\231\202",
     "plain \303\233 \346\227\245 \360\237\231\202"},
    {"a\n\033b\177", "a  b?"},
    {"\302\200\302\233\302\237\302\240", "???\302\240"},   // C1, and the first character after.
    {"\233\351x\342\200", "??x??"},                        // Stray bytes, and half a character.
    {"\300\233\355\240\200\364\220\200\200", "?????????"}, // Too long, a surrogate, too high.
    {"\342\200\256\342\200\254\342\201\246\342\201\251\342\200\250\330\234", "??????"},
};

LOOP_TEST(a_message_holds_only_what_is_safe_to_show, sizeof cleaned / sizeof *cleaned)
{
    clv_error_set(&test_error, CLV_ERROR_FORMAT, "%s", cleaned[_i][0]);
    ck_assert_str_eq(test_error.message, cleaned[_i][1]);
}
