/* Tables as people and programs write them: each reads as the clean one, or is refused by line. */
#include <stdlib.h>
#include <string.h>

#include "core/data/observations.h"
#include "core/models.h"

typedef struct {
    const char *text, *matches[2], *where;
    double skip, until;
} Case;

static DataFile file;
static Observations seen;
static Error error;

static void release(void)
{
    observations_destroy(&seen);
    data_file_destroy(&file);
}

static bool read_case(Case c)
{
    static const char *const names[] = {"x", "theta", "T"};
    release();
    DataChoice choice = {{c.matches, (size_t)(c.matches[0] != NULL) + (c.matches[1] != NULL)},
                         {&c.where, c.where != NULL},
                         c.skip,
                         c.until > 0 ? c.until : INFINITY,
                         {names, COUNT(names)}};
    return data_file_parse(&file, "lab.txt", c.text, strlen(c.text), &error) &&
           observations_choose(&seen, &file, choice, &error);
}

#define BY_NUMBER                                                                                  \
    {                                                                                              \
        "t = $1", "x = $2"                                                                         \
    }

/* All of these say that x is 1.5, -0.25 and 1250 at t = 0, 0.5 and 2. */
static const Case alike[] = {
    {.text = "t,x\n0,1.5\n0.5,-0.25\n2,1250\n"},
    {.text = "t\tx\ty\r\n0.0\t1.5\t7\r\n0.5\t-0.25\t8\r\n2.0\t1.25E3\t9"},
    {.text = "t,x\n#s,cm\n0,150\n0.5,-25\n2,125000\n"},
    {.text = "t,x\n,cm\n0,150\n0.5,-25\n2,125000\n"},
    {.text = "t (min),x\n0:00.0,1.5\n0:00.5,-0.25\n0:02.0,1250\n"},
    {.text = "t / s +/- 0.1 s,x (cm) (+/- 1)\n0,150\n0.5,-25\n2,125000\n"},
    {.text = "bob A\nt\tx\n0\t1.5\n0.5\t-0.25\n2\t1250\n"},
    {.text = "Relev\xE9 du "
             "jour\r\nt\tx\r\n(s)\t(m)\r\n0,000\t1,50E+0\r\n0,500\t-2,5E-1\r\n2,000\t1,25E+3\r\n"},
    {.text = "Relev\xC3\xA9;;\nt;x;y\ns;cm;m\n0;150;1\n0,5;-25;2\n2;125000;3\n"},
    {.text = "\xEF\xBB\xBF\"Time (s) Run #1\",\"Height (m) Run #1\",\"Time (s) Run #2\",\"Height "
             "(m) Run #2\"\n"
             "0,9,0,1.5\n1,8,0.5,-0.25\n,,1,\n,,2,1250\n",
     {"t = \"Time (s) Run #2\"", "x = \"Height Run #2\""}},
    {.text = "Set 1:Time(s),Set 1:Position(m)\n0,1.5\n0.5,-0.25\n2,1250\n", {"x = Position"}},
    {.text = "\"Time (s)\"\t\"Push x (m/s^2)\"\n3.0E0\t1.5E0\n3.5E0\t-2.5E-1\n5.0E0\t1.25E3\n",
     {"x = \"Push x\""}},
    {.text = "%a b\n  0e+000  9e+000  4e+000 \n  1e+000  5e+000  1.5e+000 \n  1e+000  5.5e+000  "
             "-2.5e-001 \n"
             "  1e+000  7e+000  1.25e+003 \n  2e+000  0e+000  3e+000 \n",
     {"t = $2", "x = $3"},
     "$1 = 1"},
    {.text = "10\t1500\r\n510\t-250\r\n2010\t1250000\r\n\r", {"t = $1/1000", "x = $2/1000"}},
    {.text = "# t x\n0 1.5\n\n0.5 -0.25  # slipped\n// again\n2\t1250\n"},
    {.text = "t (ms)   x (mm)\n0 1500\n500 -250\n2000 1250000\n"},
    {.text = "t x\n0,0 1,5\n0,5 -0,25\n2,0 1250\n"},
    {.text = "t/ms, x_cm\n0, 150\n500, -25\n2000, 125000\n"},
    {.text = "t,\tx\n0,\t1.5\n0.5,\t-0.25\n2,\t1250\n"},
    {.text = "TIME (MS),X_CM\n0,150\n500,-25\n2000,125000\n"},
    {.text = "t|x\n0|1.5\n0.5|-0.25\n2|1250\n"},
    {.text = "sep=;\nTIME;X;\n0;1,5;\n;;\n0,5;\xE2\x88\x92"
             "0,25;\n2;1.250,0;\n"},
    {.text = "t;x\n0;1,5\n0,5;-0,25\n2;1\xC2\xA0"
             "250\n"},
    {.text = "t,x\n\"0\",\"1,5\"\n\"0,5\",\"-0,25\"\n\"2\",\"1250\"\n"},
    {.text = "t,x\n0,+1.5\n.5,-.25\n2.,\"1,250.00\"\n"},
    {.text = "t;x\n0,000;1,500\n0,500;-0,250\n2,000;1250,000\n"},
    {.text = "Group,4\nRate,50\n\nt,x\n0,1.5\n0.5,-0.25\n2,1250\n\nMean,417\nsigned\n"},
    {.text = ",t,x\n0,0,1.5\n1,0.5,-0.25\n2,1,NaN\n3,1.5,#N/A\n4,2,1250\n"},
    {.text = "note,t,x\nlet go,0,1.5\n\"low, \"\"very\"\"\nlow\",0.5,-0.25\n,2,1250,,g =,9.8\n"},
    {.text = "\"t\n(s)\",\"x\n(m)\"\n0,1.5\n0.5,-0.25\n2,1250\n"},
    {.text = "t,x\n0,1.5\nt,x\n0.5,-0.25\n2,1250\n"},
    {.text = "t,x,v\n0,1.5,1\n0.5,-0.25,2\n2,1250,3\n2.5,12"},
    {.text = "time,x\n0:59.5,1.5\n1:00.0,-0.25\n0:01:01.5,1250\n"},
    {.text = "t,x\n7,0\n8,1.5\n8.5,-0.25\n10,1250\n11,oops\n", .skip = 1, .until = 3},
    {.text = "t,x\n0,1.5\n0.5,-0.25\n2,1250\n1,7\n", .where = "$0 < 5"},
    {.text = "t,a,b\n0,3,2\n0.5,-1,4\n1,,1\n2,2500,2\n", {"x = a/b"}},
    {.text = "Dur\xC3\xA9"
             "e,\xCE\xB8\n0,1.5\n0.5,-0.25\n2,1250\n",
     {"t = Dur\xC3\xA9"
      "e"}},
};

