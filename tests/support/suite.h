/* What every test program shares. SOURCE_DIR and BUILD_DIR name the two trees. */
#pragma once

#include <check.h>
#include <math.h>
#include <stdint.h>

#include "core/base/memory.h"

/* Each test program defines this, adding its tests to the one case. */
void add_tests(TCase *tests);

#define ADD_TABLE_TEST(tests, test, table) tcase_add_loop_test(tests, test, 0, (int)COUNT(table))

#define assert_near(actual, expected, tolerance)                                                   \
    assert_near_at(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) assert_contains_at(text, part, __FILE__, __LINE__)

void assert_near_at(double actual, double expected, double tolerance, const char *what,
                    const char *file, int line);
void assert_contains_at(const char *text, const char *part, const char *file, int line);

/* A seeded uniform number in [low, high), the same on every machine. */
double random_between(uint64_t *seed, double low, double high);
