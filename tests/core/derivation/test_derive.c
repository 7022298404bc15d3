/* How the equations look. The expected forms are those of the textbooks. */
#include <string.h>

#include "cli/program.h"
#include "core/derivation/derived.h"
#include "core/derivation/drive.h"
#include "core/derivation/formats.h"

typedef enum { AS_TEXT, AS_LATEX, AS_PYTHON } As;

static Text page;

static void forget_page(void)
{
    text_destroy(&page);
}

static const char *derive(const char *model, const char *setting, As format)
{
    Derived derived = derived_open(model, setting);
    ck_assert_msg(derived.derivation, "%s", derived.error.message);
    const char *title = derived.system->model->title;
    text_clear(&page);
    if (format == AS_PYTHON)
        derivation_as_python(derived.derivation, title, derived.setup, NULL, &page);
    else
        (format == AS_TEXT ? derivation_as_text : derivation_as_latex)(derived.derivation, title,
                                                                       &page);
    derived_close(&derived);
    return text_string(&page);
}

static const char *unbroken(const char *text)
{
    size_t kept = 0;
    for (; *text; text++) {
        text += strncmp(text, "\n    ", 5) == 0 ? 4 : 0;
        page.bytes[kept++] = *text;
    }
    page.bytes[kept] = '\0';
    return page.bytes;
}

static const char spherical[] = "param m = 1, l = 1, g = 9.81\ncoord theta = 1, phi = 0\n"
                                "r = l (sin(theta) cos(phi), -cos(theta), sin(theta) sin(phi))\n"
                                "T = 1/2 m |r'|^2\nV = m g l (1 - cos(theta))\n";

static const char cart[] = "param M = 2, m = 1, l = 1, g = 9.81\ncoord x = 0, theta = 1\n"
                           "r = (x + l sin(theta), -l cos(theta))\n"
                           "T = 1/2 M x'^2 + 1/2 m |r'|^2\nV = m g r.y\n";

static const char top[] =
    "param I1 = 2, I3 = 1, m = 1, g = 9.81, l = 1\ncoord phi = 0, theta = 1, psi = 0\n"
    "w1 = phi' sin(theta) sin(psi) + theta' cos(psi)\n"
    "w2 = phi' sin(theta) cos(psi) - theta' sin(psi)\nw3 = phi' cos(theta) + psi'\n"
    "T = 1/2 I1 w1^2 + 1/2 I1 w2^2 + 1/2 I3 w3^2\nV = m g l cos(theta)\n";

static const char kepler[] = "param G = 1, m = 1, M = 9\ncoord x = 1, y = 0\n"
                             "T = 1/2 m (x'^2 + y'^2)\nV = -G M m / sqrt(x^2 + y^2)\n";

static const char hoop[] = "param m = 1, R = 1, g = 9.81, w = 5\ncoord theta = 1\n"
                           "r = R (sin(theta) cos(w t), -cos(theta), sin(theta) sin(w t))\n"
                           "T = 1/2 m |r'|^2\nV = m g r.y\n";

static const char rolling[] =
    "param m = 1, r = 0.1, R = 1, g = 9.81\ncoord theta = 1\n"
    "T = 1/2 m ((R - r) theta')^2 + 1/2 (2/5 m r^2) ((R - r) theta'/r)^2\n"
    "V = -m g (R - r) cos(theta)\n";

static const char molecule[] = "param m = 1, k = 1\ncoord a = 0, b = 1\n"
                               "T = 1/2 m (a'^2 + b'^2)\nV = 1/2 k (a - b)^2\n";

static const char bead[] = "param m = 1, g = 9.81, c = 0.5\ncoord x = 1, y = c\n"
                           "L = 1/2 m (x'^2 + y'^2) - m g y\nconstraint N: y = c x^2\n";

static const char driven[] = "param k = 4, F = 1, w = 3\ncoord x = 0\n"
                             "L = 1/2 x'^2 - 1/2 k x^2 + F x cos(w t + 1)\n";

static const char relativistic[] = "param m = 1, c = 1, k = 1\ncoord x = 2\n"
                                   "L = -m c^2 sqrt(1 - x'^2/c^2) - 1/2 k x^2\n";

static const char hauled[] =
    "param m = 1, l = 1, u = 0.1\ncoord a = 1\nL = 1/2 m (l - u t)^2 a'^2\n";

