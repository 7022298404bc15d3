/* Whole files: their statements, their dimensions, and the ways that people save them. */
#include "core/models.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SPRING "coord x = 1\nT = x'^2/2\nV = x^2/2\n"

static const struct {
    const char *text, *place, *message;
} refusals[] = {
    {"", "1:1", "no coordinate"},
    {"param m = 1\nT = m\nV = 0", "1:1", "coord x = 1"},
    {"coord x\nT = x'^2\nU = x^2", "3:1", "V = U"},
    {"coord x\nT = x'^2", "2:1", "V = 0"},
    {"coord x\nK = x'^2\nV = 0", "2:1", "T = K"},
    {"coord x\nparam V = 1\nT = x'^2", "3:1", "ordinary name"},
    {SPRING "L = 2", "4:1", "param L"},
    {"coord x\nT = x'^2\nV = (x, 1)", "3:5", "V must be a number"},
    {"param l = 0.4 m", "1:11", "0.4 [m]"},
    {"param m = 1, l = 0.4 m", "1:18", "0.4 [m] for the unit, or 0.4*m"},
    {"param g = 9.81, m=100g", "1:19", "100 [g]"},
    {"param g = 9.81 m/s^2", "1:11", "9.81 [m/s^2]"},
    {"param g = 9,81", "1:11", "9.81"},
    {"param g = 1.000,5", "1:11", "1000.5"},
    {"param a = 30 degrees", "1:14", "30 deg"},
    {"param m = 2 [Kg]", "1:14", "did you mean 'kg'?"},
    {"param m = 2 'mass'", "1:13", "double quotes"},
    {"title = Spring", "1:9", "title has no '='"},
    {"coord x\nT = v^2", "2:5", "write x'"},
    {"coord x\nT = x'^2 V = 0", "2:10", "a line of its own"},
    {SPRING "damping x'^2", "4:1", "did you mean 'dissipation'?"},
    {"param k1, k2 = 4", "1:7", "k1 needs a value"},
    {"param a = 1 b = 2", "1:13", "'b'"},
    {"param m = 1\nparam m = 2", "2:7", "set m = "},
    {"use pendulum\nm = 2", "2:1", "set m = "},
    {"use pendulum\nset mass = 2", "2:5", "no setting 'mass'"},
    {"use pendulum\nset bob = 2", "2:5", "only a parameter or a start"},
    {"use pendulm", "1:5", "did you mean 'pendulum'?"},
    {"use other.mech", "1:5", "use \"other.mech\""},
    {"use \"missing.mech\"", "1:5", "cannot open"},
    {"use \"/dev/zero\"", "1:5", "not an ordinary file"},
    {"use chain\ncoord x", "2:1", "typed Lagrangian"},
    {"use chain\nset solver = quick", "2:14", "choose linear or dense"},
    {"use chain\nset n = 5, m7 = 1", "2:12", "m7 is set, but n is only 5"},
    {"param t = 1", "1:7", "is the time"},
    {"coord energy", "1:7", "column"},
    {SPRING "watch kinetic = 1", "4:7", "column"},
    {SPRING "x_dot = 1", "4:1", "set x' = "},
    {"param x_dot = 1\ncoord x", "2:7", "x_dot"},
    {SPRING "param k = x", "4:11", "cannot depend on a coordinate"},
    {SPRING "x'' = -x", "4:1", "x has a mass already"},
    {SPRING "parameter k = 1", "4:1", "did you mean 'param'?"},
    {SPRING "force y = 1", "4:7", "not one"},
    {SPRING "constraint x = 1", "4:12", "needs a name"},
    {SPRING "constraint N: x'^2 = 1", "4:15", "not linear in the rates"},
    {SPRING "constraint N: x = 1\nforce x = N", "5:11", "cannot use a multiplier"},
    {SPRING "stop when x = 0", "4:13", "use < or >"},
    {SPRING "draw bob x, 1", "4:10", "a point is written (x, y)"},
    {SPRING "draw rod (0, 0)", "4:6", "two points"},
    {SPRING "draw disc (0, 0), 1", "4:6", "did you mean 'disk'?"},
    {SPRING "draw disk (x, 0), 0,5", "4:19", "0.5"},
    {SPRING "draw curve (s, s)", "4:12", "FROM to TO"},
    {SPRING "preset a: x = 1\npreset a: x = 2", "5:8", "already"},
    {SPRING "hide x", "4:6", "only a whole parameter"},
    {SPRING "param m = 1 \"mass", "4:13", "not closed"},
    {"param m = -1\nrequire m > 0 \"it must weigh\"\n" SPRING, "2:9",
     "m = -1, but the model requires m > 0: it must weigh"},
    {SPRING "require 0 < x < 1", "4:9", "x = 1, but"},
    {"param a = 0, b = 1/a\n" SPRING, "1:14", "b has no finite value"},
    {"coord x, y = x\nset x = y\nL = x'^2 + y'^2", "1:10", "cycle"},
    {"param m = -1\ncoord x\nT = m x'^2\nV = 0", "3:5", "at m = -1: it has a negative mass"},
};

