/* pendula [SYSTEM] */
#include "cli/lab_command.h"

#include <string.h>

#include "term/live.h"
#include "term/signals.h"

/* Smooth to the eye, and cheap enough for a class to share one core. */
static const double usual_fps = 50;

Status load_for_lab(const Options *options, System **system, Setup **setup)
{
    *system = NULL;
    *setup = NULL;
    if (!options->system)
        return STATUS_OK;
    Status status = load_system(options, system, setup);
    if (status != STATUS_OK)
        return status;
    Sim *trial;
    status = start_sim(options, *system, *setup, &trial);
    sim_free(trial);
    if (status != STATUS_OK) {
        setup_free(*setup);
        system_free(*system);
    }
    return status;
}

Lab *open_lab(const Options *options, System *system, Setup *setup, Look look, bool kiosk,
              Error *error)
{
    LabOptions choices = {.look = look,
                          .stepping = options->stepping,
                          .paused = options_have(options, WITH(PAUSED)),
                          .kiosk = kiosk};
    return lab_new(system, setup, choices, error);
}

void honour_signals(void)
{
    if (signals_ending())
        signals_obey(signals_ending());
}

/* Takes over the system and the setup. */
static Status run_on_terminal(const Options *options, System *system, Setup *setup)
{
    LiveOptions live = {.fps = options->fps > 0 ? options->fps : usual_fps,
                        .kiosk = options_have(options, WITH(KIOSK)),
                        .record = options->record,
                        .replace = options_have(options, WITH(FORCE))};
    TerminalOptions wanted = {.wish = options->look,
                              .fps = live.fps,
                              .mouse = !options_have(options, WITH(NO_MOUSE)),
                              .captive = live.kiosk,
                              .stdin_taken = system && strcmp(options->system, "-") == 0};
    Error error;
    Terminal *terminal = terminal_open(wanted, &error);
    if (!terminal) {
        setup_free(setup);
        system_free(system);
        return report(STATUS_FAILED, &error);
    }
    Lab *lab = open_lab(options, system, setup, terminal_look(terminal), live.kiosk, &error);
    if (lab && terminal_hint(terminal))
        lab_notify(lab, terminal_hint(terminal));
    bool ran = lab && live_run(lab, terminal, live, &error);
    bool gone = terminal_is_gone(terminal);
    lab_free(lab);
    terminal_close(terminal);
    if (!ran)
        return report(STATUS_FAILED, &error);
    if (error.message[0] && !gone)
        report_note(&error);
    return gone ? STATUS_FAILED : STATUS_OK;
}

Status command_lab(const Options *options)
{
    if (options->record && options_have(options, WITH(KIOSK)))
        return report_text(STATUS_USAGE, "--kiosk writes no files, so it cannot go with --record");
    if (options->record && strcmp(options->record, "-") == 0)
        return report_text(STATUS_USAGE, "--record needs a file: the lab is on standard output");
    System *system;
    Setup *setup;
    Status status = load_for_lab(options, &system, &setup);
    if (status == STATUS_OK)
        status = run_on_terminal(options, system, setup);
    honour_signals();
    return status;
}
