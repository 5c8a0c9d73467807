#include "base/library.h"
#include "support/test.h"

#include <math.h>

#define MATHS_FUNCTIONS(X) X(cbrt) X(hypot)
CLV_LIBRARY(maths, "libm.so.6", MATHS_FUNCTIONS)
CLV_LIBRARY(absent, "libcleave-absent.so.1", MATHS_FUNCTIONS)

#define OTHER_FUNCTIONS(X) X(cbrt) X(clv_version)
CLV_LIBRARY(older, "libm.so.6", OTHER_FUNCTIONS)

TEST(a_loaded_library_gives_its_functions)
{
    maths_library maths;
    assert_ok(load_maths(&maths, &test_error));
    ck_assert(maths.cbrt(8) == 2 && maths.hypot(3, 4) == 5);
}

TEST(a_missing_library_or_function_is_named)
{
    clv_error error;
    ck_assert(!load_absent(&(absent_library){0}, &error));
    ck_assert_int_eq(error.code, CLV_ERROR_UNSUPPORTED);
    ck_assert_ptr_nonnull(strstr(error.message, "libcleave-absent.so.1"));
    ck_assert(!load_older(&(older_library){0}, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "clv_version()"));
}
