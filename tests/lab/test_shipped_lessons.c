/* Plays each shipped lesson through the real program by keys alone, as a student would. A number
 * is answered by a formula in what the student has measured: `slope`, or a name of the last row. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "lab/driver.h"
#include "lab/lesson/tutor.h"
#include "term/expect.h"
#include "term/replay.h"

/* Moves, with a ; between them: +SECONDS waits, =TEXT answers, :LINE gives a command, >VALUE
 * types the chosen parameter, ?TEXT expects that on the screen and reads any number after it, which
 * a later answer has as $, and anything else is keys. */
static const char *const plays[][2] = {
    {"projectile", "=b;2;+3;=b;>15;+3;W;>30;+4;W;>45;+4;W;>60;+5;W;>75;+5;W;O;=b;"
                   ":plot x_now against sin(2 angle);f;=v^2/slope;=It needs both."},
    {"pulley",
     "=d;+3;W;=speed/time;:vary m2 = 1.1:2:6;+6;"
     ":plot (m2 - m1) g/(speed/time) against m1 + m2;f;=intercept;=intercept R^2;=To turn it."},
    {"friction",
     "=b;>30;+2;>27.5;r;+0.5;?sticks;>28;r;+0.5;?slips;=alpha;=tan(alpha);:vary alpha = 40:60:5;+4;"
     ":plot speed/(time g cos(alpha)) against tan(alpha);f;=-intercept;=a;=They grip."},
    {"collisions",
     "=c;+2;W;=(1 - x1_dot_now)/x2_dot_now;=b;=1/(1 + (1 - x1_dot_now)/x2_dot_now);+2;W;"
     "?heat;=$;=a;=The momentum stays."},
    {"bounce",
     "=b;+2.6;C down W down down W down down W;=y_now/1.5;=sqrt(y_now/1.5);space;+4;=b;=Heat."},
    {"race",
     "=a;+5;W;>3;+5;W;down;>0.3;+5;W;=c;=speed3/time3;=1.365 time1/speed1 - 1;=In its spin."},
    {"swings",
     "=b;=b;4;+1;W;>4;+1;W;=b;:vary l = 0.5:3:6;+4;:plot log(period) against log(l);f;=slope;"
     "=c;4;+1;W;?: period;>90;+1;W;=period/$;=Its way is longer."},
    {"planet",
     "=a;>0.5;r;+0.1;S;+17;S W;>1;r;+0.2;S;+23.85;S W;>1.5;r;+0.15;S;+29.4;S W;>2;r;"
     "+0.25;S;+33.75;S W;:plot period^2 against l;f;=4 pi^2/slope;=b;=The hand errs once."},
    {"resonance", "=c;4;+1;=b;:vary w = 2:8:25;+9;=sqrt(64 - sqrt(1/amplitude^2 - 64));=64 - "
                  "sqrt(1/amplitude^2 - 64);"
                  ":vary w = 2:8:25;+9;=b;=It is slow."},
    {"orbits",
     "=c;4;+1;W;>0.7;+1;W;=b;:vary a = 1:4:7;+5;:plot log(period) against log(a);f;=slope;"
     ":plot period^2 against a^3;=4 pi^2/slope;=It cancels."},
    {"sound", "=b;+4.5;C down enter down down W;=-2/dt;+2.2;C down enter down down W;=-2/dt;+4.5;"
              "C down enter down down W;=-2/dt;=b;=sqrt(2e11/7800)"},
    {"wire", "=c;=c;=a;=b;>0.01;+1;W;=g (period/(2 pi))^2;>1.4;=c;=As a cycloid."},
    {"beats", "=b;+7.5;C shift-left shift-left shift-left W;=t;=a;W;=pi/(omega2 - "
              "omega1);=(omega2^2 - omega1^2)/2;=Slow it."},
    {"spring-swing", "=a;6;:vary k = 20:50:13;+6;f;=(2 - intercept)/slope;+11;=c;=They pump."},
    {"swinging-atwood", "=b;4 y;+0.1;W;=period;+0.02;P;=a;>10;r;+0.02;=b;1;=One dot."},
    {"chaos", "=a;>1.078;+2;W;=period;>1.081;+2;W;=period;:vary gamma = 1.061:1.071:6;+6;?1.065 "
              "1.0000;?1.067 2.0000;=(1.065 + 1.067)/2;"
              "=(1.0793 - 1.0663)/(1.0821 - 1.0793);+11;=b;=Ten seconds."},
    {"stepping",
     "=b;+1;=a;+3;W;?miss;:dt 0.005;r;+3;W;=$/miss;+3;W;?miss;:dt 0.02;r;+3;W;=$/miss;=Halve it."},
};

