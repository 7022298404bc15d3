/* Past a limit there is a refusal that names it; below, size alone breaks nothing. */
#include "core/models.h"

static Text text;

static const char *repeated(const char *head, const char *part, int count, const char *tail)
{
    text_add(&text, head);
    for (int i = 0; i < count; i++)
        text_add(&text, part);
    text_add(&text, tail);
    return text_string(&text);
}

static const char *typed_chain(int links)
{
    text_add(&text, "param g = 9.81\nr0 = (0, 0)\nT0 = 0\nV0 = 0\n");
    for (int i = 1; i <= links; i++)
        text_printf(&text,
                    "coord a%d = 1\nr%d = r%d + (sin(a%d), -cos(a%d))\n"
                    "T%d = T%d + 1/2 |r%d'|^2\nV%d = V%d + g r%d.y\n",
                    i, i, i - 1, i, i, i, i - 1, i, i, i - 1, i);
    text_printf(&text, "T = T%d\nV = V%d\n", links, links);
    return text_string(&text);
}

START_TEST(a_file_is_at_most_a_mebibyte)
{
    assert_contains(refusal_of(repeated("coord x\nL = x'^2\n", "# padding\n", 105000, "")),
                    "limit of 1 MiB");
}
END_TEST

START_TEST(nesting_is_at_most_200)
{
    static const char *const forms[][2] = {{"(", ")"}, {"sin(", ")"}, {"|", "|"}, {"1^", ""}};
    repeated("coord x\nL = x'^2 + ", forms[_i][0], 200, "x");
    system_of(repeated("", forms[_i][1], 200, "\n"));
    repeated("y = ", forms[_i][0], 100000, "x");
    assert_contains(refusal_of(repeated("", forms[_i][1], 100000, "\n")), "limit of 200");
}
END_TEST

START_TEST(coordinates_are_at_most_2000)
{
    assert_contains(refusal_of("coord x[1..2001]"), "limit of 2000 coordinates");
}
END_TEST

/* With the springs' own mass shared between neighbours, A is tridiagonal, and
 * omega^2 = 3 (2 - 2 cos k)/(2 + cos k). */
START_TEST(the_longest_row_keeps_a_normal_mode)
{
    text_printf(
        &text,
        "param n = 2000\ncoord x[i] = sin(700 pi i/(n + 1)) for i = 1 to n\nx[0] = 0\n"
        "x[n + 1] = 0\nV = sum((x[i + 1] - x[i])^2/2 for i = 0 to n)\nT = sum(%s for i = 0 to n)",
        _i ? "(x[i]'^2 + x[i]' x[i + 1]' + x[i + 1]'^2)/6" : "x[i]'^2/2");
    double k = 700 * M_PI / 2001;
    double omega = sqrt((2 - 2 * cos(k)) * (_i ? 3 / (2 + cos(k)) : 1));
    Sim *sim = sim_of(text_string(&text));
    run_to(sim, 1);
    assert_near(column(sim, "x1234"), sin(1234 * k) * cos(omega), 1e-8);
}
END_TEST

/* Pushed from behind, a row with a tridiagonal A gains the momentum that the push gives, whether
 * its front is tied to its neighbour or to a distant mass. */
START_TEST(a_long_row_with_a_constraint_and_a_contact_keeps_its_momentum)
{
    text_printf(&text,
                "param n = 80\ncoord x[1..n]\nmass 1 at (x[i] + x[i + 1])/2 for i = 1 to n - 1\n"
                "mass 1 at x[i] for i = 1 to n\nV = sum((x[i + 1] - x[i])^2/2 for i = 1 to n - 1)\n"
                "force x[1] = 1\nconstraint C: x[1] = x[%d]\ncontact N: x[2] - x[1] >= 0\n"
                "watch p = 2 sum(x[i]' for i = 1 to n) - (x[1]' + x[n]')/2",
                _i ? 60 : 5);
    Sim *sim = sim_of(text_string(&text));
    run_to(sim, 0.5);
    assert_near(column(sim, "p"), 0.5, 1e-10);
    assert_near(column(sim, "x1"), column(sim, _i ? "x60" : "x5"), 1e-12);
    ck_assert(column(sim, "N") > 0);
}
END_TEST

START_TEST(a_long_row_tells_which_mass_is_missing)
{
    assert_contains(refusal_of("coord x[1..500]\nmass |i - 321| at x[i] for i = 1 to 500"),
                    "singular in the coordinate x321");
    assert_contains(refusal_of("coord x[1..500]\nmass 1 at x[i] for i = 1 to 498\n"
                               "mass 1 at x[499] + x[500]\nforce x[500] = 1"),
                    "singular in the coordinate x500");
}
END_TEST

