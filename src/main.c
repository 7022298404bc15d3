#include <string.h>

#include "cli/completion.h"
#include "core/base/utf8.h"

int main(int argc, char **argv)
{
    utf8_adopt_locale();
    if (argc == 3 && strcmp(argv[1], "--complete") == 0)
        return (int)complete(argv[2]);
    Options options;
    Error error;
    Status status;
    if (!options_parse(&options, argc, argv, &error))
        status = report(STATUS_USAGE, &error);
    else if (options_have(&options, &option_help) || options_have(&options, &option_version))
        status = command_help(&options);
    else
        status = options.command->run(&options);
    options_destroy(&options);
    return (int)status;
}
