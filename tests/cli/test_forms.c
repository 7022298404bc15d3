/* The other forms that `derive` writes: Hamilton's, the linear, and the solved. */
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"

#define YO_YO                                                                                      \
    "param m = 1, R = 0.1, g = 9.81\ncoord y, phi\n"                                               \
    "T = m y'^2/2 + m R^2 phi'^2/4\nV = -m g y\nconstraint N: y = R phi\n"
#define FALLING "param m = 1, c = 0.1, w = 2\ncoord y\nL = m y'^2/2\n"
#define TETHERED                                                                                   \
    "param m = 1, k = 1, l = 1, a = 3\ncoord x = 1, y = 1\n"                                       \
    "length = sqrt((x - a)^2 + y^2)\nL = m (x'^2 + y'^2)/2 - k (length - l)^2/2\n"

static const char *const textbook[][3] = {
    {YO_YO, "model.mech", "y'' = 2/3 g\n"},
    {YO_YO, "model.mech", "N = -1/3 m g\n"},
    {"", "wedge", "x'' = -m g sin(alpha) cos(alpha)/("},
    {FALLING "dissipation c |y'|^3/3", "model.mech", "m y'' = -c y' |y'|\n"},
    {FALLING "dissipation c |y'|^3/3", "model.mech", "E' = -c y'^2 |y'|\n"},
    {FALLING "dissipation c |y' - w|^3/3", "model.mech", "m y'' = -c (y' - w) abs("},
    {TETHERED, "model.mech", "length = sqrt((x - a)^2 + y^2)\n"},
    {TETHERED, "model.mech", "1/2 k (length - l)^2\n"},
    {"", "pendulum --hamiltonian", "H = p_theta^2/(2 m l^2) - m g l cos(theta)\n"},
    {"", "heavy-top --hamiltonian", "(p_phi - p_psi cos(theta))^2/(2 I1 sin(theta)^2)"},
    {"", "kepler --hamiltonian --format latex", "\\dot{p}_{\\phi} = 0"},
    {YO_YO, "model.mech --hamiltonian", "p_phi' = -R N\n"},
    {"", "double-pendulum theta1=0 theta2=0 --linear", "M12 = m2 l1 l2 = 1\n"},
    {"", "double-pendulum theta1=0 theta2=0 --linear", "K11 = (m1 + m2) g l1 = 19.62\n"},
    {"", "pendulum theta=pi b=0.1 --linear",
     "C11 = b l^2 = 0.1\n\n# Stiffness matrix K\nK11 = -m g l = -9.81\n"},
    {"", "elastic-pendulum k=10 m=1 g=10 l=1 --linear", "K22 = m g r = 20\n"},
    {"param q = 2, B = 3\ncoord x, y\nL = (x'^2 + y'^2 - x^2 - y^2)/2 + q B x y'",
     "model.mech --linear", "C12 = -q B = -6\nC21 = q B = 6\n"},
    {"param l = 2, g = 10\ncoord x = 0, y = -l\nL = (x'^2 + y'^2)/2 - g y\nconstraint N: x^2 + y^2 "
     "= l^2",
     "model.mech --linear", "K11 = -2 N = 5\n"},
    {"param c = 1\ncoord x, y\nL = x'^2 + y'^2 - x^2 - y^2\ndissipation c (x'^2 + y'^2)^(3/2)",
     "model.mech --linear", "M22 = 2\n\n# Stiffness"},
    {"use pendulum\nhide g", "model.mech --linear", "K11 = m g l\n"},
};

START_TEST(it_is_written_as_a_textbook_would)
{
    Result result = pendula_on(textbook[_i][0], "derive %s", textbook[_i][1]);
    ck_assert_msg(result.status == 0, "%s", result.err);
    assert_contains(result.out, textbook[_i][2]);
}
END_TEST

static const struct {
    const char *model, *coordinates[3];
} canonical[] = {
    {"param m = 2, b = 0.3\ncoord u = 1, v = 2, u' = 0.5\nT = m (2 u'^2 + v'^2 + 2 u' v' cos(u - "
     "v))/2\n"
     "V = -2 cos(u) - cos(v)\ndissipation b (u' - v')^2\nforce u = sin(t)",
     {"u", "v"}},
    {"param B = 3\ncoord x = 1, y = 0, y' = 1\nL = (x'^2 + y'^2)/2 + B x^2 y' + t x' y - "
     "1/sqrt(x^2 + y^2)",
     {"x", "y"}},
    {"param A = 2, C = 3\ncoord a = 1, b = 0, c = 0, b' = 1, c' = 5\n"
     "L = A (a'^2 + b'^2 sin(a)^2)/2 + C (c' + b' cos(a))^2/2 - cos(a)",
     {"a", "b", "c"}},
};

/* The printed equations become a model of first order, which must move as the original does. */
START_TEST(hamiltons_equations_give_the_same_motion)
{
    const char *model = canonical[_i].model;
    Text again = {0};
    text_add_bytes(&again, model, strcspn(model, "\n") + 1);
    for (size_t i = 0; i < 3 && canonical[_i].coordinates[i]; i++) {
        const char *name = canonical[_i].coordinates[i];
        Csv start = csv_of(
            pendula_on(model, "run model.mech --time 0 --columns 'Q = %s, P = p_%s'", name, name));
        text_printf(&again, "var %s = %s\nvar p_%s = %s\n", name, csv_text(start, 0, "Q"), name,
                    csv_text(start, 0, "P"));
    }
    Csv end = csv_of(pendula("run model.mech --time 1 --last"));
    Result printed = shell("pendula derive model.mech --hamiltonian | sed -E \"s/^H =/watch H =/; "
                           "s/^([a-z_]+)' =/rate \\1 =/\"");
    text_add(&again, printed.out);
    Csv same = csv_of(pendula_on(text_string(&again), "run model.mech --time 1 --last"));
    for (size_t i = 0; i < 3 && canonical[_i].coordinates[i]; i++) {
        const char *name = canonical[_i].coordinates[i];
        ck_assert_double_eq_tol(csv_number(same, 0, name), csv_number(end, 0, name), 1e-7);
    }
    ck_assert_double_eq_tol(csv_number(same, 0, "H"), csv_number(end, 0, "energy"), 1e-7);
    text_destroy(&again);
}
END_TEST

static const struct {
    const char *model, *line;
    int status;
    const char *words;
} refusals[] = {
    {"coord x\nL = -sqrt(1 - x'^2)", "model.mech --hamiltonian", 1, "more than quadratic"},
    {"coord x, y\nL = x'^2 - y^2\nconstraint N: x = y", "model.mech --hamiltonian", 1, "singular"},
    {"coord x\nL = x'^2 - x", "model.mech --linear", 1, "no equilibrium"},
    {"", "driven-pendulum --linear", 1, "depend on the time"},
    {"", "pendulum --linear --format python", 2, "text or latex"},
};

START_TEST(what_has_no_such_form_is_refused)
{
    Result result = pendula_on(refusals[_i].model, "derive %s", refusals[_i].line);
    assert_contains(result.err, refusals[_i].words);
    ck_assert_int_eq(result.status, refusals[_i].status);
    ck_assert_str_eq(result.out, "");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, it_is_written_as_a_textbook_would, textbook);
    ADD_TABLE_TEST(tests, hamiltons_equations_give_the_same_motion, canonical);
    ADD_TABLE_TEST(tests, what_has_no_such_form_is_refused, refusals);
}
