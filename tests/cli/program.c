#include "cli/program.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/scratch.h"

static Text out, err;
static Arena tables;

static FILE *open_in_folder(const char *name, const char *mode)
{
    char path[64];
    snprintf(path, sizeof path, "%s/%s", scratch_folder(), name);
    FILE *file = fopen(path, mode);
    ck_assert_ptr_nonnull(file);
    return file;
}

static const char *read_back(FILE *file, Text *text)
{
    char block[1 << 16];
    text_clear(text);
    rewind(file);
    for (size_t length; (length = fread(block, 1, sizeof block, file)) > 0;)
        text_add_bytes(text, block, length);
    fclose(file);
    return text_string(text);
}

_Noreturn static void become_shell(const char *line, FILE *output, FILE *errors)
{
    static const char *const personal[] = {"PENDULA_PATH", "NO_COLOR", "COLORFGBG", "LC_ALL",
                                           "LC_CTYPE"};
    for (size_t i = 0; i < COUNT(personal); i++)
        unsetenv(personal[i]);
    const char *folder = scratch_folder();
    setenv("PATH", BUILD_DIR ":/usr/local/bin:/usr/bin:/bin", 1);
    setenv("XDG_DATA_HOME", folder, 1);
    setenv("XDG_DATA_DIRS", folder, 1);
    setenv("LANG", "C.UTF-8", 1);
    setenv("TERM", "xterm-256color", 1);
    if (chdir(folder) == 0 && freopen("/dev/null", "r", stdin) && dup2(fileno(output), 1) == 1 &&
        dup2(fileno(errors), 2) == 2)
        execl("/bin/sh", "sh", "-c", line, (char *)NULL);
    _exit(127);
}

PRINTF_LIKE(2, 0) static Result run(const char *prefix, const char *format, va_list arguments)
{
    char line[8192];
    size_t length = (size_t)snprintf(line, sizeof line, "%s", prefix);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    FILE *output = open_in_folder(".out", "w+");
    FILE *errors = open_in_folder(".err", "w+");
    pid_t child = fork();
    if (child == 0)
        become_shell(line, output, errors);
    int status = 0;
    ck_assert(child > 0 && waitpid(child, &status, 0) == child);
    Result result = {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                     read_back(output, &out), read_back(errors, &err)};
    ck_assert_msg(!strstr(result.err, "Sanitizer") && !strstr(result.err, "runtime error"),
                  "%s:\n%.3000s", line, result.err);
    return result;
}

#define RETURN_RUN(prefix, format)                                                                 \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    Result result = run(prefix, format, arguments);                                                \
    va_end(arguments);                                                                             \
    return result

Result shell(const char *format, ...)
{
    RETURN_RUN("", format);
}

Result pendula(const char *format, ...)
{
    RETURN_RUN("exec pendula ", format);
}

Result pendula_on(const char *model, const char *format, ...)
{
    FILE *file = open_in_folder("model.mech", "w");
    fputs(model, file);
    ck_assert_int_eq(fclose(file), 0);
    RETURN_RUN("exec pendula ", format);
}

static size_t count_of(const char *text, char wanted)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == wanted;
    return count;
}

Csv csv_parse(const char *text)
{
    size_t lines = count_of(text, '\n');
    ck_assert_msg(lines > 0 && text[strlen(text) - 1] == '\n', "not whole lines: %.300s", text);
    Csv csv = {.rows = lines - 1, .header = arena_string(&tables, text, strcspn(text, "\n"))};
    csv.columns = count_of(csv.header, ',') + 1;
    csv.fields = arena_alloc(&tables, lines * csv.columns * sizeof *csv.fields);
    char *field = arena_string(&tables, text, strlen(text));
    for (size_t i = 0, line = 1; i < lines * csv.columns; i++) {
        char *end = field + strcspn(field, ",\n");
        bool is_last = i + 1 == line * csv.columns;
        if (*end != (is_last ? '\n' : ','))
            ck_abort_msg("line %zu is not as long as the header", line);
        *end = '\0';
        if (i >= csv.columns && !isfinite(strtod(field, NULL)))
            ck_abort_msg("line %zu holds %s", line, field);
        csv.fields[i] = strcmp(field, "\"\"") == 0 ? "" : field;
        field = end + 1;
        line += is_last;
    }
    return csv;
}

Csv csv_of(Result result)
{
    ck_assert_msg(result.status == 0, "status %d: %.3000s", result.status, result.err);
    return csv_parse(result.out);
}

const char *csv_text(Csv csv, size_t row, const char *name)
{
    for (size_t i = csv.columns; row < csv.rows && i-- > 0;)
        if (strcmp(csv.fields[i], name) == 0)
            return csv.fields[(row + 1) * csv.columns + i];
    ck_abort_msg("no %s in row %zu of %zu, under %s", name, row, csv.rows, csv.header);
    return "";
}

double csv_number(Csv csv, size_t row, const char *name)
{
    const char *text = csv_text(csv, row, name);
    char *end;
    double number = strtod(text, &end);
    if (*end)
        ck_abort_msg("%s is '%s', not a number", name, text);
    return text[0] ? number : NAN;
}