START_TEST(nodes_are_at_most_five_million)
{
    for (int i = 0; i < 200; i++)
        text_printf(&text, "coord x%d\n", i);
    text_add(&text, "f0 = 0");
    for (int i = 0; i < 200; i++)
        text_printf(&text, " + x%d'^2", i);
    for (int i = 1; i <= 20000; i++)
        text_printf(&text, "\nf%d = sin(f%d) f0", i, i - 1);
    assert_contains(refusal_of(repeated("\nL = f20000", "", 0, "")), "limit of 5,000,000 nodes");
}
END_TEST

START_TEST(a_typed_chain_moves_like_the_built_in_one)
{
    Sim *typed = sim_of(typed_chain(20));
    Sim *own = sim_of("use chain\nset n = 20, m = 1, l = 1, g = 9.81, b = 0, theta = 1");
    run_to(typed, 0.5);
    run_to(own, 0.5);
    for (size_t i = 1; i <= 40; i++)
        assert_near(sim_values(typed)[i], sim_values(own)[i], 1e-7);
}
END_TEST

START_TEST(the_longest_typed_chain_loads)
{
    assert_near(column(sim_of(typed_chain(200)), "potential"), -9.81 * cos(1) * 200 * 201 / 2,
                1e-6);
}
END_TEST

/* One mass is pushed along an endless row of springs: x0' = J0(2 t). */
START_TEST(a_long_row_of_springs_follows_bessels_function)
{
    text_add(&text, "coord x0, x0' = 1\nL0 = x0'^2/4\n");
    for (int i = 1; i < 200; i++)
        text_printf(&text, "coord x%d\nL%d = L%d + x%d'^2/2 - (x%d - x%d)^2/2\n", i, i, i - 1, i, i,
                    i - 1);
    Sim *sim = sim_of(repeated("L = L199", "", 0, ""));
    run_to(sim, 20);
    assert_near(column(sim, "x0_dot"), j0(40), 1e-10);
}
END_TEST

START_TEST(a_long_sum_overflows_nothing)
{
    text_add(&text, "coord x = 1\nT = x'^2/2\nV = 0");
    for (int i = 1; i <= 50000; i++)
        text_printf(&text, "+(x-%d)^2", i);
    assert_near(column(sim_of(text_string(&text)), "potential"), 49999.0 * 50000 * 99999 / 6, 1);
    text_clear(&text);
    assert_near(column(sim_of(repeated("coord x = ", "-", 500000, "1\nL = x'^2")), "x"), 1, 0);
}
END_TEST

START_TEST(long_chains_of_names_overflow_nothing)
{
    text_add(&text, "param p0 = 0\n");
    for (int i = 1; i <= 15000; i++)
        text_printf(&text, "param p%d=p%d+1\n", i, i - 1);
    text_add(&text, "coord x = p15000\nd0 = x\n");
    for (int i = 1; i <= 15000; i++)
        text_printf(&text, "d%d=d%d+t\nv%d=d%d'\n", i, i - 1, i, i);
    text_add(&text, "L = x'^2\nwatch v = v15000");
    Sim *sim = sim_of(text_string(&text));
    assert_near(column(sim, "x"), 15000, 0);
    assert_near(column(sim, "v"), 15000, 0);
}
END_TEST

/* Written out, this would have 2^300 terms. */
START_TEST(nested_definitions_are_shared)
{
    text_add(&text, "coord x = 0.3\nd0 = x\n");
    double d = 0.3;
    for (int i = 1; i <= 300; i++) {
        text_printf(&text, "d%d = sin(d%d) cos(d%d) + d%d/100\n", i, i - 1, i - 1, i - 1);
        d = sin(d) * cos(d) + d / 100;
    }
    Sim *sim = sim_of(repeated("T = x'^2 + d300'^2\nV = d300", "", 0, ""));
    assert_near(column(sim, "potential"), d, 1e-12);
    run_to(sim, 0.1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_file_is_at_most_a_mebibyte);
    tcase_add_loop_test(tests, nesting_is_at_most_200, 0, 4);
    tcase_add_test(tests, coordinates_are_at_most_2000);
    tcase_add_loop_test(tests, the_longest_row_keeps_a_normal_mode, 0, 2);
    tcase_add_loop_test(tests, a_long_row_with_a_constraint_and_a_contact_keeps_its_momentum, 0, 2);
    tcase_add_test(tests, a_long_row_tells_which_mass_is_missing);
    tcase_add_test(tests, nodes_are_at_most_five_million);
    tcase_add_test(tests, a_typed_chain_moves_like_the_built_in_one);
    tcase_add_test(tests, the_longest_typed_chain_loads);
    tcase_add_test(tests, a_long_row_of_springs_follows_bessels_function);
    tcase_add_test(tests, a_long_sum_overflows_nothing);
    tcase_add_test(tests, long_chains_of_names_overflow_nothing);
    tcase_add_test(tests, nested_definitions_are_shared);
}
