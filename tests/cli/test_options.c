/* The command line: its forms, its mistakes, its help and its output. */
#include <string.h>

#include "cli/command.h"
#include "cli/program.h"

static const char *const spellings[] = {
    "--time=1 run --every 0.5 l=2 pendulum",
    "l=2 --every=1/2 run pendulum --time 9 --time '1000 [ms]'",
    "run --time 1 --every 0.5 -o- -- pendulum l=200[cm]",
    "run pendulum –time 1 —every 0.5 'l = 2'",
    "run pendulum --time l/2 --every 0.5 l=3 l=2",
};

START_TEST(options_and_settings_come_in_any_order_and_form)
{
    Result result = shell("pendula run pendulum l=2 --time 1 --every 0.5 >a && "
                          "pendula %s | cmp - a && wc -l <a",
                          spellings[_i]);
    assert_contains(result.out, "4\n");
}
END_TEST

START_TEST(a_setting_wins_over_the_preset_wherever_it_stands)
{
    Csv csv = csv_of(pendula("run pendulum theta=1 --preset small --time 0"));
    ck_assert_str_eq(csv_text(csv, 0, "theta"), "1");
}
END_TEST

static const struct {
    const char *line;
    int status;
    const char *words;
} mistakes[] = {
    {"run pendulum --tiem 1", 2, "did you mean '--time'?"},
    {"run pendulum -time 1", 2, "did you mean '--time'?"},
    {"period pendulum -of theta", 2, "did you mean '--of'?"},
    {"run pendulum --meth rk4", 2, "did you mean '--method'?"},
    {"run pendulum --gravity=3", 2, "no dashes"},
    {"run pendulum --time", 2, "--time needs a value"},
    {"run pendulum --time --plot", 2, "--time needs a value"},
    {"run pendulum --plot=yes", 2, "takes no value"},
    {"run pendulum --time -1", 2, "0 or more"},
    {"run pendulum --time soon", 2, "soon"},
    {"run pendulum --time 1e999", 2, "1e999"},
    {"run pendulum --time 1,5", 2, "comma"},
    {"run pendulum --every 0", 2, "above 0"},
    {"run pendulum --every 1e-300", 2, "too short"},
    {"run pendulum --skip 5 --time 2", 2, "skipped"},
    {"run pendulum --method rk5", 2, "did you mean 'rk4'?"},
    {"run pendulum --tol 0", 2, "--tol needs"},
    {"run pendulum --tol 1e-9 --dt 0.1", 2, "only one"},
    {"run pendulum --threads 0", 2, "--threads needs"},
    {"run pendulum --plot --size 80", 2, "80x24"},
    {"run pendulum --at theta=0", 2, "belongs to section"},
    {"pendulum --time 3", 2, "not an option of the lab"},
    {"run pendulum --y energy", 2, "add --plot"},
    {"run pendulum --plot --y enrgy", 2, "did you mean 'energy'?"},
    {"period pendulum --plot", 2, "one or two sweeps"},
    {"run", 2, "needs a system"},
    {"g=1", 2, "needs a system"},
    {"rnu pendulum", 2, "did you mean 'run'?"},
    {"lsit", 2, "did you mean 'list'?"},
    {"pendulum run", 2, "pendula run pendulum"},
    {"run pendulum theta=30 deg", 2, "needs quotes"},
    {"run pendulum theta = 1", 2, "no spaces"},
    {"run pendulum thetta=1", 2, "did you mean 'theta'?"},
    {"run pendulum m=-1", 2, "m > 0"},
    {"run pendulum --preset smal", 2, "did you mean 'small'?"},
    {"show pendulum m=2", 2, "takes no settings"},
    {"run solid --method euler", 2, "method"},
    {"run solid slices=1e9", 2, "limit"},
    {"period pendulum --of thta", 2, "did you mean 'theta'?"},
    {"section pendulum", 2, "--at 'A=B' or --strobe T"},
    {"section pendulum --at theta=0 --strobe 1", 2, "either"},
    {"escape pendulum", 2, "--when"},
    {"escape pendulum --when 'phi > 1'", 2, "phi"},
    {"spectrum pendulum --every 1e-9", 2, "limit"},
    {"record pendulum", 2, "--output"},
    {"pendulum l=1:2:3", 2, "cannot sweep"},
    {"run pendulum l=1:2", 2, "FROM:TO:COUNT"},
    {"run pendulum l=1:2:0.1", 2, "counts the points"},
    {"run pendulum l=1:2:99999999999999999999999", 2, "16,000,000"},
    {"run pendulum l=1:2:4001 m=1:2:4000", 2, "16,000,000"},
    {"run pendulum l=1:2:2 l=1:3:2", 2, "swept already"},
    {"run pendulum l=-1:-2:5", 2, "l > 0"},
    {"run chain n=2:4:3", 2, "changes the columns"},
    {"run pendulun", 1, "did you mean 'pendulum'?"},
    {"run missing.mech", 1, "missing.mech"},
    {"lyapunov solid", 1, "not a list of coordinates"},
    {"run pendulum -o no/such/folder", 1, "cannot write no/such/folder"},
    {"run pendulum \"--$(printf 'a\\033[2J')\"", 2, "'--a?[2J'"},
};

START_TEST(a_mistake_is_named_before_anything_is_written)
{
    Result result = pendula("%s", mistakes[_i].line);
    assert_contains(result.err, mistakes[_i].words);
    ck_assert_int_eq(result.status, mistakes[_i].status);
    ck_assert_str_eq(result.out, "");
}
END_TEST