START_TEST(every_habit_reads_alike)
{
    static const double times[] = {0, 0.5, 2}, values[] = {1.5, -0.25, 1250};
    ck_assert_msg(read_case(alike[_i]), "%s", described(&error));
    ck_assert_uint_eq(seen.count, 3);
    ck_assert_uint_eq(seen.matches.count, 1);
    for (size_t i = 0; i < 3; i++) {
        assert_near(seen.times[i], times[i], 1e-14);
        ck_assert_double_eq(seen.matches.items[0].values[i], values[i]);
    }
}
END_TEST

static const struct {
    Case input;
    const char *message;
} refused[] = {
    {{.text = ""}, "has no table"},
    {{.text = "t\n1\n2\n"}, "has no table"},
    {{.text = "t,x\n0,1.5\n1,2.5x\n2,3\n"}, "lab.txt:3:3: '2.5x' is not a plain number"},
    {{.text = "t,x\n0,l.5\n1,2.5\n2,3\n"}, "lab.txt:2:3: 'l.5' is not a plain number"},
    {{.text = "t,x\nO,1.5\n1,2.5\n2,3\n"}, "lab.txt:2:1: 'O' is not a plain number"},
    {{.text = "0,l.5\n1,2.5\n2,3\n", BY_NUMBER}, "lab.txt:1:3: 'l.5' is not a plain number"},
    {{.text = "t,x\n0,1\n1,2\nRun 2\n2,3\n"}, "lab.txt:4:1: 'Run 2' is not a plain number"},
    {{.text = "t,x\n0,1\n1,1e999\n"}, "lab.txt:3:3: this number is too large"},
    {{.text = "t,x\n0,1\n1:30,2\n2,3\n"}, "'1:30' is not a plain number"},
    {{.text = "t,x\n0,0,1,5\n0,5,2,5\n"},
     "lab.txt:1:1: this line has 2 names for 4 columns: if its"},
    {{.text = "t,x\n0,1.5\n1,2,5\n2,3.5\n"}, "lab.txt:3:1: this row has more cells"},
    {{.text = "0,00,1,5\n0,04,2,5\n", BY_NUMBER}, "lab.txt:1:1: this row has two readings"},
    {{.text = "t\tx\n0\t1\n1\t\t2\n2\t3\n"}, "lab.txt:3:1: this row has more cells"},
    {{.text = "t x y\n0 1 2\n1 5\n2 3 4\n"}, "lab.txt:3:1: this row has fewer cells"},
    {{.text = "t\tx\n0.5\t980\n1.5\t1,004\n"}, "lab.txt:3:5: '1,004' has two readings"},
    {{.text = "t;x\n0,5;980\n1,5;1.004\n"}, "lab.txt:3:5: '1.004' has two readings"},
    {{.text = "t\tx\n1\t1,250\n2\t1,004\n"}, "'1,250' has two readings"},
    {{.text = "t,x\n0,1\n2,2\n\n1,3\n"},
     "lab.txt:5:1: the time runs backwards here, from 2 s to 1 s"},
    {{.text = "t,x\n5,1\n6,2\n1,3\n"}, "lab.txt:4:1: the time runs backwards"},
    {{.text = "0,1\n1,2\n"}, "no column called t or time"},
    {{.text = "t (frames),x\n0,1\n"}, "the time is in frames"},
    {{.text = "t (m),x\n0,1\n"}, "no known unit of time"},
    {{.text = "t (ms),x\n0,1\n", {"t = $1/1000"}}, "converted from ms already"},
    {{.text = "t,a (deg)\n0,1\n", {"x = a deg"}}, "converted from deg already"},
    {{.text = "Time,x,Time,y\n0,1,0,1\n"}, "--match 't = $1', from $1 \"Time\", $3 \"Time\""},
    {{.text = "t,x (m),x (cm)\n0,1,100\n"}, "2 columns called x"},
    {{.text = "t,y\n0,1\n"}, "--match 'x = $2'; it has $1 \"t\", $2 \"y\""},
    {{.text = "t,y\n0,1\n", {"x = z + y"}}, "has no column 'z'; it has"},
    {{.text = "t,y\n0,1\n", {"x = $3"}}, "there is no $3"},
    {{.text = "t,y\n0,1\n", {"$2 = x"}}, "the model on the left"},
    {{.text = "t,y\n0,1\n", {"x = y +"}}, "in 'y +': "},
    {{.text = "t,y\n0,1\n1,-1\n", {"x = sqrt(y)"}}, "lab.txt:3:1: sqrt(y) has no value"},
    {{.text = "t,x,y\n0,,1\n1,,2\n"}, "has both a time and a value for x"},
    {{.text = "t,x\n0,1\n", .where = "x > 5"}, "that is chosen"},
    {{.text = "Time, s,x\n0.5,1\n1.5,2\n"}, "its columns have no names"},
};

