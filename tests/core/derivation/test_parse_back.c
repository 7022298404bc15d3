/* What `derive` prints is read again, by the model language and by Python, and must agree with the
 * engine. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/derivation/derived.h"
#include "core/derivation/formats.h"
#include "core/derivation/readings.h"
#include "core/system/catalogue.h"
#include "term/expect.h"

static const char *const awkward[] = {
    "title \"\"\" coding: x \\\n"
    "param lambda = 2 \"'''\", I = 3, np = 0.5, lambda_ = 1.5, E = 2, L = 1.2, u1 = 0.3, rhs = 2\n"
    "coord in = 0.3, state = 0.4\n"
    "T = 1/2 I in'^2 + 1/2 lambda_ state'^2 + np in' state' cos(in)\n"
    "V = lambda in^2 + E L^2 state^4 + u1 rhs sin(t) in\n",

    "param a = 0.7, n = 2.5, c = 3\ncoord x = 0.4, x' = 0.5, y = 0.8\n"
    "T = -c^2 sqrt(1 - (x'^2 + y'^2)/c^2)\n"
    "V = y^n + a^x + exp(-x/a) + ln(y) + tan(x) + atan2(y, x) + asin(x) acos(x/2) + atan(y)\n"
    "  + sinh(x) cosh(y) + tanh(x y) + abs(x - 2)^3 + max(x, y)^2 + min(x, a) - 1/sqrt(x^2 + y^2)\n"
    "  + (pi/6) x + (sqrt(3)/2) y + 1e-7 x y + 2/(3 y)\n"
    "force x = -a x' abs(x')\n",

    "param cos = 2, Cos = 0.5, sqrt = 3, exp = 2\ncoord x = 1\n"
    "L = x'^2/2 - cos*sin(x) - Cos*x - sqrt*|(x, 1)| - exp*e^x - 2^(1/2) x^2\n",

    "param k = 2, math = 1, step = 3\ncoord r = (1, 0), x = 0.5\nvar u[i] = i for i = 1 to 2\n"
    "rate u[i] = floor(3 t) - Step(x) u[i]/step for i = 1 to 2\nmass u[1] at r\n"
    "force r = -k r + math (erf(x), cbrt(x + 3))\nV = if(r.x > 0, r.x^1.5, -r.x)\n"
    "x'' = if(x >= 0 and t < 9, -sqrt(x + 1), 1) + mod(t, 0.3)\n",

    "param m = 2, l = 1.5, g = 9.81, w = 3\ncoord x = l, y = 0, z = 0.1\n"
    "L = 1/2 m (x'^2 + y'^2 + z'^2) - m g y\n"
    "constraint pull: (x - sin(w t)/10)^2 + y^2 = l^2\nconstraint roll: z' = x y'\n"};

enum { CHAIN_LINKS = 8 };

static Derived open_case(int index)
{
    if ((size_t)index < builtin_count)
        return derived_open(builtins[index].name, NULL);
    if ((size_t)index < builtin_count + COUNT(awkward))
        return derived_open(awkward[(size_t)index - builtin_count], NULL);
    Text chain = {0};
    write_typed_chain(CHAIN_LINKS, &chain);
    Derived derived = derived_open(text_string(&chain), NULL);
    text_destroy(&chain);
    return derived;
}

static double value_named(const Sim *sim, const char *name)
{
    Error error;
    size_t column = sim_find_column(sim, name, &error);
    ck_assert_msg(column != NOT_FOUND, "%s", error.message);
    return sim_values(sim)[column];
}

/* The change of the rates along the engine's own motion, by a one-sided difference. */
static void measure_accelerations(const Sim *sim, double *accelerations)
{
    static const double weights[] = {-25.0 / 12, 4, -3, 4.0 / 3, -0.25};
    size_t n = sim_degrees(sim);
    double step = sim_step_size(sim) / 16;
    Sim *ahead = sim_clone(sim);
    Error error;
    ck_assert(sim_set_stepping(ahead, (Stepping){.dt = step}, &error));
    for (size_t k = 0; k < COUNT(weights); k++) {
        sim_advance(ahead, sim_time(sim) + (double)k * step, NULL, NULL);
        for (size_t i = 0; i < n; i++)
            accelerations[i] += weights[k] * sim_values(ahead)[1 + n + i] / step;
    }
    sim_free(ahead);
}

