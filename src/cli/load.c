/* From the command line to a system, its setup and a sim. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "draw/must.h"

static Status refuse_system(const Options *options, const Error *error)
{
    const char *name = options->system;
    if (options->command == &command_lab && command_guess(name) && access(name, F_OK) != 0 &&
        !error->file[0])
        return report_text(STATUS_USAGE, "'%s' is no command, system or file; did you mean '%s'?",
                           name, command_guess(name));
    return report(STATUS_FAILED, error);
}

static bool has_own_values(const Options *options)
{
    return options_have(options, &option_preset) ||
           options->settings.count + options->sweeps.count > 0;
}

/* Builds the system for the counts that the command line gives, so that the settings can then name
 * its elements in any order. What is wrong with them is told when they are applied. */
static bool follow_counts(const Options *options, System **system, Error *error)
{
    Setup *setup = must(setup_new((*system)->model)), *fitted = NULL;
    const char *preset = options_value(options, &option_preset).text;
    if (preset)
        setup_apply_preset(setup, preset, error);
    for (size_t i = 0; i < options->settings.count; i++)
        setup_assign_text(setup, options->settings.items[i], NULL, error);
    setup_let_elements_go(setup);
    bool moved = setup_resolve(setup, error) && setup_counts_moved(setup);
    System *rebuilt = moved ? system_for_setup(*system, setup, &fitted, error) : NULL;
    setup_free(setup);
    setup_free(fitted);
    if (rebuilt) {
        system_free(*system);
        *system = rebuilt;
    }
    return rebuilt || !moved;
}

static Status apply_settings(const Options *options, Setup *setup)
{
    Error error;
    Warnings warnings = {0};
    const char *preset = options_value(options, &option_preset).text;
    bool applied = !preset || setup_apply_preset(setup, preset, &error);
    for (size_t i = 0; applied && i < options->settings.count; i++)
        applied = setup_assign_text(setup, options->settings.items[i], &warnings, &error);
    report_warnings(&warnings);
    free(warnings.items);
    if (!applied)
        return report(STATUS_USAGE, &error);
    if (options->sweeps.count == 0 && !setup_resolve(setup, &error))
        return report(has_own_values(options) ? STATUS_USAGE : STATUS_FAILED, &error);
    return STATUS_OK;
}

Status load_system(const Options *options, System **system, Setup **setup)
{
    Error error;
    *setup = NULL;
    *system = system_load(options->system, &error);
    if (!*system)
        return refuse_system(options, &error);
    report_warnings(&(*system)->model->warnings);
    bool built = (*system)->model->counts.count == 0 || follow_counts(options, system, &error);
    *setup = must(setup_new((*system)->model));
    Status status = built ? apply_settings(options, *setup) : report(STATUS_USAGE, &error);
    if (status != STATUS_OK) {
        setup_free(*setup);
        system_free(*system);
        *setup = NULL;
        *system = NULL;
    }
    return status;
}

/* A motion that cannot go on from its first instant is a failed run. Any other refusal is the
 * command line's fault if the system starts when it is left alone. */
Status blame_for_start(const System *system, const Error *error)
{
    if (error->kind == ERROR_MOTION || error->kind == ERROR_MEMORY)
        return STATUS_FAILED;
    Error other;
    Setup *plain = must(setup_new(system->model));
    Sim *sim = sim_new(system, plain, (Stepping){0}, &other);
    Status status = sim ? STATUS_USAGE : STATUS_FAILED;
    sim_free(sim);
    setup_free(plain);
    return status;
}

Status start_sim(const Options *options, const System *system, const Setup *setup, Sim **sim)
{
    Error error;
    *sim = sim_new(system, setup, options_stepping(options), &error);
    if (!*sim)
        return report(blame_for_start(system, &error), &error);
    if (sim_note(*sim))
        report_note(sim_note(*sim));
    return STATUS_OK;
}