static const struct {
    const char *model, *setting, *expected;
} forms[] = {{"pendulum", NULL, "L = 1/2 m l^2 theta'^2 + m g l cos(theta)\n"},
             {"pendulum", NULL, "m l^2 theta'' + m g l sin(theta) = -b l^2 theta'\n"},
             {"pendulum", NULL, "The energy is conserved while b = 0: L has no explicit time."},
             {"pendulum", "b=0.1", "not conserved: friction or a force does work."},
             {"pendulum", "b=0.1", "E' = -b l^2 theta'^2\n"},
             {"double-pendulum", NULL,
              "L = 1/2 (m1 + m2) l1^2 theta1'^2 + 1/2 m2 l2^2 theta2'^2"
              " + m2 l1 l2 theta1' theta2' cos(theta1 - theta2)"
              " + (m1 + m2) g l1 cos(theta1) + m2 g l2 cos(theta2)\n"},
             {"double-pendulum", NULL,
              "(m1 + m2) l1^2 theta1'' + m2 l1 l2 theta2'' cos(theta1 - theta2)"
              " + m2 l1 l2 theta2'^2 sin(theta1 - theta2) + (m1 + m2) g l1 sin(theta1) = "},
             {"atwood", NULL, "(M + m) r'' - m r theta'^2"},
             {"elastic-pendulum", NULL, " k (r - l)"},
             {"slope", NULL, "x'' = m g sin(alpha)/(m + I/r^2)\n"},
             {spherical, NULL, "p_phi = m l^2 phi' sin(theta)^2\n"},
             {spherical, NULL, "m g l (1 - cos(theta))"},
             {spherical, NULL, "The momentum of phi is conserved: phi is cyclic."},
             {cart, NULL, "p_x = (M + m) x' + m l theta' cos(theta)\n"},
             {top, NULL, "1/2 I3 (psi' + phi' cos(theta))^2"},
             {top, NULL, "psi is cyclic"},
             {kepler, NULL, "x'' = -G M x/(x^2 + y^2)^(3/2)\n"},
             {kepler, NULL, "The angular momentum is conserved: turning the (x, y) plane"},
             {"three-body", NULL, "P_y = m1 y1' + m2 y2' + m3 y3'\n"},
             {"three-body", NULL, "turning every (x, y) plane changes nothing"},
             {hoop, NULL, "The Jacobi integral is conserved: L has no explicit time."},
             {rolling, NULL, "p_theta = 7/5 m (R - r)^2 theta'\n"},
             {molecule, NULL, "The total momentum is conserved: shifting a and b together"},
             {relativistic, NULL, "m x''/(1 - x'^2/c^2)^(3/2) + k x = 0\n"},
             {relativistic, NULL, "E = m c^2/sqrt(1 - x'^2/c^2) + 1/2 k x^2\n"},
             {hauled, NULL, "p_a = m (l - u t)^2 a'\n"},
             {bead, NULL, "m y'' + m g = N\n"},
             {bead, NULL, "m x'' = -2 c N x\n"},
             {bead, NULL, "The energy is conserved"},
             {driven, NULL, "The energy is not conserved: L depends on t."},
             {driven, "F=0", "The energy is conserved while F = 0"}};

START_TEST(equations_take_their_textbook_forms)
{
    assert_contains(unbroken(derive(forms[_i].model, forms[_i].setting, AS_TEXT)),
                    forms[_i].expected);
}
END_TEST

START_TEST(no_law_is_claimed_that_a_force_breaks)
{
    ck_assert_ptr_null(strstr(derive(bead, NULL, AS_TEXT), "cyclic"));
    ck_assert_ptr_null(
        strstr(derive("param b = 1\ncoord x = 0\nL = x'^2\ndissipation b x'^2\n", NULL, AS_TEXT),
               "cyclic"));
    ck_assert_ptr_null(
        strstr(derive("coord x = 0\nL = x'^2 - max(0, x - 50)^2\n", NULL, AS_TEXT), "cyclic"));
}
END_TEST

START_TEST(the_double_pendulum_fits_in_1500_characters)
{
    ck_assert_uint_lt(strlen(derive("double-pendulum", NULL, AS_TEXT)), 1500);
    ck_assert_uint_lt(strlen(derive("double-pendulum", "b=1", AS_TEXT)), 1500);
}
END_TEST