/* Plays the script so far, and gives the screen with single spaces. */
static void play(const Text *script, Text *screen)
{
    ck_assert_int_eq(shell("cat >play.script <<'END'\n%s+0.3 end\nEND\n", script->bytes).status, 0);
    Result result = pendula("record --script play.script --fps 4 -o play.cast --force");
    ck_assert_msg(result.status == 0, "%s", result.err);
    Replay replay = replay_cast("play.cast", INFINITY);
    text_clear(screen);
    for (const char *at = emulator_text(replay.emulator); *at; at++)
        if (at[0] != ' ' || at[1] != ' ')
            text_add_bytes(screen, at, 1);
    replay_destroy(&replay);
}

static double last_number_after(const char *screen, const char *label)
{
    double number = NAN;
    for (const char *at = screen; (at = strstr(at, label));) {
        char *end;
        double value = strtod(at += strlen(label), &end);
        number = end > at ? value : number;
    }
    return number;
}

static void add_move(const char *move, double reading, Text *script)
{
    const char *opening = *move == '=' ? "A" : *move == ':' ? ":" : *move == '>' ? "enter" : NULL;
    const char *dollar = strchr(move, '$');
    if (*move == '+')
        text_printf(script, "%s caption\n", move);
    else if (dollar)
        text_printf(script, "key A\ntype \"%.*s%g%s\"\nkey enter\n", (int)(dollar - move) - 1,
                    move + 1, reading, dollar + 1);
    else if (opening)
        text_printf(script, "key %s\ntype \"%s\"\nkey enter\n", opening, move + 1);
    else
        text_printf(script, "key %s\n", move);
}

static Tally tally_of(const char *name)
{
    Error error;
    Lesson *lesson = lesson_load(name, &error);
    ck_assert_msg(lesson, "%s", error.message);
    Attempt *attempt = attempt_new(lesson);
    Tally tally = attempt_tally(attempt);
    attempt_free(attempt);
    return tally;
}

START_TEST(measuring_gets_full_marks)
{
    ck_assert_uint_eq(COUNT(plays), builtin_lesson_count);
    ck_assert_str_eq(plays[_i][0], builtin_lessons[_i].name);
    Text script = {0}, screen = {0};
    text_printf(&script, "lesson %s\n", plays[_i][0]);
    char *moves = strdup(plays[_i][1]), *rest = NULL;
    double reading = NAN;
    for (char *move = strtok_r(moves, ";", &rest); move; move = strtok_r(NULL, ";", &rest)) {
        if (*move != '?') {
            add_move(move, reading, &script);
            text_clear(&screen);
            continue;
        }
        if (screen.length == 0)
            play(&script, &screen);
        assert_contains(text_string(&screen), move + 1);
        reading = last_number_after(text_string(&screen), move + 1);
    }
    free(moves);
    play(&script, &screen);

    char verdict[80];
    size_t out_of = tally_of(plays[_i][0]).out_of;
    ck_assert_uint_ge(out_of, 2);
    snprintf(verdict, sizeof verdict, "You have %zu of %zu right.", out_of, out_of);
    assert_contains(text_string(&screen), verdict);
    text_destroy(&screen);
    text_destroy(&script);
}
END_TEST

/* Nor does any step leave the picture too little of the screen, or lack a prediction. */
START_TEST(wrong_answers_get_none)
{
    Error error;
    Lesson *lesson = lesson_load(builtin_lessons[_i].name, &error);
    Driver *driver = driver_open(NULL);
    ck_assert_msg(lab_open_lesson(driver->lab, builtin_lessons[_i].name, "Bo", &error), "%s",
                  error.message);
    ck_assert(lesson->parts.items[0].kind == PART_CHOOSE && !part_is_marked(lesson->parts.items));
    for (size_t i = 0; i < lesson->parts.count; i++) {
        const LessonPart *part = &lesson->parts.items[i];
        driver_screen(driver);
        ck_assert_msg(driver->screen.cells[(size_t)6 * 80].character != U'┃', "%s",
                      driver_screen(driver));
        if (!part_is_question(part))
            driver_press(driver, "F");
        for (size_t k = 0; part_is_question(part) && k < (part_is_marked(part) ? part->tries : 1);
             k++)
            driver_command(driver, part->kind == PART_ASK    ? "answer 0.01"
                                   : part->right_option == 1 ? "answer b"
                                                             : "answer a");
    }
    assert_shows(driver, "You have 0 of ");
    assert_not_shown(driver, "unanswered");
    lesson_free(lesson);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    ADD_TABLE_TEST(tests, measuring_gets_full_marks, plays);
    tcase_add_loop_test(tests, wrong_answers_get_none, 0, (int)builtin_lesson_count);
}
