/* pendula record */
#include <string.h>

#include "cli/commands/lab_command.h"
#include "term/casts/offline_recording.h"

static const Option option_length = {"time", "T", "end after T seconds",
                                     .read = option_read_seconds};
static const Option option_script = {"script", "FILE",
                                     .help = "direct the recording with timed lines"};

static Status record(const Options *options, const Script *script, LoadedData *data)
{
    System *system;
    Setup *setup;
    Status status = load_for_lab(options, &system, &setup, data);
    if (status != STATUS_OK)
        return status;
    Size size = options_value(options, &option_size).size;
    double fps = options_value(options, &option_fps).number;
    double seconds = options_value(options, &option_length).number;
    OfflineRecording recording = {.path = options_value(options, &option_output).text,
                                  .replace = options_have(options, &option_force),
                                  .size = size.columns > 0 ? size : (Size){80, 24},
                                  .fps = fps > 0 ? fps : 30,
                                  .seconds =
                                      seconds > 0 ? seconds : recording_usual_length(script)};
    /* As a kiosk, the lab lets no script write a file. */
    Error error;
    Lab *lab =
        open_lab(options, system, setup, data, recording_look(options_look(options)), true, &error);
    bool made = lab && recording_make(lab, script, recording, &error);
    lab_free(lab);
    return made ? STATUS_OK : error.message[0] ? report(STATUS_FAILED, &error) : STATUS_FAILED;
}

static Status run(const Options *options)
{
    const char *path = options_value(options, &option_script).text;
    if (options_value(options, &option_length).number > SCRIPT_TIME_LIMIT)
        return report_text(STATUS_USAGE, "--time is past the limit of 24 hours for a cast");
    if (!options->system && !path)
        return report_text(STATUS_USAGE, "record needs a system or a --script");
    if (options->system && path && strcmp(options->system, "-") == 0 && strcmp(path, "-") == 0)
        return report_text(STATUS_USAGE, "standard input cannot be both the system and the script");
    Script script = {0};
    Error error;
    bool read = !path || script_read(&script, path, &error);
    LoadedData data = {0};
    Status status = read ? record(options, &script, &data) : report(STATUS_FAILED, &error);
    loaded_data_destroy(&data);
    script_destroy(&script);
    return status;
}

const Command command_record = {
    .name = "record",
    .summary = "render the lab to an asciicast, with no terminal",
    .details = "Writes the same cast on every run, in blocks and 256 colours unless told "
               "otherwise.",
    .example = "record double-pendulum -o chaos.cast --time 20",
    .system = SYSTEM_OPTIONAL,
    .options = OPTIONS(&option_length, &option_script, STEPPING_OPTIONS, OUTPUT_OPTIONS,
                       &option_size, LOOK_OPTIONS, &option_fps, &option_paused, &option_data,
                       &option_match, &option_where, &option_free),
    .needs = OPTIONS(&option_output),
    .reserved = true,
    .run = run,
};
