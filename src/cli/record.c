/* pendula record */
#include <string.h>

#include "cli/lab_command.h"
#include "term/offline_recording.h"

static Status record(const Options *options, const Script *script)
{
    System *system;
    Setup *setup;
    Status status = load_for_lab(options, &system, &setup);
    if (status != STATUS_OK)
        return status;
    OfflineRecording recording = {
        .path = options->output,
        .replace = options_have(options, WITH(FORCE)),
        .size = options->size.columns > 0 ? options->size : (Size){80, 24},
        .fps = options->fps > 0 ? options->fps : 30,
        .seconds = options_have(options, WITH(TIME)) ? options->time.seconds
                                                     : recording_usual_length(script)};
    /* As a kiosk, the lab lets no script write a file. */
    Error error;
    Lab *lab = open_lab(options, system, setup, recording_look(options->look), true, &error);
    bool made = lab && recording_make(lab, script, recording, &error);
    lab_free(lab);
    honour_signals();
    return made ? STATUS_OK : error.message[0] ? report(STATUS_FAILED, &error) : STATUS_FAILED;
}

Status command_record(const Options *options)
{
    if (options->time.seconds > SCRIPT_TIME_LIMIT)
        return report_text(STATUS_USAGE, "--time is past the limit of 24 hours for a cast");
    if (!options->system && !options->script)
        return report_text(STATUS_USAGE, "record needs a system or a --script");
    if (options->system && options->script && strcmp(options->system, "-") == 0 &&
        strcmp(options->script, "-") == 0)
        return report_text(STATUS_USAGE, "standard input cannot be both the system and the script");
    Script script = {0};
    Error error;
    bool read = !options->script || script_read(&script, options->script, &error);
    Status status = read ? record(options, &script) : report(STATUS_FAILED, &error);
    script_destroy(&script);
    return status;
}
