/* Casts of the live lab. */
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "term/expect.h"
#include "term/replay.h"

static const Link local = {.background = "rgb:00/00/00"};

/* Pauses the lab and kills it, so that its last frame is the one on the screen. */
static Replay expect_last_frame_in(const char *path, Session *session)
{
    session_type(session, " ");
    await_rest(session, 0.3);
    kill(session->process, SIGKILL);
    await_exit(session);
    Replay replay = replay_cast(path, INFINITY);
    ck_assert_str_eq(emulator_text(replay.emulator), emulator_text(session->emulator));
    ck_assert(emulator_equals(replay.emulator, session->emulator) &&
              replay.emulator->cursor_hidden);
    session_free(session);
    return replay;
}

START_TEST(a_killed_recording_replays_to_the_screen_that_was_shown)
{
    Session *session = start_rig("exec pendula rig.mech --record a.cast", local);
    await_motion(session);
    session_resize(session, (Size){120, 36});
    await_motion(session);
    Replay replay = expect_last_frame_in("a.cast", session);
    ck_assert_str_eq(text_string(&replay.title), RIG_TITLE);
    ck_assert(replay.resizes == 1 && replay.seconds > 0.1);
    replay_destroy(&replay);
}
END_TEST

START_TEST(the_key_records_from_mid_run_under_new_names)
{
    expect_command("echo precious >rig.cast", 0, "");
    Session *session = start_rig("exec pendula rig.mech", local);
    await_motion(session);
    session_type(session, "c");
    AWAIT(session, shows(session, "rig-2.cast"));
    session_type(session, "cc");
    AWAIT(session, shows(session, "rig-3.cast"));
    await_motion(session);
    Replay replay = expect_last_frame_in("rig-3.cast", session);
    replay_destroy(&replay);

    replay = replay_cast("rig-2.cast", INFINITY);
    assert_contains(emulator_text(replay.emulator), RIG_TITLE);
    ck_assert(!replay.emulator->cursor_hidden);
    replay_destroy(&replay);
    expect_command("cat rig.cast", 0, "precious");
}
END_TEST

START_TEST(recording_over_a_file_needs_force)
{
    expect_command("echo precious >a.cast; pendula rig.mech --record a.cast", 1, "--force");
    expect_command("pendula rig.mech --record a.cast --force </dev/null; cat a.cast", 0,
                   "precious");
    expect_command("pendula rig.mech --record missing/a.cast", 1, "missing/a.cast");
    quit(start_rig("exec pendula rig.mech --record a.cast --force", local));
    Replay replay = replay_cast("a.cast", INFINITY);
    assert_contains(emulator_text(replay.emulator), RIG_TITLE);
    replay_destroy(&replay);
}
END_TEST

START_TEST(a_full_disk_stops_the_recording_but_not_the_lab)
{
    Session *session = session_start("ulimit -f 24; exec pendula rig.mech --record a.cast", local);
    AWAIT(session, shows(session, "Recording stopped"));
    await_motion(session);
    quit(session);
    Replay replay = replay_cast("a.cast", INFINITY);
    ck_assert_uint_gt(replay.frames, 1);
    replay_destroy(&replay);

    if (access("/dev/full", W_OK) != 0)
        return;
    session = session_start("exec pendula rig.mech --record /dev/full", local);
    AWAIT(session, shows(session, "No space left"));
    await_motion(session);
    quit(session);
}
END_TEST

START_TEST(a_title_stays_text)
{
    write_rig("rig.mech", RIG_TITLE " \"\\ \033]0;x\a\302\2332J");
    Session *session = start_rig("exec pendula rig.mech --record a.cast --color never", local);
    ck_assert(!strstr(session->down.bytes.bytes, "\033]") &&
              !strstr(session->down.bytes.bytes, "\302\233"));
    quit(session);
    Replay replay = replay_cast("a.cast", INFINITY);
    ck_assert_str_eq(text_string(&replay.title), RIG_TITLE " \"\\ ?]0;x??2J");
    replay_destroy(&replay);
}
END_TEST

static const char *const themes[][2] = {
    {"rgb:ffff/ffff/eeee", "#ffffff"}, {"rgb:00/00/00", "#141414"}, {NULL, ""}};

START_TEST(a_cast_has_the_theme_that_its_colours_were_chosen_for)
{
    Session *session = start_rig("exec pendula rig.mech", (Link){.background = themes[_i][0]});
    session_type(session, "c");
    AWAIT(session, shows(session, "rig.cast"));
    quit(session);
    Replay replay = replay_cast("rig.cast", INFINITY);
    ck_assert_str_eq(text_string(&replay.background), themes[_i][1]);
    replay_destroy(&replay);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, a_killed_recording_replays_to_the_screen_that_was_shown);
    tcase_add_test(tests, the_key_records_from_mid_run_under_new_names);
    tcase_add_test(tests, recording_over_a_file_needs_force);
    tcase_add_test(tests, a_full_disk_stops_the_recording_but_not_the_lab);
    ADD_TABLE_TEST(tests, a_cast_has_the_theme_that_its_colours_were_chosen_for, themes);
    tcase_add_test(tests, a_title_stays_text);
}
