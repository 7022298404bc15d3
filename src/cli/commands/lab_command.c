/* pendula [SYSTEM] */
#include "cli/commands/lab_command.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "lab/lesson/tray.h"
#include "term/live.h"
#include "term/signals.h"

/* Smooth to the eye, and cheap enough for a class to share one core. */
static const double usual_fps = 30;
static const double LEAST_FPS = 0.1, GREATEST_FPS = 1000;

static bool read_fps(const Option *option, OptionValue *value, Error *error)
{
    return option_read_between(option, LEAST_FPS, GREATEST_FPS, value, error);
}

const Option option_fps = {"fps", "N", "frames a second", .read = read_fps};
const Option option_paused = {"paused", .help = "start paused"};
const Option option_no_mouse = {"no-mouse", .help = "leave the mouse to the terminal"};
const Option option_record = {"record", "FILE", .help = "record the lab as an asciicast"};
const Option option_kiosk = {"kiosk",
                             .help = "turn off the editor, and write nothing but hand-ins"};
const Option option_student = {"student", "NAME", .help = "who does the lesson, to save asking"};
const Option option_hand_in = {"hand-in", "FOLDER", .help = "where lessons are handed in"};

/* For exit_now, which may be called while the lab is busy. */
static Tray *tray;

Status load_for_lab(const Options *options, System **system, Setup **setup, LoadedData *data)
{
    *system = NULL;
    *setup = NULL;
    if (!options->system)
        return load_data(options, NULL, NULL, data);
    Status status = load_system(options, system, setup);
    if (status != STATUS_OK)
        return status;
    Sim *trial;
    status = start_sim(options, *system, *setup, &trial);
    sim_free(trial);
    if (status == STATUS_OK)
        status = load_data(options, *system, *setup, data);
    if (status != STATUS_OK) {
        setup_free(*setup);
        system_free(*system);
    }
    return status;
}

Lab *open_lab(const Options *options, System *system, Setup *setup, const LoadedData *data,
              Look look, bool kiosk, Error *error)
{
    LabOptions choices = {.look = look,
                          .stepping = options_stepping(options),
                          .paused = options_have(options, &option_paused),
                          .kiosk = kiosk,
                          .data = options_have(options, &option_data) ? &data->data : NULL,
                          .tray = tray,
                          .student = options_value(options, &option_student).text,
                          .shares_server = options_have(options, &option_kiosk)};
    return lab_new(system, setup, choices, error);
}

static void honour_signals(void)
{
    if (signals_ending())
        signals_obey(signals_ending());
}

static Status conclude(const Error *news, bool gone)
{
    Error error;
    if (tray && !tray_hand_in(tray, WORK_ABANDONED, &error) && !gone)
        return report_text(STATUS_FAILED, "your work was not handed in: %s", error.message);
    if (news->message[0] && !gone)
        report_note(news);
    return gone ? STATUS_FAILED : STATUS_OK;
}

/* Another thread is at work, so nothing may be tidied away from under it. */
static void exit_now(const Error *news, bool gone)
{
    Status status = conclude(news, gone);
    honour_signals();
    _exit((int)status);
}

/* Takes over the system and the setup. */
static Status run_on_terminal(const Options *options, System *system, Setup *setup,
                              const LoadedData *data, const char *lesson)
{
    double fps = options_value(options, &option_fps).number;
    LiveOptions live = {.exit_now = exit_now,
                        .fps = fps > 0 ? fps : usual_fps,
                        .kiosk = options_have(options, &option_kiosk),
                        .record = options_value(options, &option_record).text,
                        .replace = options_have(options, &option_force)};
    TerminalOptions wanted = {.wish = options_look(options),
                              .fps = live.fps,
                              .mouse = !options_have(options, &option_no_mouse),
                              .captive = live.kiosk,
                              .stdin_taken = system && strcmp(options->system, "-") == 0};
    Error error;
    Terminal *terminal = terminal_open(wanted, &error);
    if (!terminal) {
        setup_free(setup);
        system_free(system);
        return report(STATUS_FAILED, &error);
    }
    Lab *lab = open_lab(options, system, setup, data, terminal_look(terminal), live.kiosk, &error);
    if (lab && terminal_hint(terminal))
        lab_notify(lab, terminal_hint(terminal));
    bool ran = lab &&
               (!lesson || lab_open_lesson(lab, lesson,
                                           options_value(options, &option_student).text, &error)) &&
               live_run(lab, terminal, live, &error);
    bool gone = terminal_is_gone(terminal);
    lab_free(lab);
    terminal_close(terminal);
    return ran ? conclude(&error, gone) : report(STATUS_FAILED, &error);
}

Status run_lab(const Options *options, const char *lesson)
{
    const char *record = options_value(options, &option_record).text;
    if (record && options_have(options, &option_kiosk))
        return report_text(STATUS_USAGE, "--kiosk writes no files, so it cannot go with --record");
    if (record && strcmp(record, "-") == 0)
        return report_text(STATUS_USAGE, "--record needs a file: the lab is on standard output");
    System *system = NULL;
    Setup *setup = NULL;
    LoadedData data = {0};
    Status status = lesson ? STATUS_OK : load_for_lab(options, &system, &setup, &data);
    const char *folder = options_value(options, &option_hand_in).text;
    tray = folder ? tray_new(folder, time) : NULL;
    if (folder)
        signal(SIGXFSZ, SIG_IGN); /* so that a file past its limit is a write that fails */
    if (status == STATUS_OK)
        status = run_on_terminal(options, system, setup, &data, lesson);
    loaded_data_destroy(&data);
    tray_free(tray);
    tray = NULL;
    honour_signals();
    return status;
}

static Status run(const Options *options)
{
    return run_lab(options, NULL);
}

const Command command_lab = {
    .name = "",
    .summary = "open the lab; with no system, on the picker",
    .details = "In the lab, ? lists the keys and q quits.",
    .example = "double-pendulum m2=3 theta1=90deg",
    .system = SYSTEM_OPTIONAL,
    .options = OPTIONS(STEPPING_OPTIONS, LAB_OPTIONS, &option_data, DATA_OPTIONS),
    .reserved = true,
    .run = run,
};
