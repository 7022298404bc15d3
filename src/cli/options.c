#include "cli/options.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/study/sweep.h"

static const GivenOption *last_given(const Options *options, const Option *option)
{
    for (size_t i = options->given.count; i-- > 0;)
        if (options->given.items[i].option == option)
            return &options->given.items[i];
    return NULL;
}

bool options_have(const Options *options, const Option *option)
{
    return last_given(options, option) != NULL;
}

OptionValue options_value(const Options *options, const Option *option)
{
    const GivenOption *given = last_given(options, option);
    return given ? given->value : (OptionValue){0};
}

static size_t available_cores(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef HAVE_SCHED_GETAFFINITY
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
#endif
    return count < 1 ? 1 : count > SWEEP_THREAD_LIMIT ? SWEEP_THREAD_LIMIT : (size_t)count;
}

Stepping options_stepping(const Options *options)
{
    size_t threads = options_value(options, &option_threads).count;
    return (Stepping){.method = (Method)options_value(options, &option_method).choice,
                      .method_chosen = options_have(options, &option_method),
                      .tolerance = options_value(options, &option_tol).number,
                      .dt = options_value(options, &option_dt).number,
                      .threads = threads > 0 ? threads : available_cores()};
}

LookWish options_look(const Options *options)
{
    LookWish look = {.color = (unsigned)options_value(options, &option_color).choice};
    for (size_t i = 0; i < options->given.count; i++) {
        const Option *option = options->given.items[i].option;
        if (option == &option_ascii || option == &option_braille)
            look.glyphs = option == &option_ascii ? WISH_ASCII : WISH_BRAILLE;
    }
    return look;
}

void options_destroy(Options *options)
{
    free(options->settings.items);
    free(options->sweeps.items);
    free(options->given.items);
}
