/* Standard output or the file of -o, with every write checked. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/command.h"

static bool is_model(const char *path, const char *system)
{
    struct stat target;
    struct stat model;
    if (stat(path, &target) != 0 || !S_ISREG(target.st_mode))
        return false;
    const char *dot = strrchr(path, '.');
    return (dot && strcmp(dot, ".mech") == 0) ||
           (system && stat(system, &model) == 0 && model.st_dev == target.st_dev &&
            model.st_ino == target.st_ino);
}

Status output_open(Output *output, const Options *options)
{
    const char *path = options->output;
    *output = (Output){.file = stdout, .name = "standard output"};
    if (!path || strcmp(path, "-") == 0)
        return STATUS_OK;
    if (is_model(path, options->system) && !options_have(options, WITH(FORCE)))
        return report_text(STATUS_FAILED, "%s is a model: add --force to write over it", path);
    *output = (Output){.file = fopen(path, "w"), .name = path};
    if (!output->file)
        return report_text(STATUS_FAILED, "cannot write %s: %s", path, strerror(errno));
    return STATUS_OK;
}

bool output_write(Output *output, const char *bytes, size_t length)
{
    if (!output->error_number && fwrite(bytes, 1, length, output->file) < length)
        output->error_number = errno;
    return !output->error_number;
}

bool output_flush(Output *output)
{
    if (!output->error_number && fflush(output->file) != 0)
        output->error_number = errno;
    return !output->error_number;
}

Status output_close(Output *output)
{
    output_flush(output);
    if (output->file != stdout && fclose(output->file) != 0 && !output->error_number)
        output->error_number = errno;
    if (output->error_number == EPIPE) /* the reader has seen enough, which needs no message */
        return STATUS_FAILED;
    if (output->error_number)
        return report_text(STATUS_FAILED, "cannot write %s: %s", output->name,
                           strerror(output->error_number));
    return STATUS_OK;
}

Status output_text(const Options *options, const Text *text)
{
    if (text->failed)
        return report_text(STATUS_FAILED, "out of memory");
    Output output;
    Status status = output_open(&output, options);
    if (status != STATUS_OK)
        return status;
    output_write(&output, text_string(text), text->length);
    return output_close(&output);
}