static const char *const bad_models[][2] = {
    {"coord x\nL = x'^2 - k x", "model.mech:2:12: "},
    {"coord x\ncoord y\nL = x'^2/2 + y'/2 - y^2/2", "singular"},
    {"coord x\nL = 0", "singular"},
    {"coord x\ncoord y\nT = x'^2 + y'^2\nV = (sqrt(x^2 + y^2) - 1)^2", "sqrt(x^2 + y^2)"},
    {"coord a\ncoord phi\nL = a'^2 + sin(a)^2 phi'^2 + cos(a)", "phi"},
};

START_TEST(a_bad_model_is_status_one)
{
    Result result = pendula_on(bad_models[_i][0], "run model.mech");
    assert_contains(result.err, bad_models[_i][1]);
    ck_assert_int_eq(result.status, 1);
}
END_TEST

START_TEST(every_command_has_help_that_fits_and_lists_its_options)
{
    const Command *command = commands[_i];
    Result result = pendula("%s --help", command->name);
    ck_assert_int_eq(result.status, 0);
    for (OptionList option = command->options; *option; option++)
        assert_contains(result.out, (*option)->help);
    for (const char *line = result.out; *line; line += strcspn(line, "\n") + 1)
        ck_assert_uint_lt(strcspn(line, "\n"), 80);
    assert_contains(pendula("-h").out, command->summary);
}
END_TEST

START_TEST(the_manual_has_every_command_and_option)
{
    Result manual = shell("cat '" SOURCE_DIR "'/man/*.1 | sed 's/\\\\-/-/g'");
    char words[64];
    for (size_t i = 0; i < command_count; i++) {
        snprintf(words, sizeof words, ".SS %s\n", commands[i]->name);
        if (commands[i] != &command_lab)
            assert_contains(manual.out, words);
        for (OptionList option = commands[i]->options; *option; option++) {
            snprintf(words, sizeof words, "--%s", (*option)->name);
            assert_contains(manual.out, words);
        }
    }
}
END_TEST

/* The words are sorted before the command is known. */
START_TEST(options_of_one_name_agree_on_taking_a_value)
{
    for (size_t i = 0; i < command_count; i++)
        for (OptionList option = commands[i]->options; *option; option++)
            for (size_t j = 0; j < i; j++) {
                const Option *other = command_option(commands[j], (*option)->name);
                ck_assert(!other || !other->placeholder == !(*option)->placeholder);
            }
}
END_TEST

START_TEST(the_version_is_one_line)
{
    ck_assert_str_eq(pendula("--version").out, "pendula " PACKAGE_VERSION "\n");
}
END_TEST

START_TEST(list_shows_a_teachers_models_and_keeps_their_secrets)
{
    Result result = shell("mkdir own && printf 'use pendulum\\ntitle Planet\\033X\\nset g = 3.71\\n"
                          "hide g\\n' >own/mars.mech && echo '(' >own/broken.mech && "
                          "export PENDULA_PATH=$PWD/own && pendula list && pendula list mars");
    ck_assert_int_eq(result.status, 0);
    assert_contains(result.out, "\ndouble-pendulum ");
    assert_contains(result.out, "\nbroken ");
    assert_contains(result.out, "Planet?X\n");
    assert_contains(result.out, "60 deg");
    assert_contains(result.out, "separatrix");
    ck_assert_ptr_null(strstr(result.out, "3.71"));
}
END_TEST

START_TEST(a_file_is_not_lost_to_a_slip)
{
    Result result = shell("echo kept >a.mech; echo kept >a.csv; pendula show pendulum -o a.mech; "
                          "pendula period pendulum --of nothing -o a.csv; cat a.mech a.csv");
    ck_assert_str_eq(result.out, "kept\nkept\n");
    assert_contains(result.err, "--force");
    assert_contains(shell("pendula show pendulum -o a.mech --force && cat a.mech").out, "coord");
}
END_TEST

static const char *const endless[] = {"run pendulum --time 1e9", "run pendulum l=1:2:1000000"};

START_TEST(a_full_disk_ends_the_work_with_a_message)
{
    Result result = pendula("%s >/dev/full", _i < 2 ? endless[_i] : "list");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "cannot write standard output");
}
END_TEST

START_TEST(a_closed_pipe_ends_it_quietly)
{
    Result result =
        shell("%s pendula %s | head -n 3", _i < 2 ? "" : "trap '' PIPE;", endless[_i % 2]);
    ck_assert_str_eq(result.err, "");
    ck_assert_uint_eq(csv_of(result).rows, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, options_and_settings_come_in_any_order_and_form, spellings);
    tcase_add_test(tests, a_setting_wins_over_the_preset_wherever_it_stands);
    ADD_TABLE_TEST(tests, a_mistake_is_named_before_anything_is_written, mistakes);
    ADD_TABLE_TEST(tests, a_bad_model_is_status_one, bad_models);
    tcase_add_loop_test(tests, every_command_has_help_that_fits_and_lists_its_options, 0,
                        (int)command_count);
    tcase_add_test(tests, the_manual_has_every_command_and_option);
    tcase_add_test(tests, options_of_one_name_agree_on_taking_a_value);
    tcase_add_test(tests, the_version_is_one_line);
    tcase_add_test(tests, list_shows_a_teachers_models_and_keeps_their_secrets);
    tcase_add_test(tests, a_file_is_not_lost_to_a_slip);
    tcase_add_loop_test(tests, a_full_disk_ends_the_work_with_a_message, 0, 3);
    tcase_add_loop_test(tests, a_closed_pipe_ends_it_quietly, 0, 4);
}
