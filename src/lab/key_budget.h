/* How much work a key may set off. */
#pragma once

#include "core/base/budget.h"

/* A fuzzer's build steps far more slowly than the counts suppose, and learns nothing from it. */
#ifdef __has_feature
#if __has_feature(coverage_sanitizer)
#define BUILD_SLOWNESS 500
#endif
#endif
#ifndef BUILD_SLOWNESS
#define BUILD_SLOWNESS 1
#endif

/* The most that one key may cost before the screen answers; the rest is left to later ticks. */
enum { KEY_BUDGET = 10000000 / BUILD_SLOWNESS };

/* And the opening of the lab, for which nobody counts a twentieth of a second. */
enum { OPENING_BUDGET = 5 * KEY_BUDGET };
