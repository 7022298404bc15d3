/* Types of terminal, locales, colours and multiplexers. */
#include <stdio.h>
#include <string.h>

#include "term/expect.h"

static const struct {
    const char *environment, *options;
    Glyphs glyphs;
    ColorDepth colors;
} looks[] = {
    {"", "", GLYPHS_BRAILLE, COLORS_256},
    {"-u TERM", "", GLYPHS_BRAILLE, COLORS_256},
    {"TERM=", "", GLYPHS_BRAILLE, COLORS_256},
    {"TERM=xterm-of-the-future", "", GLYPHS_BRAILLE, COLORS_256},
    {"TERM=xterm-direct", "", GLYPHS_BRAILLE, COLORS_256},
    {"TERM=xterm", "", GLYPHS_BRAILLE, COLORS_8},
    {"TERM=xterm", "--color 256", GLYPHS_BRAILLE, COLORS_256},
    {"TERM=linux", "", GLYPHS_ASCII, COLORS_8},
    {"TERM=linux", "--braille", GLYPHS_BRAILLE, COLORS_8},
    {"TERM=vt100", "", GLYPHS_ASCII, COLORS_NONE},
    {"-u LANG", "", GLYPHS_ASCII, COLORS_256},
    {"-u LANG", "--braille", GLYPHS_BRAILLE, COLORS_256},
    {"LC_ALL=POSIX", "", GLYPHS_ASCII, COLORS_256},
    {"LANG=xx_YY.UTF-8", "", GLYPHS_BRAILLE, COLORS_256},
    {"LANG=C LC_CTYPE=UTF-8", "", GLYPHS_BRAILLE, COLORS_256},
    {"LANG=de_DE.ISO-8859-1", "", GLYPHS_ASCII, COLORS_256},
    {"NO_COLOR=1", "--ascii", GLYPHS_ASCII, COLORS_NONE},
    {"NO_COLOR=", "--color 8", GLYPHS_BRAILLE, COLORS_8},
    {"NO_COLOR=1", "--color always", GLYPHS_BRAILLE, COLORS_256},
    {"", "--color never", GLYPHS_BRAILLE, COLORS_NONE},
};

static bool is_ascii(const Text *bytes)
{
    for (size_t i = 0; i < bytes->length; i++)
        if (bytes->bytes[i] & 0x80)
            return false;
    return true;
}

START_TEST(it_draws_what_the_terminal_can_show)
{
    char command[256];
    snprintf(command, sizeof command, "exec env %s pendula rig.mech %s", looks[_i].environment,
             looks[_i].options);
    Session *session = start_rig(command, (Link){0});
    const Emulator *emulator = session->emulator;
    if (looks[_i].glyphs == GLYPHS_ASCII)
        ck_assert(is_ascii(&session->down.bytes));
    else
        ck_assert_int_gt(emulator_count_drawn(emulator), 0);
    bool synchronized = strstr(session->down.bytes.bytes, "\033[?2026h");
    ck_assert(synchronized == !(strstr(command, "linux") || strstr(command, "vt100")));
    ck_assert_int_eq(emulator_count_colored(emulator, 0) > 0, looks[_i].colors != COLORS_NONE);
    ck_assert_int_eq(emulator_count_colored(emulator, 8) > 0, looks[_i].colors == COLORS_256);
    quit(session);
}
END_TEST

START_TEST(with_no_locale_a_hint_leads_to_braille)
{
    Session *session = start_rig("unset LANG; exec pendula rig.mech", (Link){0});
    ck_assert(shows(session, "UTF-8"));
    session_type(session, "a");
    AWAIT(session, emulator_count_drawn(session->emulator) > 0);
    quit(session);
}
END_TEST

static const char *const plain_types[] = {"TERM=linux", "TERM=vt100", "TERM=screen", "STY=1.tty"};

START_TEST(the_background_is_not_asked_where_that_is_unsafe)
{
    char command[64];
    snprintf(command, sizeof command, "%s exec pendula rig.mech", plain_types[_i]);
    Session *session = start_rig(command, (Link){0});
    ck_assert_ptr_null(strstr(session->down.bytes.bytes, "\033]"));
    quit(session);
}
END_TEST

START_TEST(the_terminal_s_word_on_its_background_wins)
{
    Session *light = start_rig("COLORFGBG='0;15' exec pendula rig.mech --paused", (Link){0});
    Session *dark = start_rig("COLORFGBG='15;0' exec pendula rig.mech --paused", (Link){0});
    await_rest(light, 0.1);
    await_rest(dark, 0.1);
    ck_assert(!emulator_equals(light->emulator, dark->emulator));
    Session *asked = start_rig("COLORFGBG='15;0' exec pendula rig.mech --paused",
                               (Link){.background = "rgb:ffff/ffff/ffff", .round_trip = 0.4});
    AWAIT(asked, emulator_equals(asked->emulator, light->emulator));
    quit(asked);
    quit(dark);
    quit(light);
}
END_TEST

static const char *const no_terminal[] = {"pendula rig.mech </dev/null", "pendula >out",
                                          "TERM=dumb pendula rig.mech"};

START_TEST(without_a_terminal_it_points_to_run_and_record)
{
    expect_command(no_terminal[_i], 1, "pendula run");
    expect_command(no_terminal[_i], 1, "pendula record");
}
END_TEST

/* Each has a socket of its own in the scratch folder, and ends if its terminal does. */
static const char *const multiplexers[][2] = {
    {"tmux", "echo 'set -g exit-unattached on' >tmux.conf; "
             "SHELL=/bin/sh exec tmux -S ./socket -f tmux.conf new 'pendula rig.mech && sh -i'"},
    {"screen",
     "mkdir -m 700 sockets; printf 'autodetach off\\ndeflogin off\\n' >screenrc; "
     "SCREENDIR=$PWD/sockets exec screen -q -c screenrc sh -c 'pendula rig.mech && sh -i'"}};

START_TEST(it_runs_in_a_multiplexer)
{
    if (!has_program(multiplexers[_i][0]))
        return;
    Link link = {.background = "rgb:00/00/00"};
    Session *session = start_rig(multiplexers[_i][1], link);
    AWAIT(session, emulator_count_drawn(session->emulator) > 0);
    session_type(session, "\033[C");
    AWAIT(session, shown_number(session, "heft") > 2);
    session_resize(session, (Size){20, 4});
    AWAIT(session, shows(session, "small"));
    session_resize(session, (Size){100, 30});
    await_motion(session);
    session_type(session, "q");
    AWAIT(session, shows(session, "prompt>"));
    session_type(session, "echo $((6 * 7))\r");
    AWAIT(session, shows(session, "\n42 "));
    ck_assert(!shows(session, "^[") && !shows(session, "clock"));
    session_type(session, "exit\r");
    ck_assert_int_eq(await_exit(session), 0);
    session_free(session);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    ADD_TABLE_TEST(tests, it_draws_what_the_terminal_can_show, looks);
    tcase_add_test(tests, with_no_locale_a_hint_leads_to_braille);
    ADD_TABLE_TEST(tests, the_background_is_not_asked_where_that_is_unsafe, plain_types);
    tcase_add_test(tests, the_terminal_s_word_on_its_background_wins);
    ADD_TABLE_TEST(tests, without_a_terminal_it_points_to_run_and_record, no_terminal);
    ADD_TABLE_TEST(tests, it_runs_in_a_multiplexer, multiplexers);
}
