/* Where a teacher's models are looked for. */
#include "cli/program.h"

static const char *const settings[][2] = {
    {"XDG_DATA_HOME=$PWD/a", "in-a\n"},
    {"XDG_DATA_HOME=a", "in-home\n"},
    {"XDG_DATA_HOME=", "in-home\n"},
    {"XDG_DATA_HOME=$PWD/a:$PWD/b", ""},
    {"XDG_DATA_HOME=$PWD/c:d", "in-c\n"},
    {"XDG_DATA_DIRS=a::$PWD/b", "in-b\n"},
    {"PENDULA_PATH=b/pendula/models::a/pendula/models", "in-b\nin-a\n"}};

START_TEST(the_data_folders_follow_the_xdg_specification)
{
    Result result = shell("put() { mkdir -p $1/pendula/models; "
                          "echo use pendulum >$1/pendula/models/in-$2.mech; }; "
                          "put a a; put b b; put c:d c; put .local/share home; "
                          "HOME=$PWD %s pendula list | grep -o '^in-[a-z]*'",
                          settings[_i][0]);
    ck_assert_str_eq(result.out, settings[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, the_data_folders_follow_the_xdg_specification, settings);
}
