/* Runs what the README and the man pages show. In an example block:
 *
 *   - a first line "# NAME.mech", .script or .lesson makes the block that file;
 *   - a line that starts with "pendula " or "$ pendula " is run, and must succeed
 *     without a warning;
 *   - the lines after a "$" command are its output, to the digits shown; "..." stands for any lines
 *     or cells. */
#include "cli/program.h"

#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "core/base/document.h"

typedef struct {
    const char *path;
    int least_commands;
} Page;

static const Page pages[] = {{"README", 4},
                             {"man/pendula.1", 4},
                             {"man/pendula-lab.1", 1},
                             {"man/pendula-measure.1", 4},
                             {"man/pendula-fit.1", 3},
                             {"man/pendula-model.5", 3},
                             {"man/pendula-physics.7", 0},
                             {"man/pendula-labs.7", 2}};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *next_line(const char *text)
{
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

static void add_unescaped(Text *out, const char *line)
{
    static const char *const escapes[][2] = {{"\\-", "-"},    {"\\(aq", "'"}, {"\\(ha", "^"},
                                             {"\\(dq", "\""}, {"\\e", "\\"},  {"\\&", ""}};
    for (const char *end = next_line(line); line < end;) {
        size_t i = 0;
        while (i < COUNT(escapes) && !starts_with(line, escapes[i][0]))
            i++;
        if (i < COUNT(escapes))
            text_add(out, escapes[i][1]);
        else
            text_add_bytes(out, line, 1);
        line += i < COUNT(escapes) ? strlen(escapes[i][0]) : 1;
    }
}

static bool cell_matches(const char *shown, size_t length, const char *actual, size_t actual_length)
{
    char *end;
    double number = strtod(shown, &end);
    if (length == 0 || actual_length == 0 || end != shown + length)
        return length == actual_length && strncmp(shown, actual, length) == 0;
    const char *point = memchr(shown, '.', length);
    double last_digit = point ? pow(10, (double)(point + 1 - end)) : 1e-9;
    return fabs(strtod(actual, NULL) - number) <= last_digit / 2;
}

/* With commas for `between` this matches a line's cells, and with newlines the lines. */
static bool matches(const char *shown, const char *actual, char between)
{
    const char *ends = between == ',' ? ",\n" : "\n";
    size_t length = strcspn(shown, ends);
    size_t actual_length = strcspn(actual, ends);
    bool more_shown = shown[length] == between && (between == ',' || shown[length + 1]);
    bool more_actual =
        actual[actual_length] == between && (between == ',' || actual[actual_length + 1]);
    bool wild = length == 3 && starts_with(shown, "...");
    if (wild && more_actual && matches(shown, actual + actual_length + 1, between))
        return true;
    if (!wild && !(between == ',' ? cell_matches(shown, length, actual, actual_length)
                                  : matches(shown, actual, ',')))
        return false;
    if (!more_shown || !more_actual)
        return more_shown == more_actual;
    return matches(shown + length + 1, actual + actual_length + 1, between);
}

static bool opens_the_lab(const char *arguments)
{
    char word[32];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(arguments, " \n"), arguments);
    return !command_find(word) && strcmp(word, "--help") != 0;
}

/* Returns what follows the command and its output. */
static const char *run_command(const char *line)
{
    bool prompted = starts_with(line, "$ ");
    const char *arguments = line + strlen(prompted ? "$ pendula " : "pendula ");
    const char *end = next_line(line);
    while (end[-2] == '\\')
        end = next_line(end);
    int length = (int)(end - arguments);
    /* The lab needs a terminal, but a recording runs the same lab. */
    Result result = pendula("%s%.*s", opens_the_lab(arguments) ? "record --time 1 -o - " : "",
                            length, arguments);
    const char *euler = strstr(arguments, "--method euler");
    bool should_warn = euler && euler < end;
    ck_assert_msg(result.status == 0 && *result.out &&
                      (strstr(result.err, "warning") != NULL) == should_warn,
                  "pendula %.*s%s", length, arguments, result.err);

    Text shown = {0};
    for (; prompted && *end && *end != '$'; end = next_line(end))
        text_add_bytes(&shown, end, (size_t)(next_line(end) - end));
    ck_assert_msg(!shown.length || matches(shown.bytes, result.out, '\n'),
                  "pendula %.*sshows\n%sbut gives\n%.2000s", length, arguments, shown.bytes,
                  result.out);
    text_destroy(&shown);
    return end;
}

/* Returns how many commands it ran. */
static int run_block(const char *block)
{
    size_t length = strcspn(block, "\n");
    const char *suffix = memchr(block, '.', length);
    if (starts_with(block, "# ") && suffix &&
        (starts_with(suffix, ".mech\n") || starts_with(suffix, ".script\n") ||
         starts_with(suffix, ".lesson\n"))) {
        int name = (int)length - 2;
        ck_assert_int_eq(shell("cat >%.*s <<'END'\n%sEND\n", name, block + 2, block).status, 0);
        Result result = pendula("%s %.*s",
                                suffix[1] == 'm'   ? "run"
                                : suffix[1] == 'l' ? "lesson --answers --student A"
                                                   : "record -o - --script",
                                name, block + 2);
        ck_assert_msg(result.status == 0 && !strstr(result.err, "warning"), "%s", result.err);
        return 1;
    }
    int commands = 0;
    for (const char *line = block; *line;) {
        bool command = starts_with(line, "pendula ") || starts_with(line, "$ pendula ");
        commands += command;
        line = command ? run_command(line) : next_line(line);
    }
    return commands;
}

START_TEST(every_example_runs_and_gives_the_figures_shown)
{
    Text path = {0};
    Text page = {0};
    Text block = {0};
    Error error;
    text_printf(&path, "%s/%s", SOURCE_DIR, pages[_i].path);
    ck_assert_msg(document_read(path.bytes, &page, &error), "%s", error.message);
    text_add(&page, "\n");
    bool roff = starts_with(pages[_i].path, "man/");
    bool inside = false;
    int commands = 0;
    for (const char *line = page.bytes; *line; line = next_line(line)) {
        inside = roff ? inside && !starts_with(line, ".EE") : starts_with(line, "    ");
        if (inside) {
            add_unescaped(&block, roff ? line : line + 4);
            continue;
        }
        commands += run_block(text_string(&block));
        text_clear(&block);
        inside = roff && starts_with(line, ".EX");
    }
    ck_assert_int_ge(commands, pages[_i].least_commands);
    text_destroy(&path);
    text_destroy(&page);
    text_destroy(&block);
}
END_TEST

START_TEST(a_wrong_figure_would_be_noticed)
{
    ck_assert(matches("a,b\n...\n2.01,...,\n", "a,b\n1,2\n2.006,x,y,\n", '\n'));
    ck_assert(!matches("2.00,...\n", "2.006,x\n", '\n'));
    ck_assert(!matches("2,swing\n", "2,none\n", '\n'));
    ck_assert(!matches("1,\n", "1,4\n", '\n'));
    ck_assert(!matches("1\n", "1\n2\n", '\n'));
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, every_example_runs_and_gives_the_figures_shown, pages);
    tcase_add_test(tests, a_wrong_figure_would_be_noticed);
}