START_TEST(long_equations_name_their_shared_parts)
{
    assert_contains(derive("disk-pendulum", NULL, AS_TEXT), "# Shared parts\nu1 = ");
    ck_assert_uint_lt(page.length, 8000);

    /* Each of the n equations has 2 n terms of about 50 characters. */
    Text chain = {0};
    write_typed_chain(20, &chain);
    assert_contains(derive(text_string(&chain), NULL, AS_TEXT), "cos(theta1 - theta20)");
    ck_assert_uint_lt(page.length, 100000);
    text_destroy(&chain);
}
END_TEST

START_TEST(latex_sets_the_mathematics_and_keeps_words_as_text)
{
    assert_contains(
        derive("double-pendulum", NULL, AS_LATEX),
        "m_{2} l_{1} l_{2} \\ddot{\\theta}_{2} \\cos\\left(\\theta_{1} - \\theta_{2}\\right)");
    derive("title 100% of $x_1$ & \\input{y}\nparam big_k = 1\ncoord my_x = 0\nL = big_k my_x'^2\n",
           NULL, AS_LATEX);
    assert_contains(page.bytes, "{100\\% of \\$x\\_1\\$ \\& \\textbackslash{}input\\{y\\}}\n");
    assert_contains(page.bytes, "my\\_x is cyclic");
    assert_contains(page.bytes, "\\mathit{big}_{k}\\, \\dot{\\mathit{my}}_{x}^{2}");
}
END_TEST

START_TEST(hidden_values_are_never_printed)
{
    const char *planet = "use pendulum\nset g = 3.71\nparam weight = 2*g\nhide g\n";
    for (As format = AS_TEXT; format <= AS_PYTHON; format++) {
        ck_assert_ptr_null(strstr(derive(planet, NULL, format), "3.71"));
        ck_assert_ptr_null(strstr(page.bytes, "7.42"));
    }
    assert_contains(page.bytes, "\ng = None");
    ck_assert_ptr_null(strstr(derive("use pendulum\nhide b\n", NULL, AS_TEXT), "b = 0"));
}
END_TEST

START_TEST(an_engine_says_that_it_has_no_equations)
{
    Derived derived = derived_open("solid", NULL);
    ck_assert_ptr_null(derived.derivation);
    assert_contains(derived.error.message, "solid has no symbolic equations");
    derived_close(&derived);
}
END_TEST

START_TEST(the_period_of_a_drive_is_read_off_the_equations)
{
    const char *const models[] = {driven, "pendulum"};
    for (size_t i = 0; i < COUNT(models); i++) {
        Derived derived = derived_open(models[i], NULL);
        Sim *sim = derived_in_motion(&derived);
        assert_near(drive_period(sim), i ? 0 : 2 * M_PI / 3, 1e-15);
        sim_free(sim);
        derived_close(&derived);
    }
}
END_TEST

START_TEST(the_command_takes_formats_and_settings)
{
    assert_contains(pendula("derive pendulum b=2").out, "\nE' = ");
    assert_contains(pendula("derive pendulum --format latex").out, "\\ddot{\\theta}");
    Result python = pendula("derive pendulum l=0.25 theta=0.5 --format python");
    ck_assert_int_eq(python.status, 0);
    assert_contains(python.out, "\nl = 0.25 ");
    assert_contains(python.out, "\nstate0 = [0.5, 0.0]\n");
    ck_assert_int_eq(pendula("derive chain").status, 1);
    ck_assert_int_eq(pendula("derive pendulum mass=2").status, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_command_takes_formats_and_settings);
    tcase_add_checked_fixture(tests, NULL, forget_page);
    ADD_TABLE_TEST(tests, equations_take_their_textbook_forms, forms);
    tcase_add_test(tests, no_law_is_claimed_that_a_force_breaks);
    tcase_add_test(tests, the_double_pendulum_fits_in_1500_characters);
    tcase_add_test(tests, long_equations_name_their_shared_parts);
    tcase_add_test(tests, latex_sets_the_mathematics_and_keeps_words_as_text);
    tcase_add_test(tests, hidden_values_are_never_printed);
    tcase_add_test(tests, an_engine_says_that_it_has_no_equations);
    tcase_add_test(tests, the_period_of_a_drive_is_read_off_the_equations);
}
