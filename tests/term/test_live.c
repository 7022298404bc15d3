/* The lab in the real program: keys, the mouse, sizes, the editor and the model's file. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "term/expect.h"
#include "term/file_watch.h"

static const Link local = {0};

START_TEST(it_draws_moves_and_leaves_the_screen_as_it_was)
{
    Session *session = start_rig("echo Earlier work; exec pendula rig.mech", local);
    ck_assert(!shows(session, "Earlier work") && session->emulator->cursor_hidden);
    await_motion(session);
    int dots = emulator_count_drawn(session->emulator);
    ck_assert_int_gt(dots, 3);
    AWAIT(session, emulator_count_drawn(session->emulator) != dots);
    ck_assert_ptr_null(strstr(session->down.bytes.bytes, "\u2800"));
    session_type(session, "q");
    await_exit(session);
    ck_assert(shows(session, "Earlier work"));
    expect_clean_exit(session, 0);
}
END_TEST

START_TEST(paused_it_sends_nothing_and_never_wakes)
{
    Session *session = start_rig("exec pendula rig.mech", (Link){.mute = _i});
    await_motion(session);
    session_type(session, " ");
    await_rest(session, 1.5);
    double paused_at = shown_number(session, "clock"), resumed = session_clock();
    session_type(session, " ");
    AWAIT(session, shown_number(session, "clock") > paused_at);
    ck_assert_double_le(shown_number(session, "clock"),
                        paused_at + session_clock() - resumed + 0.1);
    quit(session);
}
END_TEST

START_TEST(it_takes_an_edit_while_moving)
{
    Session *session = start_rig("exec pendula rig.mech", local);
    session_type(session, "\033[C");
    AWAIT(session, shown_number(session, "heft") > 2);
    session_type(session, "\r\0253.2x\1775\r");
    AWAIT(session, shown_number(session, "heft") == 3.25);
    await_motion(session);
    quit(session);
}
END_TEST

START_TEST(escape_and_flow_control_do_no_harm)
{
    Session *session = start_rig("exec pendula rig.mech", local);
    session_type(session, "\023\033");
    await_motion(session);
    await_motion(session);
    quit(session);
}
END_TEST

START_TEST(a_key_split_by_the_link_is_still_one_key)
{
    Session *session = start_rig("exec pendula rig.mech --paused", local);
    await_rest(session, 0.1);
    session_type(session, "\033[");
    session_run(session, 0.2);
    session_type(session, "C");
    AWAIT(session, shown_number(session, "heft") > 2);
    quit(session);
}
END_TEST

START_TEST(the_wheel_changes_the_parameter_under_the_pointer)
{
    Session *session = start_rig("exec pendula rig.mech --paused", local);
    const char *text = emulator_text(session->emulator), *name = strstr(text, "heft");
    ck_assert_ptr_nonnull(name);
    int row = 0, column = 0;
    for (; text < name; text++) {
        row += *text == '\n';
        column = *text == '\n' ? 0 : column + ((*text & 0xC0) != 0x80);
    }
    vterm_mouse_move(session->emulator->vterm, row, column, VTERM_MOD_NONE);
    vterm_mouse_button(session->emulator->vterm, 4, true, VTERM_MOD_NONE);
    assert_contains(text_string(&session->emulator->answers), "\033[<64;");
    session_type(session, text_string(&session->emulator->answers));
    text_clear(&session->emulator->answers);
    AWAIT(session, shown_number(session, "heft") > 2);
    quit(session);

    session = start_rig("exec pendula rig.mech --no-mouse", local);
    ck_assert(!session->emulator->mouse);
    quit(session);
}
END_TEST

/* Waits until a paused lab looks just as one does that was started at its present size. */
static void await_fit(Session *session)
{
    Session *fresh =
        start_rig("exec pendula rig.mech --paused", (Link){.size = session->emulator->size});
    await_rest(fresh, 0.1);
    AWAIT(session, emulator_equals(session->emulator, fresh->emulator));
    quit(fresh);
}

START_TEST(it_fits_the_window_whatever_the_environment_says)
{
    Session *session = start_rig("LINES=10 COLUMNS=99999 exec pendula rig.mech --paused", local);
    await_fit(session);
    session_resize(session, (Size){200, 50});
    await_fit(session);
    session_resize(session, (Size){20, 3});
    AWAIT(session, shows(session, "small"));
    emulator_resize(session->emulator, (Size){80, 24});
    session_resize(session, (Size){0, 0});
    await_fit(session);
    quit(session);
}
END_TEST

START_TEST(it_survives_a_storm_of_resizes)
{
    Session *session = session_start("exec pendula rig.mech", (Link){.size = {1, 1}});
    AWAIT(session, session->emulator->second_screen);
    uint64_t seed = 5;
    for (int i = 0; i < 300; i++) {
        double most = i % 3 ? 6 : 150;
        struct winsize size = {.ws_row = (unsigned short)random_between(&seed, 1, most),
                               .ws_col = (unsigned short)random_between(&seed, 1, most)};
        ioctl(session->master, TIOCSWINSZ, &size);
        if (i == 0)
            emulator_resize(session->emulator, (Size){150, 150});
        session_run(session, 0.003);
    }
    session_resize(session, (Size){100, 30});
    await_motion(session);
    quit(session);
}
END_TEST

START_TEST(control_l_mends_a_spoilt_screen)
{
    Session *session = start_rig("exec pendula rig.mech --paused", local);
    await_rest(session, 0.1);
    emulator_feed(session->emulator, "\033[5Hgraffiti", 12);
    session_type(session, "\014");
    AWAIT(session, !shows(session, "graffiti") && shows(session, RIG_TITLE));
    quit(session);
}
END_TEST