START_TEST(two_readings_are_refused_with_the_line)
{
    ck_assert(!read_case(refused[_i].input));
    assert_contains(described(&error), refused[_i].message);
}
END_TEST

static const struct {
    const char *heading;
    double factor;
} units[] = {
    {"a (cm)", 0.01},
    {"a [deg]", M_PI / 180},
    {"a (\xC2\xB0/s)", M_PI / 180},
    {"a(cm/s\xC2\xB2)", 0.01},
    {"a (cm.s-1)", 0.01},
    {"a (mm/s2)", 0.001},
    {"a / (km/h)", 1 / 3.6},
    {"a in cm", 0.01},
    {"a (ft/s)", 0.3048},
    {"a (\xC2\xB5s)", 1e-6},
    {"a (Degrees)", M_PI / 180},
    {"a / cm \u00B1 0.1", 0.01},
    {"a (\u00B1 0.1 cm)", 0.01},
    {"a (cm \u00B1 0.1)", 0.01},
    {"a\uFF08cm\uFF09", 0.01},
    {"a (Grad)", NAN},
    {"a(t)", 1},
    {"v_min", 1},
    {"a/g", 1},
    {"a (px)", NAN},
    {"a (g)", NAN},
    {"a (ft^2)", NAN},
};

START_TEST(a_unit_is_converted_or_remarked_on)
{
    Text text = {0};
    text_printf(&text, "t;%s\n0;2\n", units[_i].heading);
    ck_assert(read_case((Case){.text = text_string(&text), {"x = $2"}}));
    text_destroy(&text);
    double factor = units[_i].factor;
    assert_near(seen.matches.items[0].values[0], isnan(factor) ? 2 : 2 * factor, 1e-15);
    ck_assert_uint_eq(seen.notes.count, factor != 1);
    if (factor != 1)
        assert_contains(seen.notes.items[0].message, isnan(factor) ? "no known unit" : "converted");
}
END_TEST

