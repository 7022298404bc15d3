/* Any bytes as a model: it is refused with a message, or it starts, moves and draws. The text after
 * a form feed is tried as a setting and as a condition. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/sim/trigger.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void check_message(const Error *error)
{
    Text text = {0};
    error_describe(error, "pendula", "", &text);
    require(error->message[0] && !strchr(text_string(&text), '\x1b'));
    text_destroy(&text);
}

static void move(Sim *sim, const char *phrase, ConditionKind kind)
{
    Error error;
    Trigger *trigger = trigger_parse(sim, phrase, kind, &error);
    size_t budget = 20000;
    if (sim_advance(sim, 1, trigger, &budget) >= SIM_STOPPED)
        check_message(sim_ending(sim));
    for (size_t i = 0; i < sim_column_count(sim); i++)
        require(sim_columns(sim)[i].role == COLUMN_WATCH || isfinite(sim_values(sim)[i]));
    Scene scene = {0};
    sim_draw(sim, &scene);
    scene_destroy(&scene);
    trigger_free(trigger);
}

static void start(const System *system, const char *phrase, size_t variety)
{
    Error error;
    Setup *setup = setup_new(system->model);
    if (!setup_assign_text(setup, phrase, NULL, &error))
        check_message(&error);
    if (system->model->settings.count > 0)
        setup_assign(setup, (SettingKey){variety % system->model->settings.count, 0}, phrase,
                     BARE_IS_SHOWN, NULL, &error);
    /* An engine of its own may be asked for millions of parts, which is slow but no fault. */
    Sim *sim = NULL;
    if (system->model->engine)
        setup_resolve(setup, &error);
    else if ((sim = sim_new(system, setup, (Stepping){.method = variety % METHOD_COUNT}, &error)))
        move(sim, phrase, variety % 2 ? CONDITION_HOLDS : CONDITION_CROSSING);
    else
        check_message(&error);
    sim_free(sim);
    setup_free(setup);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *feed = memchr(data, '\f', size);
    size_t length = feed ? (size_t)(feed - data) : size;
    char *phrase = feed ? strndup((const char *)feed + 1, size - length - 1) : strdup("");
    Error error;
    System *system = system_from_text("fuzz.mech", (const char *)data, length, &error);
    if (system)
        start(system, phrase, size);
    else
        check_message(&error);
    system_free(system);
    free(phrase);
    return 0;
}