START_TEST(a_model_from_a_pipe_leaves_the_keyboard_working)
{
    quit(start_rig("cat rig.mech | pendula -", local));
}
END_TEST

START_TEST(a_heavy_model_still_answers_keys)
{
    Session *session = session_start("exec pendula rig.mech --dt 1e-10", local);
    AWAIT(session, shows(session, "slow"));
    session_type(session, "\033[C");
    AWAIT(session, shown_number(session, "heft") > 2);
    quit(session);
}
END_TEST

START_TEST(a_saved_file_reloads_by_itself)
{
    ck_assert(mkdir("elsewhere", 0700) == 0 && symlink("../rig.mech", "elsewhere/link.mech") == 0);
    const char *const commands[] = {
        "exec pendula rig.mech --paused", "exec pendula elsewhere/link.mech --paused",
        "cd elsewhere && echo 'use \"../rig.mech\"' >user.mech && exec pendula user.mech --paused"};
    Session *session = start_rig(commands[_i], local);
    await_rest(session, 0.1);
    write_rig("rig.mech", "Saved in place");
    AWAIT(session, shows(session, "Saved in place"));
    for (int i = 0; i < 2; i++) {
        const char *title = i ? "Renamed again" : "Renamed over";
        write_rig("draft", title);
        ck_assert(rename("rig.mech", "backup") == 0 && rename("draft", "rig.mech") == 0);
        AWAIT(session, shows(session, title));
    }
    quit(session);
}
END_TEST

START_TEST(without_news_of_files_a_watch_looks_for_itself)
{
    FileWatch watch = FILE_WATCH_NONE;
    file_watch_follow(&watch, (const char *[]){"rig.mech"}, 1);
    close(watch.descriptor);
    watch.descriptor = -1;
    ck_assert(!file_watch_changed(&watch, 100) && file_watch_due(&watch) <= 101);
    ck_assert(unlink("rig.mech") == 0 && !file_watch_changed(&watch, 101));
    write_rig("rig.mech", "Back again");
    ck_assert(file_watch_changed(&watch, 102) && !file_watch_changed(&watch, 103));
    file_watch_follow(&watch, NULL, 0);
}
END_TEST

START_TEST(the_editor_gets_the_terminal_and_the_path_as_text)
{
    static const char path[] = "-a \"b\" $(touch spliced); c.mech";
    write_rig(path, RIG_TITLE);
    write_rig("next", "Edited");
    FILE *editor = fopen("editor", "w");
    fputs("trap 'echo Interrupted' INT; echo \"Editing $1\"\n"
          "until read -r line; do :; done; cp next \"$2\"\n",
          editor);
    fclose(editor);
    Session *session = start_rig("EDITOR=false VISUAL='exec sh editor --wait' exec pendula -- -a*",
                                 (Link){.round_trip = 0.1});
    session_type(session, "e");
    AWAIT(session, shows(session, "Editing --wait"));
    ck_assert(is_restored(session) && !shows(session, "^["));
    session_type(session, "\003");
    AWAIT(session, shows(session, "Interrupted"));
    session_type(session, "\r");
    AWAIT(session, shows(session, "Edited"));
    await_motion(session);
    ck_assert_int_ne(access("spliced", F_OK), 0);
    session_type(session, "q");
    ck_assert_int_eq(await_exit(session), 0);
    session_free(session);
}
END_TEST

START_TEST(a_missing_editor_is_named)
{
    Session *session = start_rig("EDITOR=./no-such-editor exec pendula rig.mech", local);
    session_type(session, "e");
    AWAIT(session, shows(session, RIG_TITLE) && shows(session, "no-such-editor"));
    quit(session);
}
END_TEST

START_TEST(a_kiosk_writes_nothing_and_runs_no_editor)
{
    Session *session = start_rig("EDITOR='touch edited' exec pendula rig.mech --kiosk", local);
    session_type(session, "ce\034\033[C");
    AWAIT(session, shown_number(session, "heft") > 2);
    quit(session);
    expect_command("echo [*] *", 0, "[*] rig.mech\r");
    expect_command("pendula rig.mech --kiosk --record a.cast", 2, "--kiosk");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, it_draws_moves_and_leaves_the_screen_as_it_was);
    tcase_add_loop_test(tests, paused_it_sends_nothing_and_never_wakes, 0, 2);
    tcase_add_test(tests, it_takes_an_edit_while_moving);
    tcase_add_test(tests, escape_and_flow_control_do_no_harm);
    tcase_add_test(tests, a_key_split_by_the_link_is_still_one_key);
    tcase_add_test(tests, the_wheel_changes_the_parameter_under_the_pointer);
    tcase_add_test(tests, it_fits_the_window_whatever_the_environment_says);
    tcase_add_test(tests, it_survives_a_storm_of_resizes);
    tcase_add_test(tests, control_l_mends_a_spoilt_screen);
    tcase_add_test(tests, a_model_from_a_pipe_leaves_the_keyboard_working);
    tcase_add_test(tests, a_heavy_model_still_answers_keys);
    tcase_add_loop_test(tests, a_saved_file_reloads_by_itself, 0, 3);
    tcase_add_test(tests, without_news_of_files_a_watch_looks_for_itself);
    tcase_add_test(tests, the_editor_gets_the_terminal_and_the_path_as_text);
    tcase_add_test(tests, a_missing_editor_is_named);
    tcase_add_test(tests, a_kiosk_writes_nothing_and_runs_no_editor);
}
