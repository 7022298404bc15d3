#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"

/* Only there to end a hang: no test is about speed. */
enum { TIMEOUT_SECONDS = 300 };

void assert_near_at(double actual, double expected, double tolerance, const char *what,
                    const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance))
        ck_abort_msg("%s:%d: %s is %.17g, not within %g of %.17g", file, line, what, actual,
                     tolerance, expected);
}

void assert_contains_at(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part))
        ck_abort_msg("%s:%d: \"%s\" is not in:\n%.3000s", file, line, part, text ? text : "NULL");
}

double random_between(uint64_t *seed, double low, double high)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    uint64_t bits = (*seed ^ (*seed >> 29)) * 0xbf58476d1ce4e5b9U;
    return low + (high - low) * (double)(bits >> 11) * 0x1p-53;
}

int main(int argc, char **argv)
{
    utf8_adopt_locale();
    const char *slash = argc > 0 ? strrchr(argv[0], '/') : NULL;
    Suite *suite = suite_create(slash ? slash + 1 : "pendula");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);

    check_set_max_msg_size(16384);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