START_TEST(a_column_shows_its_own_thousands)
{
    ck_assert(read_case((Case){.text = "t\tx\n0\t1,004\n1\t2,500.5\n"}));
    ck_assert_double_eq(seen.matches.items[0].values[0], 1004);
    ck_assert(read_case((Case){.text = "t;x\n0;1.004\n1;2.500,5\n"}));
    ck_assert_double_eq(seen.matches.items[0].values[0], 1004);
    ck_assert(read_case((Case){.text = "t,x\n0,1.004\n1,2.500\n"}));
    ck_assert_double_eq(seen.matches.items[0].values[0], 1.004);
}
END_TEST

START_TEST(a_blank_leaves_out_only_its_own_value)
{
    ck_assert(read_case((Case){.text = "t,x,theta\n0,,\n1,5,\n2,,6\n"}));
    ck_assert_uint_eq(seen.count, 2);
    ck_assert_uint_eq(seen.lines[0], 3);
    ck_assert_double_eq(seen.times[1], 1);
    ck_assert(isnan(seen.matches.items[1].values[0]) && isnan(seen.matches.items[0].values[1]));
    ck_assert_double_eq(seen.matches.items[1].values[1], 6);
}
END_TEST

START_TEST(what_is_left_out_is_remarked_on)
{
    ck_assert(read_case((Case){.text = "t,x\n0,1\n1,2\nSum,3\n"}));
    assert_contains(described(&file.warnings.items[0]), "lab.txt:4:1: the table ends above");
    ck_assert(read_case((Case){.text = "time in ms\n0 1 2 3\n1 2 3 4\n", BY_NUMBER}));
    assert_contains(file.warnings.items[0].message, "3 names for 4 columns");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release);
    ADD_TABLE_TEST(tests, every_habit_reads_alike, alike);
    ADD_TABLE_TEST(tests, two_readings_are_refused_with_the_line, refused);
    ADD_TABLE_TEST(tests, a_unit_is_converted_or_remarked_on, units);
    tcase_add_test(tests, a_column_shows_its_own_thousands);
    tcase_add_test(tests, a_blank_leaves_out_only_its_own_value);
    tcase_add_test(tests, what_is_left_out_is_remarked_on);
}