/* A model in which the names have their values in the sim, and `NAME_ddot` is an acceleration. */
static void declare_state(const Derived *derived, const Sim *sim, const double *accelerations,
                          Text *out)
{
    const Model *model = derived->system->model;
    size_t n = sim_degrees(sim);
    text_printf(out, "param now = %.17g\n", sim_time(sim));
    for (size_t i = 0; i < model->settings.count; i++)
        if (derivation_is_parameter(derived->derivation, i))
            text_printf(out, "param %s = %.17g\n", model->settings.items[i].name,
                        setup_values(derived->setup)[i]);
    for (size_t k = 0; k < model->constraints.count; k++)
        text_printf(out, "param %s = %.17g\n", model->constraints.items[k].name,
                    value_named(sim, model->constraints.items[k].name));
    for (size_t i = 0; i < n; i++) {
        const char *name = model->coordinates.items[i].name;
        text_printf(out, "coord %s = %.17g, %s' = %.17g\nparam %s_ddot = %.17g\n", name,
                    sim_values(sim)[1 + i], name, sim_values(sim)[1 + n + i], name,
                    accelerations[i]);
    }
    for (size_t i = 0; i < model->vars.count; i++)
        text_printf(out, "var %s = %.17g\nrate %s = %.17g\n", model->vars.items[i].name,
                    value_named(sim, model->vars.items[i].name), model->vars.items[i].name,
                    sim_var_rates(sim)[i]);
    text_add(out, "T = 0");
    for (size_t i = 0; i < n; i++)
        text_printf(out, " + %s'^2", model->coordinates.items[i].name);
    text_add(out, "\nV = 0\n");
}

static bool is_in_name(char character)
{
    return character && !strchr(" \n()+-/^,=", character);
}

static void add_translated(const char *from, const char *end, Text *out)
{
    for (const char *at = from; at < end; at++) {
        bool time = *at == 't' && !is_in_name(at[-1]) && !is_in_name(at[1]);
        bool acceleration = at[0] == '\'' && at[1] == '\'';
        if (time || acceleration)
            text_add(out, time ? "now" : "_ddot");
        else
            text_add_bytes(out, at, 1);
        at += acceleration;
    }
}

/* Keeps the definitions of parts, and turns each other formula into watches of its sides. */
static size_t declare_formulas(const char *page, Text *out, char sections[][16])
{
    size_t count = 0;
    const char *section = "";
    for (const char *at = page, *end; *at; at = end + 1) {
        for (end = strchr(at, '\n'); end[1] == ' '; end = strchr(end + 1, '\n')) {
        }
        if (at[0] == '\n')
            section = at + 3;
        if (at[0] == '\n' || at[0] == '#')
            continue;
        const char *equals = strstr(at, " =") + 1;
        if (strncmp(section, "Shared", 6) == 0) {
            add_translated(at, end + 1, out);
            continue;
        }
        bool named = strncmp(section, "Equ", 3) != 0 && strncmp(section, "Acc", 3) != 0 &&
                     strncmp(section, "Constr", 6) != 0 && strncmp(section, "Var", 3) != 0 &&
                     strncmp(section, "Multip", 6) != 0;
        text_printf(out, "watch left_%zu = %s", count, named ? "0" : "");
        add_translated(at, named ? at : equals, out);
        text_printf(out, "\nwatch right_%zu ", count);
        add_translated(equals, end + 1, out);
        snprintf(sections[count++], sizeof *sections, "%.6s", section);
    }
    return count;
}

static double side_of(const Sim *reader, const char *side, size_t formula)
{
    char name[32];
    snprintf(name, sizeof name, "%s_%zu", side, formula);
    return value_named(reader, name);
}

static void check_formulas(const Derived *derived, const Sim *sim, const Readings *readings)
{
    Text page = {0}, source = {0};
    char sections[100][16];
    derivation_as_text(derived->derivation, derived->system->model->title, &page);
    declare_state(derived, sim, readings->acceleration, &source);
    size_t count = declare_formulas(text_string(&page), &source, sections);
    Derived again = derived_open(text_string(&source), NULL);
    Sim *reader = sim_new(again.system, again.setup, (Stepping){0}, &again.error);
    ck_assert_msg(reader, "%s", again.error.message);

    size_t motions = 0, laws = 0;
    double scale = fabs(*readings->lagrangian) + fabs(value_named(sim, "energy"));
    for (size_t i = 0; i < count; i++) {
        double expected = side_of(reader, "left", i);
        if (strcmp(sections[i], "Lagran") == 0)
            expected = *readings->lagrangian;
        if (strcmp(sections[i], "Moment") == 0)
            expected = readings->momentum[i - 1];
        if (strcmp(sections[i], "Conser") == 0 && laws++ > 0)
            continue;
        if (strcmp(sections[i], "Conser") == 0)
            expected = value_named(sim, "energy");
        motions += strcmp(sections[i], "Equati") == 0;
        assert_near(side_of(reader, "right", i), expected, 1e-10 * (scale + fabs(expected)));
    }
    ck_assert_uint_eq(motions, sim_degrees(sim));
    ck_assert(laws > 0 || sim_degrees(sim) == 0);
    sim_free(reader);
    derived_close(&again);
    text_destroy(&page);
    text_destroy(&source);
}

