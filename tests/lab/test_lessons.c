/* Reading a lesson, doing it, and handing it in. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "cli/program.h"
#include "lab/driver.h"
#include "lab/lesson/tray.h"
#include "lab/lesson/tutor.h"
#include "term/expect.h"

#define HEAD "title T\nsystem pendulum\n"

static const char planet[] = "title Planet\nsystem pendulum\nsecret g = 1.5 to 12\n"
                             "set theta = 5 deg\nlock b\n"
                             "step Time it.\nuntil rows >= 1\n"
                             "step Think.\nask \"What is g?\" = g within 3%\nhint Fit a line.\n"
                             "step Heavier.\nset m = 3\nlock m\n"
                             "choose \"Does it change?\" \"Yes\", \"No\" = 2\nwrite \"Why?\"\n";

static time_t noon(time_t *copy)
{
    time_t now = 43200;
    if (copy)
        *copy = now;
    return now;
}

static Driver *open_planet(const char *student, Tray *tray)
{
    Error error;
    put_file("planet.lesson", planet);
    Driver *driver = driver_open_with(NULL, (LabOptions){.kiosk = true, .tray = tray});
    ck_assert_msg(lab_open_lesson(driver->lab, "planet.lesson", student, &error), "%s",
                  error.message);
    return driver;
}

static const char *const mistakes[][3] = {
    {"system pendulum\nstep A\n", ":1:1:", "needs a title"},
    {"title T\nstep A\n", ":1:1:", "needs a system"},
    {HEAD, ":1:1:", "needs a step"},
    {"title T\nsystem pendulm\nstep A\n", ":2:1:", "pendulum"},
    {HEAD "setp A\n", ":3:1:", "did you mean"},
    {HEAD "step A\nand so on\n", ":4:1:", "cannot start with 'and'"},
    {HEAD "ask \"Q\" = g within 1%\n", ":3:1:", "belongs in a step"},
    {HEAD "step A\nsecret g = 1 to 2\n", ":4:1:", "before the first step"},
    {HEAD "secret g = 1\nstep A\n", ":3:8:", "needs a range"},
    {HEAD "secret g = 1,5 to 2\nstep A\n", ":3:8:", "decimal"},
    {HEAD "secret g = 3 to 2\nstep A\n", ":3:8:", "lower value"},
    {HEAD "secret g = 1 to 2\nset g = 5\nstep A\n", ":4:5:", "lose the secret g"},
    {HEAD "secret g = 1 to 2\nstep A\nstep B\nsystem atwood\n", ":6:8:", "lose the secret g"},
    {HEAD "step A\nask \"Q\" in s = l within 1%\n", ":4:1:", "cannot be given in s"},
    {HEAD "secret gg = 1 to 2\nstep A\n", ":3:1:", "gg"},
    {HEAD "secret l = -0.001 to 9\nstep A\n", ":3:8:", "some students"},
    {HEAD "model watch w = oops\nstep A\n", ":3:1:", "oops"},
    {HEAD "step A\nstep B\nset ll = 2\n", ":5:5:", "ll"},
    {HEAD "step A\nlock nothing\n", ":4:6:", "nothing"},
    {HEAD "views scene, tmie\nstep A\n", ":3:7:", "they are scene"},
    {HEAD "step A\nuntil rowz > 1\n", ":4:1:", "did you mean 'rows'"},
    {HEAD "step A\nask What? = g within 1%\n", ":4:5:", "double quotes"},
    {HEAD "step A\nask \"Q\" = g\n", ":4:1:", "how near"},
    {HEAD "step A\nask \"Q\" = G within 1%\n", ":4:1:", "'G'"},
    {HEAD "step A\nask \"Q\" = b within 1%\n", ":4:1:", "within 0.01"},
    {HEAD "step A\nask \"Q\" = g within 1 s\n", ":4:1:", "tolerance in s"},
    {HEAD "step A\nchoose \"Q\" \"x\" = 1\n", ":4:1:", "two choices"},
    {HEAD "step A\nchoose \"Q\" \"x\", \"y\" = 3\n", ":4:23:", "from 1 to 2"},
    {HEAD "step A\nchoose \"Q\" \"x\", \"y\" =\n", ":4:", "from 1 to 2"},
    {HEAD "step A\nnext\n", ":4:1:", "cannot set up"},
    {HEAD "step A\nsave\n", ":4:1:", "cannot set up"},
};

START_TEST(a_wrong_lesson_is_refused_with_its_line_and_the_mend)
{
    put_file("x.lesson", mistakes[_i][0]);
    Result result = pendula("lesson x.lesson --answers --student Bo");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, mistakes[_i][1]);
    assert_contains(result.err, mistakes[_i][2]);
}
END_TEST

START_TEST(a_word_processors_file_reads_like_a_clean_one)
{
    put_file("a.lesson", "title A b\nsystem double-pendulum\nsecret g = 2 to 9\nstep S\n"
                         "ask \"g?\" = g within 3%\nchoose \"Q\" \"x\", \"y\" = 2\n");
    put_file("b.lesson", "\xEF\xBB\xBFTitle: A\u00A0b \r\n\r\nSYSTEM Double–Pendulum # c\r\n"
                         "Secret g=2\tto 9\r\n  Step: S\r\nAsk “g?” = g within 3 %\r\n"
                         "choose “Q” “x” “y” = 2  # c");
    char clean[200];
    snprintf(clean, sizeof clean, "%s",
             pendula("lesson a.lesson --answers --student 'Zoë Ng'").out);
    assert_contains(clean, "\n1,Q,y\n");
    ck_assert_str_eq(pendula("lesson b.lesson --answers --student ' ZOË  ng'").out, clean);
}
END_TEST

START_TEST(secrets_spread_over_their_range)
{
    Error error;
    Lesson *lesson = lesson_parse("p", planet, strlen(planet), &error);
    int fifths[5] = {0};
    for (int i = 0; i < 1000; i++) {
        char name[20];
        snprintf(name, sizeof name, "Student %d", i);
        double share = (secret_value(lesson, lesson->secrets, name) - 1.5) / 10.5;
        ck_assert(share >= 0 && share <= 1);
        fifths[(int)(share * 4.999)]++;
    }
    for (int i = 0; i < 5; i++)
        assert_near(fifths[i], 200, 50); /* four standard deviations */
    lesson_free(lesson);
}
END_TEST

