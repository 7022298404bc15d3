/* pendula record */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "term/expect.h"
#include "term/replay.h"

static void write_script(const char *text)
{
    FILE *file = fopen("demo", "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static bool shows_at(double time, const char *text)
{
    Replay replay = replay_cast("a.cast", time);
    bool found = strstr(emulator_text(replay.emulator), text);
    replay_destroy(&replay);
    return found;
}

START_TEST(the_cast_is_the_same_in_any_environment)
{
    expect_command("pendula record rig.mech -o a.cast --time 2 </dev/null >out 2>&1 && "
                   "env -u LANG TERM=vt100 NO_COLOR=1 COLUMNS=30 LC_ALL=de_DE COLORFGBG='0;15' "
                   "pendula record rig.mech --time 2 -o - | cmp - a.cast && test ! -s out",
                   0, "");
    Replay replay = replay_cast("a.cast", INFINITY);
    ck_assert(replay.emulator->size.columns == 80 && replay.emulator->size.rows == 24);
    ck_assert(replay.seconds == 2 && !replay.emulator->cursor_hidden);
    ck_assert_uint_eq(replay.frames, 1 + 2 * 30 + 1);
    ck_assert_int_gt(emulator_count_drawn(replay.emulator), 0);
    ck_assert_int_gt(emulator_count_colored(replay.emulator, 8), 0);
    replay_destroy(&replay);
}
END_TEST

START_TEST(options_shape_the_cast)
{
    expect_command("pendula record rig.mech -o a.cast --ascii --color never --size 100x30 --fps 5",
                   0, "");
    Replay replay = replay_cast("a.cast", INFINITY);
    ck_assert(replay.emulator->size.columns == 100 && replay.emulator->size.rows == 30);
    ck_assert(replay.seconds == 10 && replay.frames == 1 + 10 * 5 + 1);
    ck_assert_int_eq(emulator_count_drawn(replay.emulator), 0);
    ck_assert_int_eq(emulator_count_colored(replay.emulator, 0), 0);
    replay_destroy(&replay);
    expect_command("pendula record rig.mech -o b.cast --size 1x1 --time 0.1", 0, "");
    expect_command("pendula record rig.mech -o c.cast --time 1e9", 2, "24 hours");
}
END_TEST

START_TEST(a_script_directs_it)
{
    write_script("0 system rig.mech\n"
                 "0.5 caption Behold \"this\" \033]0;x\a\n"
                 "1 marker One \033[2J\n"
                 "  set heft = 7.125\n"
                 "+0.5 key enter ctrl-u\n"
                 "  type 8.625\n"
                 "  key enter c e s enter\n"
                 "2 caption\n"
                 "  system Atwood\n"
                 "  preset Smile\n"
                 "3 end\n");
    expect_command(
        "mkdir away; cd away; EDITOR='touch x' pendula record --script ../demo -o ../a.cast; "
        "echo [*] *",
        0, "[*] *\r");
    Replay replay = replay_cast("a.cast", INFINITY);
    ck_assert_str_eq(text_string(&replay.markers), "1 One ?[2J;");
    ck_assert(replay.seconds == 3);
    replay_destroy(&replay);
    ck_assert(shows_at(0, RIG_TITLE));
    ck_assert(!shows_at(0.49, "Behold") && shows_at(0.5, "Behold \"this\" ?]0;x?"));
    ck_assert(!shows_at(0.99, "7.125") && shows_at(1, "7.125") && shows_at(1.5, "8.625"));
    ck_assert(shows_at(2, "Atwood") && !shows_at(2, "Behold"));
}
END_TEST

static const char *const mistakes[][2] = {{"1 key a\n2 set hefty = 1\n", "demo:2:7: "},
                                          {"1 preset none\n", "demo:1:10: "},
                                          {"1 system pendulm\n", "demo:1:10: "},
                                          {"1 kye a\n", "demo:1:3: "}};

START_TEST(a_mistake_is_placed_and_spoils_no_file)
{
    write_script(mistakes[_i][0]);
    expect_command("pendula record rig.mech --script demo -o a.cast", 1, mistakes[_i][1]);
    expect_command(
        "echo precious >b.cast; pendula record rig.mech --script demo -o b.cast --force; "
        "echo $(cat *.cast*)!",
        0, "\nprecious!");
}
END_TEST

START_TEST(replacing_needs_force_and_a_failed_write_is_reported)
{
    expect_command("echo precious >a.cast; pendula record rig.mech -o a.cast", 1, "--force");
    expect_command("ulimit -f 24; pendula record rig.mech -o a.cast --force", 1, "cannot write");
    expect_command("echo $(cat *.cast*)!", 0, "precious!");
    expect_command("pendula record rig.mech -o a.cast --force --time 1", 0, "");
    ck_assert(shows_at(1, RIG_TITLE));
}
END_TEST

START_TEST(an_interrupt_leaves_no_file)
{
    Session *session =
        session_start("exec pendula record rig.mech -o a.cast --time 86400", (Link){0});
    AWAIT(session, has_written(session->process));
    session_type(session, "\003");
    ck_assert_int_eq(await_exit(session), -SIGINT);
    ck_assert_int_ne(access("a.cast", F_OK), 0);
    session_free(session);
}
END_TEST

START_TEST(the_tour_runs_to_its_end)
{
    expect_command("pendula record --script '" SOURCE_DIR
                   "/src/lab/commands/tour.script' -o a.cast --fps 1",
                   0, "");
    Replay replay = replay_cast("a.cast", INFINITY);
    ck_assert_double_gt(replay.seconds, 60);
    assert_contains(text_string(&replay.markers), "Chaos");
    replay_destroy(&replay);
}
END_TEST

START_TEST(asciinema_plays_it)
{
    if (!has_program("asciinema"))
        return;
    write_script("0.5 marker Half way\n1 end\n");
    expect_command("pendula record rig.mech --script demo -o a.cast", 0, "");
    Session *session = session_start("exec asciinema play --speed 10 a.cast", (Link){0});
    ck_assert_int_eq(await_exit(session), 0);
    Replay replay = replay_cast("a.cast", INFINITY);
    ck_assert_str_eq(emulator_text(session->emulator), emulator_text(replay.emulator));
    assert_near(shown_number(session, "clock"), 1, 1e-3);
    ck_assert(is_restored(session));
    replay_destroy(&replay);
    session_free(session);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, the_cast_is_the_same_in_any_environment);
    tcase_add_test(tests, options_shape_the_cast);
    tcase_add_test(tests, a_script_directs_it);
    ADD_TABLE_TEST(tests, a_mistake_is_placed_and_spoils_no_file, mistakes);
    tcase_add_test(tests, replacing_needs_force_and_a_failed_write_is_reported);
    tcase_add_test(tests, an_interrupt_leaves_no_file);
    tcase_add_test(tests, the_tour_runs_to_its_end);
    tcase_add_test(tests, asciinema_plays_it);
}
