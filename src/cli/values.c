#include "cli/values.h"

#include <string.h>

#include "cli/command.h"
#include "core/base/spelling.h"
#include "core/study/sweep.h"

const OptionEntry option_table[OPTION_COUNT] = {
    [OPTION_TIME] = {"time", 0, "T", "end at t = T seconds"},
    [OPTION_EVERY] = {"every", 0, "T", "seconds between rows or samples"},
    [OPTION_SKIP] = {"skip", 0, "T", "leave out the motion before t = T"},
    [OPTION_OF] = {"of", 0, "NAME", "the column to measure (the first coordinate)"},
    [OPTION_AT] = {"at", 0, "'A=B'", "a row each time A rises through B"},
    [OPTION_STROBE] = {"strobe", 0, "T", "a row at each multiple of T"},
    [OPTION_WHEN] = {"when", 0, "'A>B'", "the condition to wait for"},
    [OPTION_PEAKS] = {"peaks", 0, NULL, "only the peaks, the strongest first"},
    [OPTION_FORMAT] = {"format", 0, "NAME", "text, latex or python"},
    [OPTION_SCRIPT] = {"script", 0, "FILE", "direct the recording with timed lines"},
    [OPTION_PRESET] = {"preset", 0, "NAME", "start from one of the system's presets"},
    [OPTION_METHOD] = {"method", 0, "NAME", "rk4 (the default), gauss or euler"},
    [OPTION_TOL] = {"tol", 0, "E", "bound the relative error of each step"},
    [OPTION_DT] = {"dt", 0, "H", "take fixed steps of H seconds instead"},
    [OPTION_THREADS] = {"threads", 0, "N", "use at most N threads (one for each core)"},
    [OPTION_OUTPUT] = {"output", 'o', "FILE", "write to FILE"},
    [OPTION_FORCE] = {"force", 0, NULL, "allow writing over a recording or a model"},
    [OPTION_PLOT] = {"plot", 0, NULL, "draw the answer in place of the table"},
    [OPTION_X] = {"x", 0, "NAME", "the column to plot across"},
    [OPTION_Y] = {"y", 0, "NAME,...", "the columns to plot upwards, or to shade a map by"},
    [OPTION_SIZE] = {"size", 0, "COLSxROWS", "the size of the picture"},
    [OPTION_ASCII] = {"ascii", 0, NULL, "draw in ASCII"},
    [OPTION_BRAILLE] = {"braille", 0, NULL, "draw in braille dots"},
    [OPTION_COLOR] = {"color", 0, "WHEN", "auto, never, always, 8 or 256"},
    [OPTION_FPS] = {"fps", 0, "N", "frames a second"},
    [OPTION_NO_MOUSE] = {"no-mouse", 0, NULL, "leave the mouse to the terminal"},
    [OPTION_PAUSED] = {"paused", 0, NULL, "start paused"},
    [OPTION_RECORD] = {"record", 0, "FILE", "record the lab as an asciicast"},
    [OPTION_KIOSK] = {"kiosk", 0, NULL, "turn off the editor and all writing of files"},
    [OPTION_HELP] = {"help", 'h', NULL, "show this help, or that of a command"},
    [OPTION_VERSION] = {"version", 0, NULL, "show the version"},
};

static const double LEAST_TOLERANCE = 1e-16, GREATEST_TOLERANCE = 0.1;
static const double LEAST_FPS = 0.1, GREATEST_FPS = 1000;

/* An option's value on its way in. */
typedef struct {
    const char *name, *text;
    Error *error;
} Value;

static bool refuse(Value value, const char *wanted)
{
    return error_set(value.error, "--%s needs %s, not '%s'", value.name, wanted, value.text);
}

static bool read_number(Value value, double *number)
{
    return constant_parse(value.text, number, value.error) ||
           error_prepend(value.error, "--%s: ", value.name);
}

static bool read_between(Value value, double least, double greatest, double *number)
{
    if (!read_number(value, number))
        return false;
    return (*number >= least && *number <= greatest) ||
           error_set(value.error, "--%s needs a number from %g to %g, not '%s'", value.name, least,
                     greatest, value.text);
}

static bool read_positive(Value value, double *number)
{
    return read_number(value, number) && (*number > 0 || refuse(value, "a time above 0"));
}

/* What is no constant may be a formula in the settings, which the instrument will check. */
static bool read_duration(Value value, const Command *command, bool may_be_zero, Duration *duration)
{
    *duration = (Duration){0};
    if (!command->instrument)
        return read_positive(value, &duration->seconds);
    bool constant = read_number(value, &duration->seconds);
    if (!constant || (may_be_zero && duration->seconds == 0))
        *duration = (Duration){.formula = value.text};
    return duration->formula || duration->seconds > 0 ||
           refuse(value, may_be_zero ? "a time of 0 or more" : "a time above 0");
}

