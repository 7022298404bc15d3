/* Any bytes are either a table whose chosen rows are finite and in order, or a mistake with a
 * message. What follows the first NUL, if there is one, is a match to try on it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/observations.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void check_rows(const Observations *observations)
{
    if (observations->count == 0 || observations->times[0] != 0)
        abort();
    for (size_t i = 1; i < observations->count; i++)
        if (!(observations->times[i] >= observations->times[i - 1]) ||
            observations->lines[i] <= observations->lines[i - 1] ||
            isinf(observations->matches.items[0].values[i]))
            abort();
}

static void try_choice(const DataFile *file, Strings matches, Strings conditions)
{
    static const char *const names[] = {"x", "theta"};
    Observations observations = {0};
    Error error = {0};
    DataChoice choice = {matches, conditions, 0, INFINITY, {names, COUNT(names)}};
    if (observations_choose(&observations, file, choice, &error))
        check_rows(&observations);
    else if (!error.message[0])
        abort();
    observations_destroy(&observations);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static const char *const by_number[] = {"t = $1", "x = $2"};
    Text input = {0};
    text_add_bytes(&input, (const char *)bytes, length);
    const char *text = text_string(&input);
    size_t table_length = strlen(text);
    DataFile file = {0};
    Error error = {0};
    if (data_file_parse(&file, "fuzz", text, table_length, &error)) {
        try_choice(&file, (Strings){0}, (Strings){0});
        try_choice(&file, (Strings){by_number, 2}, (Strings){0});
        const char *typed = table_length < length ? text + table_length + 1 : "x";
        try_choice(&file, (Strings){&typed, 1}, (Strings){0});
        try_choice(&file, (Strings){by_number, 2}, (Strings){&typed, 1});
    } else if (!error.message[0]) {
        abort();
    }
    data_file_destroy(&file);
    text_destroy(&input);
    return 0;
}