static const struct {
    const char *ask, *answer;
    const char *verdict;
} answers[] = {{"= g within 1%", "9.9", "Right."},
               {"= g within 1%", "9.91", "Not yet"},
               {"= g within 1%", "981 cm/s²", "Right."},
               {"= g within 1%", "9.8 [N/kg]", "Right."},
               {"= g within 1%", "9.8 m/s", "the answer is in m/s^2"},
               {"= g within 1%", "9,8", "decimal"},
               {"= g within 1%", "1/b", "finite"},
               {"= g within 1%", "slope", "finite"},
               {"= 2 pi sqrt(l/g) within 10 ms", "2010 ms", "Right."},
               {"= 2 pi sqrt(l/g) within 10 ms", "2.02", "Not yet"},
               {"= theta within 1", "59.5", "Right."},
               {"= theta within 1", "1.047", "Not yet"},
               {"= theta within 1", "1.047 rad", "Right."},
               {"in deg = atan(1) within 0.5", "45°", "Right."},
               {"in cm = 20 within 1", "0.2 m", "Right."},
               {"= 2 g within 1%", "2 g", "Right."},
               {"in g = m within 1%", "1000 g", "Right."},
               {"= m within 1%", "1000 g", "Right."},
               {"in g = 200 g within 1 g", "0.2 kg", "Right."},
               {"= l within 1%", "3/3", "Right. That makes 1 m."},
               {"= 0.53 within 5%", "tan(28)", "Not yet. That makes -0.2814."},
               {"in % = b + 0.68 within 3", "0.68", "Not yet"},
               {"in % = b + 0.68 within 3", "70", "Right."},
               {"in % = b + 0.68 within 3", "70 %", "Right."},
               {"= 0.68 within 0.03", "70%", "Right."},
               {"= g within 1%", "981%", "the answer is in m/s^2"},
               {"", "3", "prediction is kept"}};

START_TEST(an_answer_is_read_with_its_unit)
{
    char source[200];
    Error error;
    snprintf(source, sizeof source, HEAD "step A\nask \"Q\" %s\n", answers[_i].ask);
    put_file("x.lesson", source);
    Driver *driver = driver_open(NULL);
    ck_assert_msg(lab_open_lesson(driver->lab, "x.lesson", "Bo", &error), "%s", error.message);
    driver_press(driver, "A");
    driver_enter(driver, answers[_i].answer);
    assert_shows(driver, answers[_i].verdict);
}
END_TEST

