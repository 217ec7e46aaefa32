/* cmocka, with the headers that it needs before it. */
#ifndef PB_TESTS_UNIT_H
#define PB_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A failed assertion ends the test by a long jump, which the analyser cannot see. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_non_null(pointer) ((pointer) ? (void)0 : abort())
#endif

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("expected \"%s\" in \"%s\"", part, text);                                     \
    } while (0)

/* A test is a static function named by a sentence: TEST(an_empty_range_is_refused) { ... } */
#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
