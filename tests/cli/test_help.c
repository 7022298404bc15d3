/* --help and completion, for every command in the table. */
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cli/program.h"
#include "term/expect.h"

static const char *const askings[][2] = {{"run a b c --help", "Usage: pendula run "},
                                         {"run --nonsense --time -h --help", "Usage: pendula run "},
                                         {"--help period = --of", "Usage: pendula period "},
                                         {"help modes a b c", "Usage: pendula modes "},
                                         {"run pendulum -o a.csv --help", "Usage: pendula run "},
                                         {"a b c -h", "Usage: pendula [COMMAND]"},
                                         {"run a b --version", "pendula " PACKAGE_VERSION}};

START_TEST(help_is_given_whatever_else_is_on_the_line)
{
    Result result = pendula("%s", askings[_i][0]);
    ck_assert_msg(result.status == 0, "%s", result.err);
    assert_contains(result.out, askings[_i][1]);
}
END_TEST

/* One that opens the lab is ended by q. */
START_TEST(help_ends_with_an_example_that_runs)
{
    const char *help = pendula("%s --help", commands[_i]->name).out;
    const char *examples = strstr(help, "\nExample");
    ck_assert_ptr_nonnull(examples);
    Text lines = {0};
    text_add(&lines, strchr(examples + 1, '\n') + 1);
    assert_contains(lines.bytes, commands[_i]->example);
    for (char *rest = lines.bytes, *line; (line = strtok_r(rest, "\n", &rest));) {
        Session *session = session_start(line, (Link){0});
        AWAIT(session, session->ended || session->emulator->second_screen);
        if (!session->ended)
            session_type(session, "q");
        ck_assert_msg(await_exit(session) == 0, "%s:\n%.3000s", line,
                      emulator_text(session->emulator));
        session_free(session);
    }
    text_destroy(&lines);
}
END_TEST

START_TEST(completion_knows_the_command_and_its_options)
{
    const Command *command = commands[_i];
    char word[64];
    snprintf(word, sizeof word, "\n%s\n", command->name);
    if (command != &command_lab)
        assert_contains(pendula("--complete 'pendula '").out, word);
    const char *offered = pendula("--complete 'pendula %s -'", command->name).out;
    for (OptionList option = command->options; *option; option++) {
        snprintf(word, sizeof word, "\n--%s\n", (*option)->name);
        assert_contains(offered, word);
    }
}
END_TEST

START_TEST(completion_knows_every_method)
{
    for (Method method = 0; method < METHOD_COUNT; method++)
        assert_contains(pendula("--complete 'pendula run --method '").out, method_name(method));
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    ADD_TABLE_TEST(tests, help_is_given_whatever_else_is_on_the_line, askings);
    tcase_add_loop_test(tests, help_ends_with_an_example_that_runs, 0, (int)command_count);
    tcase_add_loop_test(tests, completion_knows_the_command_and_its_options, 0, (int)command_count);
    tcase_add_test(tests, completion_knows_every_method);
}