static const char *const ways_round[][2] = {
    {"answer g", "'g'"},          {"gate t > g", "hidden"},
    {"set l = g", "hidden"},      {"vary l = 1:g:3", "hidden"},
    {"show energy", "hidden"},    {"view equations", "not part"},
    {"preset wide", "not part"},  {"system pendulum", "lesson is open"},
    {"set b = 1", "locked"},      {"unlock b", "for scripts"},
    {"views all", "for scripts"}, {"lesson ./planet.lesson", "no lesson is called"}};

START_TEST(a_student_cannot_get_round_a_secret_or_a_lock)
{
    Driver *driver = open_planet("Bo", NULL);
    driver_press(driver, "W");
    driver_command(driver, ways_round[_i][0]);
    assert_shows(driver, ways_round[_i][1]);
    ck_assert_uint_eq(measurements_find(&lab_notebook(driver->lab)->columns, "g"), NOT_FOUND);
    ck_assert_uint_eq(measurements_find(&lab_notebook(driver->lab)->columns, "tension"), NOT_FOUND);
}
END_TEST

START_TEST(the_help_of_a_lesson_lists_only_what_works)
{
    Driver *driver = open_planet("Bo", NULL);
    driver_resize(driver, 100, 300);
    driver_press(driver, "?");
    assert_shows(driver, "type the names of the columns");
    static const char *const absent[] = {":save",   ":edit", ":record",
                                         ":preset", ":lock", "the data"};
    for (size_t i = 0; i < COUNT(absent); i++)
        assert_not_shown(driver, absent[i]);
}
END_TEST

START_TEST(the_name_is_asked_for_under_the_lessons_title)
{
    Driver *driver = open_planet(NULL, NULL);
    assert_shows(driver, "Planet");
    assert_not_shown(driver, "Atwood");
    driver_press(driver, "Escape");
    assert_shows(driver, "Atwood");
}
END_TEST

START_TEST(what_is_to_be_typed_stays_in_one_piece)
{
    Error error;
    put_file("x.lesson",
             HEAD "step Here are words enough to fill most of the first row of the strip. "
                  "Type `:vary l = 1:3:5`, or a lone ` mark.\n");
    Driver *driver = driver_open(NULL);
    ck_assert(lab_open_lesson(driver->lab, "x.lesson", "Bo", &error));
    assert_shows(driver, "┃ :vary l = 1:3:5, or a lone ` mark.");
}
END_TEST

START_TEST(a_hint_leaves_room_for_the_readings_that_it_names)
{
    Error error;
    Driver *driver = driver_open(NULL);
    ck_assert(lab_open_lesson(driver->lab, "collisions", "Bo", &error));
    driver_press(driver, "F I");
    assert_shows(driver, "Hint:");
    assert_shows(driver, "x₂′");
    assert_shows(driver, "heat");
}
END_TEST

START_TEST(going_back_undoes_a_steps_setting_up_and_keeps_the_work)
{
    Driver *driver = open_planet("Bo", NULL);
    driver_press(driver, "W F");
    ck_assert_double_eq(driver_setting(driver, "m"), 3);
    driver_press(driver, "b");
    assert_shows(driver, "Your choice, a to b: b");
    driver_press(driver, "Enter B");
    assert_shows(driver, "You answered: No (right)");
    driver_press(driver, "B Right");
    assert_near(driver_setting(driver, "m"), 1.1, 1e-12);
    ck_assert_uint_eq(notebook_rows(lab_notebook(driver->lab)), 1);
}
END_TEST