static void assert_accelerations(const double *actual, const double *expected, size_t n,
                                 double tolerance)
{
    double largest = 1e-3;
    for (size_t i = 0; i < n; i++)
        largest = fmax(largest, fabs(expected[i]));
    for (size_t i = 0; i < n; i++)
        assert_near(actual[i], expected[i], tolerance * largest);
}

static void check_motion(const Derived *derived, const Sim *sim, const Readings *readings)
{
    (void)derived;
    double measured[MODEL_COORDINATE_LIMIT] = {0};
    measure_accelerations(sim, measured);
    assert_accelerations(readings->acceleration, measured, sim_degrees(sim), 1e-6);
}

static const char *python;

static void check_python(const Derived *derived, const Sim *sim, const Readings *readings)
{
    size_t n = sim_degrees(sim);
    Text program = {0};
    text_add(&program, "__name__ = 'imported'\n");
    derivation_as_python(derived->derivation, derived->system->model->title, derived->setup, sim,
                         &program);
    text_printf(&program, "now = %.17g\nprint(*rhs(now, state0)[%zu:])\n", sim_time(sim), n);
    if (n > 0)
        text_add(&program,
                 "print(energy(now, state0), lagrangian(now, state0), momenta(now, state0)[-1])\n");
    char path[] = "/tmp/pendula-test-XXXXXX", command[100], answer[8000] = "";
    int file = mkstemp(path);
    ck_assert_int_eq(write(file, program.bytes, program.length), (ssize_t)program.length);
    close(file);
    snprintf(command, sizeof command, "%s -I %s 2>&1", python, path);
    FILE *output = popen(command, "r");
    ck_assert_uint_gt(fread(answer, 1, sizeof answer - 1, output), 0);
    int status = pclose(output);
    unlink(path);
    ck_assert_msg(status == 0, "%s", answer);

    double printed[MODEL_COORDINATE_LIMIT];
    char *at = answer;
    for (size_t i = 0; i < n; i++)
        printed[i] = strtod(at, &at);
    assert_accelerations(printed, readings->acceleration, n, 1e-9);
    for (size_t i = 0; i < sim_places(sim)->vars.count; i++)
        assert_near(strtod(at, &at), sim_var_rates(sim)[i], 1e-10);
    const double rest[] = {value_named(sim, "energy"), *readings->lagrangian,
                           n > 0 ? readings->momentum[n - 1] : 0};
    for (size_t i = 0; n > 0 && i < COUNT(rest); i++)
        assert_near(strtod(at, &at), rest[i], 1e-10 * (1 + fabs(rest[i])));
    text_destroy(&program);
}

static void check_case(int index, void (*check)(const Derived *, const Sim *, const Readings *))
{
    Derived derived = open_case(index);
    bool hides = false;
    for (size_t i = 0; i < derived.system->model->settings.count; i++)
        hides |= setup_is_hidden(derived.setup, i);
    ck_assert_msg(derived.derivation || !system_equations(derived.system), "%s",
                  derived.error.message);
    /* Equations with the forces of contacts in them are checked in cli/test_collisions.c. */
    if (derived.derivation && !hides && derived.derivation->reaction_count == 0) {
        Sim *sim = derived_in_motion(&derived);
        Readings readings;
        ck_assert(readings_init(&readings, derived.derivation));
        readings_take(&readings, sim);
        check(&derived, sim, &readings);
        readings_destroy(&readings);
        sim_free(sim);
    }
    derived_close(&derived);
}

START_TEST(the_readings_are_the_accelerations_of_the_motion)
{
    check_case(_i, check_motion);
}
END_TEST

START_TEST(each_printed_equation_holds)
{
    check_case(_i, check_formulas);
}
END_TEST

START_TEST(python_gives_the_same_accelerations)
{
    if (can_test(python, "python3 with NumPy"))
        check_case(_i, check_python);
}
END_TEST

void add_tests(TCase *tests)
{
    int cases = (int)(builtin_count + COUNT(awkward) + 1);
    tcase_add_loop_test(tests, the_readings_are_the_accelerations_of_the_motion, 0, cases);
    tcase_add_loop_test(tests, each_printed_equation_holds, 0, cases);
    python = python_with("numpy");
    tcase_add_loop_test(tests, python_gives_the_same_accelerations, 0, cases);
}