START_TEST(a_wrong_file_is_refused_with_its_place_and_a_mend)
{
    char place[64];
    snprintf(place, sizeof place, "model.mech:%s: ", refusals[_i].place);
    const char *message = refusal_of(refusals[_i].text);
    assert_contains(message, refusals[_i].message);
    assert_contains(message, place);
}
END_TEST

#define UNITS "param m = 1 [kg], l = 1 [m], g = 9.81 [m/s^2]\ncoord theta = 1 deg\n"
#define SWING UNITS "T = 1/2 m l^2 theta'^2\nV = -m g l cos(theta)\n"

/* An empty message means that there must be none. */
static const struct {
    const char *text, *message;
} warnings[] = {
    {SWING, ""},
    {UNITS "T = 1/2 m l theta'^2\nV = -m g l cos(theta)",
     "model.mech:3:5: the dimensions differ: T = 1/2 m l theta'^2 is in kg m/s^2 (N), but V is in "
     "kg m^2/s^2 (J)"},
    {UNITS "T = 1/2 m l theta'^2\nV = 0", "but an energy is"},
    {UNITS "L = 1/2 m l^2 theta'^2 + m g cos(theta)",
     "'m g cos(theta)' is in kg m/s^2 (N), but '1/2 m l^2 theta'^2' is in"},
    {SWING "watch s = sin(l)", "'l' is in m"},
    {SWING "watch s = l + 1", "'1' is a pure number"},
    {SWING "watch s = l + 0", ""},
    {SWING "param k = 3\nwatch s = l + k + k g", ""},
    {SWING "force theta = m g", "should be in kg m^2/s^2"},
    {SWING "dissipation m theta'^2", "should be in kg m^2/s^3 (W)"},
    {SWING "set l = 2 [kg]", "l is in m"},
    {SWING "set theta = 60", "write 60 deg"},
    {SWING "set theta = 6, theta' = 60", ""},
    {SWING "stop when l theta > 2\ndraw bob l (sin(theta), 1) + (0, 0.1)", ""},
    {"coord theta = 10 deg\nL = theta'^2/2 + cos(theta) + theta cos(2 t)", ""},
    {"coord theta = 60\nL = theta'^2/2 + cos(theta)", "write 60 deg"},
    {SPRING "param k = 1\nwatch s = k'", "declare it with coord"},
    {SPRING "D = x'^2", "dissipation D"},
    {SWING "force theta = 0.1 cos(2 t)", ""},
    {SPRING "param e = 0.5\nforce x = e^(-t)", "write exp(-t)"},
    {SPRING "param e = 0.5\nwatch s = e^2", ""},
    {SPRING "param k = 0.29 +- 0.01", "no error bar"},
    {SPRING "param day = 3, AU = 2, a = 2 day, b = 3 AU", ""},
    {SPRING "param k = 1\nwatch s = sum(k for k = 1 to 3)", "hides the model's own k"},
    {SPRING "watch s = x[1]", "the unit 1"},
    {"coord x\nmass 1 at x\nF = -x", "add the line force x = F"},
    {"coord x\nmass 1 at x\nU = x^2", "V = U"},
    {UNITS "theta'' = -g sin(theta)", "this acceleration should be in 1/s^2"},
    {UNITS "mass m l^2 at theta\nforce theta = -m g sin(theta)", "should be in kg m^2/s^2"},
    {UNITS "r = l (sin(theta), -cos(theta))\nmass m at r\nforce r = (0, -m g)", ""},
    {UNITS "r = l (sin(theta), -cos(theta))\nmass m at r\nforce r = (0, -g)",
     "should be in kg m/s^2"},
    {"var m = 1 [kg]\nrate m = 2 [kg]", "this rate should be in kg/s"},
    {SPRING "watch s = x^3/2", "x^(3/2)"},
};

START_TEST(doubtful_files_run_with_a_warning)
{
    const char *message = warnings_of(warnings[_i].text);
    if (*warnings[_i].message)
        assert_contains(message, warnings[_i].message);
    else
        ck_assert_str_eq(message, "");
}
END_TEST

START_TEST(a_choice_between_an_angle_and_0_is_an_angle)
{
    Sim *sim = sim_of("param k = 1\ncoord a = if(k > 0, 0, 9 deg), b = if(k > 0, 2, 9 deg)\n"
                      "L = a'^2 + b'^2\n");
    ck_assert_str_eq(sim_columns(sim)[1].unit.name, "deg");
    ck_assert_str_eq(sim_columns(sim)[2].unit.name, "");
}
END_TEST

START_TEST(readouts_show_inferred_units)
{
    Sim *sim = sim_of(SWING "coord y = 2 [cm]\nconstraint N: y = 2 [cm]\nwatch p = m l theta'\n");
    const char *units[] = {"s", "deg", "cm", "deg/s", "cm/s", "J", "J", "J", "J", "N", "kg m/s"};
    ck_assert_uint_eq(sim_column_count(sim), COUNT(units));
    for (size_t i = 0; i < COUNT(units); i++)
        ck_assert_str_eq(sim_columns(sim)[i].unit.name, units[i]);
}
END_TEST