START_TEST(work_survives_a_missing_or_full_folder_and_stays_text)
{
    setenv("TZ", "UTC0", 1);
    tzset();
    Tray *tray = tray_new("in", noon);
    Driver *driver = open_planet(NULL, tray);
    driver_enter(driver, "=cmd|../../x\033[2J");
    assert_shows(driver, "cannot be handed in");
    double g = driver_setting(driver, "g");
    char right[32];
    snprintf(right, sizeof right, "answer %.2f", 1.01 * g);
    driver_press(driver, "W");
    driver_command(driver, "answer -1");
    assert_shows(driver, "Hint: Fit a line.");
    driver_command(driver, right);
    driver_command(driver, "answer yes");
    driver_command(driver, "answer +\"Mass\", it cancels;@x");
    driver_press(driver, "A");
    assert_shows(driver, "NOT handed in");
    ck_assert(mkdir("in", 0777) == 0 && !lab_quits_on(driver->lab, (Input){.character = 'q'}));
    put_file("in/hand-in-0001.txt", "another's");
    struct rlimit room, full;
    ck_assert(getrlimit(RLIMIT_FSIZE, &room) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    full = (struct rlimit){50, room.rlim_max};
    setrlimit(RLIMIT_FSIZE, &full);
    lab_input(driver->lab, (Input){.character = 'A'});
    setrlimit(RLIMIT_FSIZE, &room);
    assert_shows(driver, "NOT handed in");
    driver_press(driver, "A");
    assert_shows(driver, "has been handed in");
    ck_assert(lab_quits_on(driver->lab, (Input){.character = 'q'}));

    Result result = pendula("results in");
    char expected[300];
    snprintf(expected, sizeof expected,
             "student,lesson,time,finished,score,out_of,answer1,answer2,answer3\n"
             "'=cmd|../../x?[2J,Planet,1970-01-01 12:00:00,yes,1,2,%s,Yes,"
             "\"'+\"\"Mass\"\", it cancels;'@x\"\n",
             right + strlen("answer "));
    ck_assert_str_eq(result.out, expected);
    assert_contains(result.err, "hand-in-0001.txt is left out");
    result = shell("cat in/*");
    assert_contains(result.out, "another'spendula");
    assert_contains(result.out, "tried\t-1\n");
    assert_contains(result.out, "notebook\tm (kg)\tt (s)");
    driver_open(NULL);
    tray_free(tray);
}
END_TEST

START_TEST(leaving_asks_first_and_hands_in_what_there_is)
{
    ck_assert_int_eq(mkdir("in", 0777), 0);
    Tray *tray = tray_new("in", noon);
    Driver *driver = open_planet("Bo", tray);
    driver_press(driver, "m / k e p l e r ' Enter");
    assert_shows(driver, "marked unfinished");
    driver_press(driver, "n");
    ck_assert_str_eq(shell("ls in").out, "");
    driver_press(driver, "Enter y");
    ck_assert_str_eq(sim_system(lab_sim(driver->lab))->name, "kepler");
    assert_contains(pendula("results in").out, ",no,0,2,,,\n");
    driver_open(NULL);
    tray_free(tray);
}
END_TEST

START_TEST(one_sitting_cannot_fill_the_folder)
{
    ck_assert_int_eq(mkdir("in", 0777), 0);
    Tray *tray = tray_new("in", noon);
    Driver *driver = open_planet("Bo", tray);
    for (int i = 0; i < 40; i++) {
        driver_press(driver, "W");
        driver_command(driver, "hand-in");
    }
    assert_shows(driver, "only 29");
    ck_assert_str_eq(
        pendula("results in").err,
        "pendula: warning: Bo has 29 rows for 'Planet', one for each time of handing in\n");
    Error error;
    ck_assert(tray_hand_in(tray, WORK_ABANDONED, &error));
    ck_assert_str_eq(shell("ls in | wc -l | tr -d ' '").out, "30\n");
    driver_open(NULL);
    tray_free(tray);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    ADD_TABLE_TEST(tests, a_wrong_lesson_is_refused_with_its_line_and_the_mend, mistakes);
    tcase_add_test(tests, a_word_processors_file_reads_like_a_clean_one);
    tcase_add_test(tests, secrets_spread_over_their_range);
    ADD_TABLE_TEST(tests, an_answer_is_read_with_its_unit, answers);
    ADD_TABLE_TEST(tests, a_student_cannot_get_round_a_secret_or_a_lock, ways_round);
    tcase_add_test(tests, the_help_of_a_lesson_lists_only_what_works);
    tcase_add_test(tests, the_name_is_asked_for_under_the_lessons_title);
    tcase_add_test(tests, what_is_to_be_typed_stays_in_one_piece);
    tcase_add_test(tests, a_hint_leaves_room_for_the_readings_that_it_names);
    tcase_add_test(tests, going_back_undoes_a_steps_setting_up_and_keeps_the_work);
    tcase_add_test(tests, work_survives_a_missing_or_full_folder_and_stays_text);
    tcase_add_test(tests, leaving_asks_first_and_hands_in_what_there_is);
    tcase_add_test(tests, one_sitting_cannot_fill_the_folder);
}
