#include "cli/option.h"

#include <string.h>

#include "core/base/spelling.h"
#include "core/study/sweep.h"

static const double LEAST_TOLERANCE = 1e-16, GREATEST_TOLERANCE = 0.1;

static bool refuse(const Option *option, const OptionValue *value, const char *wanted, Error *error)
{
    return error_set(error, "--%s needs %s, not '%s'", option->name, wanted, value->text);
}

static bool read_number(const Option *option, OptionValue *value, Error *error)
{
    return constant_parse(value->text, &value->number, error) ||
           error_prepend(error, "--%s: ", option->name);
}

bool option_read_between(const Option *option, double least, double greatest, OptionValue *value,
                         Error *error)
{
    if (!read_number(option, value, error))
        return false;
    return (value->number >= least && value->number <= greatest) ||
           error_set(error, "--%s needs a number from %g to %g, not '%s'", option->name, least,
                     greatest, value->text);
}

bool option_read_seconds(const Option *option, OptionValue *value, Error *error)
{
    return read_number(option, value, error) &&
           (value->number > 0 || refuse(option, value, "a time above 0", error));
}

static bool read_duration(const Option *option, bool may_be_zero, OptionValue *value, Error *error)
{
    double seconds;
    bool constant = constant_parse(value->text, &seconds, error);
    bool as_formula = !constant || (may_be_zero && seconds == 0);
    value->duration = as_formula ? (Duration){.formula = value->text} : (Duration){seconds, NULL};
    return as_formula || seconds > 0 ||
           refuse(option, value, may_be_zero ? "a time of 0 or more" : "a time above 0", error);
}

bool option_read_interval(const Option *option, OptionValue *value, Error *error)
{
    return read_duration(option, false, value, error);
}

static bool read_instant(const Option *option, OptionValue *value, Error *error)
{
    return read_duration(option, true, value, error);
}

bool option_read_choice(const Option *option, const char *const *words, size_t count,
                        OptionValue *value, Error *error)
{
    for (size_t i = 0; value->choices && i < count; i++)
        text_printf(value->choices, "%s\n", words[i]);
    Guess guess = {.word = value->text};
    for (value->choice = 0; value->choice < count; value->choice++) {
        if (strcmp(words[value->choice], value->text) == 0)
            return true;
        guess_consider(&guess, words[value->choice]);
    }
    error_set(error, "--%s needs %s", option->name, words[0]);
    for (size_t i = 1; i < count; i++)
        error_append(error, "%s%s", i + 1 < count ? ", " : " or ", words[i]);
    error_append(error, ", not '%s'", value->text);
    guess_offer(&guess, error);
    return false;
}

bool read_count(const char *text, size_t length, size_t most, size_t *count)
{
    *count = 0;
    for (size_t i = 0; i < length; i++) {
        if (text[i] < '0' || text[i] > '9' || *count > most)
            return false;
        *count = *count * 10 + (size_t)(text[i] - '0');
    }
    return *count >= 1 && *count <= most;
}

static bool read_method(const Option *option, OptionValue *value, Error *error)
{
    const char *names[METHOD_COUNT];
    for (size_t i = 0; i < METHOD_COUNT; i++)
        names[i] = method_name((Method)i);
    return option_read_choice(option, names, METHOD_COUNT, value, error);
}

static bool read_tolerance(const Option *option, OptionValue *value, Error *error)
{
    return option_read_between(option, LEAST_TOLERANCE, GREATEST_TOLERANCE, value, error);
}

static bool read_threads(const Option *option, OptionValue *value, Error *error)
{
    return read_count(value->text, strlen(value->text), SWEEP_THREAD_LIMIT, &value->count) ||
           error_set(error, "--%s needs a whole number from 1 to %d, not '%s'", option->name,
                     SWEEP_THREAD_LIMIT, value->text);
}

static bool read_color(const Option *option, OptionValue *value, Error *error)
{
    static const char *const names[] = {[WISH_COLOR_AUTO] = "auto",
                                        [WISH_COLOR_NEVER] = "never",
                                        [WISH_COLOR_ALWAYS] = "always",
                                        [WISH_COLOR_8] = "8",
                                        [WISH_COLOR_256] = "256"};
    return option_read_choice(option, names, COUNT(names), value, error);
}

static bool read_size(const Option *option, OptionValue *value, Error *error)
{
    const char *cross = strpbrk(value->text, "xX");
    size_t columns;
    size_t rows;
    if (!cross ||
        !read_count(value->text, (size_t)(cross - value->text), CONSOLE_COLUMN_LIMIT, &columns) ||
        !read_count(cross + 1, strlen(cross + 1), CONSOLE_ROW_LIMIT, &rows))
        return error_set(error,
                         "--%s needs columns and rows, such as 80x24, up to the limit of "
                         "%dx%d, not '%s'",
                         option->name, CONSOLE_COLUMN_LIMIT, CONSOLE_ROW_LIMIT, value->text);
    value->size = (Size){(int)columns, (int)rows};
    return true;
}

const Option option_help = {"help", .help = "show this help, or that of a command", .letter = 'h'};
const Option option_version = {"version", .help = "show the version"};

const Option option_preset = {"preset", "NAME", .help = "start from one of the system's presets"};
const Option option_method = {"method", "NAME",
                              "rk4, dop853, gauss, radau, euler, or auto: the quickest",
                              .read = read_method};
const Option option_tol = {"tol", "E", "bound the relative error of each step",
                           .read = read_tolerance};
const Option option_dt = {"dt", "H", "take fixed steps of H seconds instead",
                          .read = option_read_seconds};
const Option option_threads = {"threads", "N", "use at most N threads (one for each core)",
                               .read = read_threads};

const Option option_output = {"output", "FILE", "write to FILE", .letter = 'o'};
const Option option_force = {"force", .help = "allow writing over a recording or a model"};

const Option option_ascii = {"ascii", .help = "draw in ASCII"};
const Option option_braille = {"braille", .help = "draw in braille dots alone, with no blocks"};
const Option option_color = {"color", "WHEN", "auto, never, always, 8 or 256", .read = read_color};

const Option option_time = {"time", "T", "end at t = T seconds", .read = read_instant};
const Option option_skip = {"skip", "T", "leave out the motion before t = T", .read = read_instant};
const Option option_every = {"every", "T", "seconds between rows or samples",
                             .read = option_read_interval};
const Option option_of = {"of", "NAME", .help = "the column to measure (the first coordinate)"};
const Option option_plot = {"plot", .help = "draw the answer in place of the table"};
const Option option_size = {"size", "COLSxROWS", "the size of the picture", .read = read_size};