START_TEST(a_parameter_that_only_shapes_the_start_counts_as_one)
{
    const Model *model = system_of("param e = 1, a = 2 e, k = 1, m = 2 k, unused = 1\n"
                                   "coord x = a k\nL = m x'^2")
                             ->model;
    const bool starts[] = {true, true, false, false, false};
    for (size_t i = 0; i < COUNT(starts); i++)
        ck_assert(model->settings.items[i].traits.start == starts[i]);
}
END_TEST

static const char clean[] =
    "param m = 2 \"mass\" # \xC3\xA9\ncoord x = 1, x' = -1\nT = 1/2 m x'^2\nV = x^4 - x\n";

static const char *const variants[] = {
    "param m = 2 \"mass\"\r\ncoord x = 1, x' = -1\r\nT = 1/2 m x'^2\r\nV = x^4\r\n - x\r\n",
    "param m = 2 \"mass\"\rcoord x = 1, x' = -1\rT = 1/2 m x'^2\rV = x^4 - x\r",
    "\xEF\xBB\xBFparam\tm\t=\t2\t\"mass\"\n\tcoord x = 1, x' = -1 \nT = 1/2 m x'^2\nV = x^4 - x",
    "param m = 2 \x93mass\x94 # caf\xE9\ncoord x = 1, x\x92 = \x96"
    "1\nT = \xBD m x\x92\xB2\nV = x^4 \x96 x\n",
    "Param m\u00A0= 2 “mass”\nCOORD x = 1, x’ = −1\nT = ½ m x′²\nV = x⁴ – x\n",
    "param m=2 \"mass\";\ncoord x=1, x_dot=-1\nT=0.5*m*x_dot**2\nV=x**4-x\n",
};

static void assert_reads_like_clean(const char *bytes, size_t length)
{
    Error error;
    System *system = system_from_text("saved.mech", bytes, length, &error);
    ck_assert_msg(system, "%s", described(&error));
    ck_assert_str_eq(system->model->settings.items[0].description, "mass");
    Sim *sims[] = {sim_of(clean), sim_new(system, setup_of(system, ""), (Stepping){0}, &error)};
    run_to(sims[0], 1);
    run_to(sims[1], 1);
    ck_assert(column(sims[0], "x") == column(sims[1], "x"));
    sim_free(sims[1]);
    system_free(system);
}

START_TEST(a_file_as_people_save_it_reads_like_a_clean_one)
{
    assert_reads_like_clean(variants[_i], strlen(variants[_i]));
}
END_TEST

START_TEST(utf16_reads_in_either_order_with_or_without_its_mark)
{
    bool big = _i & 1;
    char bytes[2 * sizeof clean + 2] = {0};
    size_t length = 0;
    if (_i & 2) {
        bytes[big] = '\xFF';
        bytes[!big] = '\xFE';
        length = 2;
    }
    for (const char *c = clean; *c; c++, length += 2)
        bytes[length + big] = *c;
    assert_reads_like_clean(bytes, length);
}
END_TEST

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

START_TEST(use_follows_paths_and_refuses_circles)
{
    char folder[] = "/tmp/pendula-test-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    write_file("base.mech", "title Base\nabout Old.\nparam k = 1\n" SPRING);
    write_file("a.mech", "use \"b.mech\"");
    write_file("b.mech", "use \"./a.mech\"");
    write_file("self.mech", "use \"self.mech\"");
    write_file("pendulum.mech", "use pendulum\ntitle Ours");
    System *system =
        system_of("title Mine # 1\nuse \"base.mech\"\nabout New.\nabout Two.\nset k = 3, x = k");
    const char *circle = refusal_of("use \"a.mech\"");
    const char *self = refusal_of("use \"self.mech\"");
    setenv("PENDULA_PATH", folder, 1);
    const char *shadowing = system_of("use pendulum")->model->title;
    const char *files[] = {"base.mech", "a.mech", "b.mech", "self.mech", "pendulum.mech"};
    for (size_t i = 0; i < COUNT(files); i++)
        unlink(files[i]);
    rmdir(folder);

    ck_assert_str_eq(system->model->title, "Mine # 1");
    ck_assert_str_eq(system->model->about, "New.\nTwo.");
    assert_near(column(sim_with(system, "", (Stepping){0}), "x"), 3, 0);
    assert_contains(circle, "b.mech:1:5: a.mech uses itself");
    assert_contains(self, "self.mech uses itself");
    ck_assert_str_eq(shadowing, "Ours");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, a_wrong_file_is_refused_with_its_place_and_a_mend, refusals);
    ADD_TABLE_TEST(tests, doubtful_files_run_with_a_warning, warnings);
    tcase_add_test(tests, a_parameter_that_only_shapes_the_start_counts_as_one);
    tcase_add_test(tests, a_choice_between_an_angle_and_0_is_an_angle);
    tcase_add_test(tests, readouts_show_inferred_units);
    ADD_TABLE_TEST(tests, a_file_as_people_save_it_reads_like_a_clean_one, variants);
    tcase_add_loop_test(tests, utf16_reads_in_either_order_with_or_without_its_mark, 0, 4);
    tcase_add_test(tests, use_follows_paths_and_refuses_circles);
}
