/* Unit tests: `TEST(name) { ... }` in any file of a test program registers itself. */
#pragma once

#include "model/scenario.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

void test_register(const char *name, void (*function)(void **state));

#define TEST(name)                                                                                 \
    static void name(void **state);                                                                \
    [[gnu::constructor]] static void register_##name(void)                                         \
    {                                                                                              \
        test_register(#name, name);                                                                \
    }                                                                                              \
    static void name([[maybe_unused]] void **state)

/* Freed after each test. */
extern struct pm_arena test_arena;
extern struct pm_error test_error;

void test_check_between(double actual, double least, double most, const char *what,
                        const char *file, int line);
void test_check_close(double actual, double expected, double tolerance, const char *what,
                      const char *file, int line);
void test_check_outcome(bool succeeded, const char *fragment, const char *file, int line);

#define assert_between(actual, least, most)                                                        \
    test_check_between(actual, least, most, #actual, __FILE__, __LINE__)
/* `tolerance` is relative. */
#define assert_close(actual, expected, tolerance)                                                  \
    test_check_close(actual, expected, tolerance, #actual, __FILE__, __LINE__)
/* For calls that take `&test_error`. */
#define assert_succeeds(call) test_check_outcome(call, nullptr, __FILE__, __LINE__)
#define assert_fails(call, fragment) test_check_outcome(call, fragment, __FILE__, __LINE__)

/* `settings` is "n=100 threads=1". `model` may be nullptr. These live in `test_arena`. */
struct pm_scenario *test_scenario(const char *machine, const char *model, const char *settings);
struct pm_prediction *test_predict(const char *machine, const char *model, const char *settings);

/* Writes a file in a folder that is removed after the test, and returns its path. */
const char *test_file(const char *name, const char *content);

/* The path of a file of the source tree. */
const char *test_source_path(const char *relative);
