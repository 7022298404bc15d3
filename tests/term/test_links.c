/* Links that are thin or silent, and the multiplexers that hide them. */
#include <stdio.h>
#include <string.h>

#include "term/expect.h"

/* Each has a socket of its own in the scratch folder, and ends if its terminal does. */
static const char *const multiplexers[][2] = {
    {"tmux", "printf 'set -g exit-unattached on\\nset -g allow-passthrough on\\n' >tmux.conf; "
             "SHELL=/bin/sh exec tmux -S ./socket -f tmux.conf new 'pendula rig.mech && sh -i'"},
    {"screen",
     "mkdir -m 700 sockets; printf 'autodetach off\\ndeflogin off\\n' >screenrc; "
     "SCREENDIR=$PWD/sockets exec screen -q -c screenrc sh -c 'pendula rig.mech && sh -i'"}};

/* Unpaced, the queue holds ten seconds or more by the end. */
START_TEST(behind_a_multiplexer_it_keeps_up_with_a_thin_link)
{
    if (!has_program(multiplexers[_i][0]))
        return;
    Link thin = {{200, 50}, 16000, 0.1, .background = "rgb:00/00/00"};
    Session *session = start_rig(multiplexers[_i][1], thin);
    AWAIT(session, shown_number(session, "clock") > 6);
    const Lane *down = &session->down;
    size_t queued = down->bytes.length - down->parcels.items[down->delivered - 1].end;
    ck_assert_uint_lt(queued, 2 * (size_t)thin.bytes_per_second);
    session_type(session, "q");
    AWAIT(session, shows(session, "prompt>"));
    session_type(session, "echo $((6 * 7))\r");
    AWAIT(session, shows(session, "\n42 "));
    ck_assert(!shows(session, "^["));
    session_type(session, "exit\r");
    ck_assert_int_eq(await_exit(session), 0);
    session_free(session);
}
END_TEST

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

START_TEST(a_new_tmux_is_asked_about_the_palette_only_if_that_is_answered)
{
    Session *session =
        start_rig("TERM_PROGRAM=tmux TERM_PROGRAM_VERSION=3.6a exec pendula rig.mech",
                  (Link){.background = _i ? "rgb:00/00/00" : NULL});
    AWAIT(session, count_of(session->down.bytes.bytes, "\033[5n") > 10);
    size_t questions = count_of(session->down.bytes.bytes, "\033]4;");
    ck_assert(_i ? questions > 10 : questions == 1);
    quit(session);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    ADD_TABLE_TEST(tests, behind_a_multiplexer_it_keeps_up_with_a_thin_link, multiplexers);
    tcase_add_loop_test(tests, a_new_tmux_is_asked_about_the_palette_only_if_that_is_answered, 0,
                        2);
}