static bool read_choice(Value value, const char *const *words, size_t count, size_t *choice)
{
    Guess guess = {.word = value.text};
    for (*choice = 0; *choice < count; ++*choice) {
        if (strcmp(words[*choice], value.text) == 0)
            return true;
        guess_consider(&guess, words[*choice]);
    }
    *choice = 0;
    error_set(value.error, "--%s needs %s", value.name, words[0]);
    for (size_t i = 1; i < count; i++)
        error_append(value.error, "%s%s", i + 1 < count ? ", " : " or ", words[i]);
    error_append(value.error, ", not '%s'", value.text);
    guess_offer(&guess, value.error);
    return false;
}

static bool read_method(Value value, Stepping *stepping)
{
    const char *names[METHOD_COUNT];
    for (size_t i = 0; i < METHOD_COUNT; i++)
        names[i] = method_name((Method)i);
    size_t choice;
    stepping->method_chosen = read_choice(value, names, METHOD_COUNT, &choice);
    stepping->method = (Method)choice;
    return stepping->method_chosen;
}

static bool read_format(Value value, Format *format)
{
    static const char *const names[] = {
        [FORMAT_TEXT] = "text", [FORMAT_LATEX] = "latex", [FORMAT_PYTHON] = "python"};
    size_t choice;
    bool known = read_choice(value, names, COUNT(names), &choice);
    *format = (Format)choice;
    return known;
}

static bool read_color(Value value, LookWish *look)
{
    static const char *const names[] = {[WISH_COLOR_AUTO] = "auto",
                                        [WISH_COLOR_NEVER] = "never",
                                        [WISH_COLOR_ALWAYS] = "always",
                                        [WISH_COLOR_8] = "8",
                                        [WISH_COLOR_256] = "256"};
    size_t choice;
    bool known = read_choice(value, names, COUNT(names), &choice);
    look->color = (unsigned)choice;
    return known;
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

static bool read_threads(Value value, size_t *threads)
{
    return read_count(value.text, strlen(value.text), SWEEP_THREAD_LIMIT, threads) ||
           error_set(value.error, "--threads needs a whole number from 1 to %d, not '%s'",
                     SWEEP_THREAD_LIMIT, value.text);
}

static bool read_size(Value value, Size *size)
{
    const char *cross = strpbrk(value.text, "xX");
    size_t columns;
    size_t rows;
    if (!cross ||
        !read_count(value.text, (size_t)(cross - value.text), CONSOLE_COLUMN_LIMIT, &columns) ||
        !read_count(cross + 1, strlen(cross + 1), CONSOLE_ROW_LIMIT, &rows))
        return error_set(value.error,
                         "--size needs columns and rows, such as 80x24, up to the limit of "
                         "%dx%d, not '%s'",
                         CONSOLE_COLUMN_LIMIT, CONSOLE_ROW_LIMIT, value.text);
    *size = (Size){(int)columns, (int)rows};
    return true;
}

bool option_take(Options *options, Option option, const char *text, Error *error)
{
    Value value = {option_table[option].name, text, error};
    const Command *command = options->command;
    Stepping *stepping = &options->stepping;
    options->given |= (OptionSet)1 << option;
    switch (option) {
    case OPTION_TIME: return read_duration(value, command, true, &options->time);
    case OPTION_SKIP: return read_duration(value, command, true, &options->skip);
    case OPTION_EVERY: return read_duration(value, command, false, &options->every);
    case OPTION_STROBE: return read_duration(value, command, false, &options->strobe);
    case OPTION_FORMAT: return read_format(value, &options->format);
    case OPTION_METHOD: return read_method(value, stepping);
    case OPTION_DT: return read_positive(value, &stepping->dt);
    case OPTION_THREADS: return read_threads(value, &stepping->threads);
    case OPTION_SIZE: return read_size(value, &options->size);
    case OPTION_COLOR: return read_color(value, &options->look);
    case OPTION_FPS: return read_between(value, LEAST_FPS, GREATEST_FPS, &options->fps);
    case OPTION_TOL:
        return read_between(value, LEAST_TOLERANCE, GREATEST_TOLERANCE, &stepping->tolerance);
    case OPTION_OF: options->of = text; break;
    case OPTION_AT: options->at = text; break;
    case OPTION_WHEN: options->when = text; break;
    case OPTION_X: options->x = text; break;
    case OPTION_Y: options->y = text; break;
    case OPTION_PRESET: options->preset = text; break;
    case OPTION_OUTPUT: options->output = text; break;
    case OPTION_RECORD: options->record = text; break;
    case OPTION_SCRIPT: options->script = text; break;
    case OPTION_ASCII: options->look.glyphs = WISH_ASCII; break;
    case OPTION_BRAILLE: options->look.glyphs = WISH_BRAILLE; break;
    default: break;
    }
    return true;
}
