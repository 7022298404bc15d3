/* What expressions mean. */
#include "core/models.h"

#include <stdio.h>

static const char preamble[] = "param a = 2, b = 3, m = 5, w = 7\n"
                               "coord x = 0.5, x' = 4\n"
                               "coord y = -1.5, y' = 0\n"
                               "r = (x, y)\n"
                               "L = x'^2 + y'^2\n";

static const struct {
    const char *text;
    double value;
} meanings[] = {
    {"-3^2", -9},
    {"2^3^2", 512},
    {"2**3", 8},
    {"2^-1 x", 0.25},
    {"a - b - m", -6},
    {"a -b", -1},
    {"a * -b", -6},
    {"12/a/b", 2},
    {"12/a*b m", 90},
    {"1/2 m x'^2", 40},
    {"m/2 (a + b)", 12.5},
    {"m/2 |y|", 3.75},
    {"x^2/2", 0.125},
    {"x^(1/2)", 0.70710678118654752},
    {"a(1 - x)", 1},
    {"a (x)", 1},
    {"(a + b)(a - b)", -5},
    {"2 pi", 2 * M_PI},
    {"2x", 1},
    {"1e-3 + .5 + 2.", 2.501},
    {"x(t) + x'(t) + r(t).y", 3},
    {"x_dot", 4},
    {"r_dot.x", 4},
    {"(x^2 + t)'", 5},
    {"sin(x)'", 4 * 0.87758256189037272},
    {"r'^2", 16},
    {"|r'|^2", 16},
    {"|(3, 4)|", 5},
    {"||y| - 2|", 0.5},
    {"|a| |y|", 3},
    {"sqrt(y^2)", 1.5},
    {"r·r", 2.5},
    {"r × r'", 6},
    {"cross((1, 0, 0), (0, 1, 0)).z", 1},
    {"dot(r, (2, 0))", 1},
    {"(a r / 4 - r).y", 0.75},
    {"sin^2(x) + cos^2(x)", 1},
    {"SIN(Pi/2)", 1},
    {"np.cos(math.pi)", -1},
    {"e^x", 1.6487212707001282},
    {"e^(a x)", M_E},
    {"ln(exp(2)) + log(1)", 2},
    {"atan2(1, -1)", 3 * M_PI / 4},
    {"min(a, b, x) + max(a, b) + sign(y)", 2.5},
    {"diff(m x^2 y, x)", -7.5},
    {"diff(L, x')", 8},
    {"½ m x′² − 2 π", 40 - 2 * M_PI},
    {"3 × 10⁻²", 0.03},
    {"a ⋅ b ÷ 4", 1.5},
    {"√(16)", 4},
    {"ẋ", 4},
    {"90°", M_PI / 2},
    {"180/2 deg", M_PI / 2},
    {"x/deg", 0.5 * 180 / M_PI},
    {"20 [cm]", 0.2},
    {"1/2 [cm]", 0.005},
    {"36 [km/h]", 10},
    {"2 [N m/rad]", 2},
    {"100 [g] + 1 [kg]", 1.1},
    {"60 [rpm]", 2 * M_PI},
    {"3 [kHz]", 3000},
    {"5 [µm²]", 5e-12},
    {"1 [g/(cm s^2)]", 0.1},
    {"2 [min] + 1 [ms]", 120.001},
    {"2 [kg] * 3 [cm]", 0.06},
    {"2 [day] + 1 [yr]", 367.25 * 86400},
    {"1 [AU]", 149597870700},
    {"2 [keV]", 3.204353268e-16},
    {"1 [ft] + 2 [in]", 0.3556},
    {"100 [mph]", 44.704},
    {"3 [nm] + 500 [pm]", 3.5e-9},
    {"if(x > 0, a, b) + if(y > 0, 10, 20)", 22},
    {"if(x >= 0.5, 1, 2) + if(x > 0.5, 10, 20) + if(x <= 0.5, 100, 200)", 121},
    {"if(y > 0, sqrt(y), 7)", 7},
    {"diff(if(y > 0, sqrt(y), y^2), y)", -3},
    {"if(x > 0 and y > 0, 1, 2) + if(x > 0 or y > 0, 10, 20)", 12},
    {"if(x > 1 and y > 0 or a > 1, 1, 2) + if(x > 1 and (y > 0 or a > 1), 10, 20)", 21},
    {"if((x + 1) > 1, r, 0).y", -1.5},
    {"if(a = 2, 1, 0) + if(a != 2, 10, 0)", 1},
    {"step(x) + 2 step(y) + 4 step(t)", 5},
    {"mod(y, 2) + mod(7, b) + 10 floor(y)", -18.5},
    {"erf(x)", 0.52049987781304654},
    {"erf(x)'", 4 * 0.87878257893544480},
    {"cbrt(-8 x^3) + cbrt(2 x)'", -1 + 8.0 / 3},
    {"hypot(b, x') + hypot(1, 2, a)", 8},
    {"sum(i^2 for i = 1 to 4)", 30},
    {"sum(i j for i = 1..3, j = i..3)", 25},
    {"sum(i for i in 1..b)", 6},
    {"sum(i for i = 1 to 0) + |r + sum(r for i = 1 to 0)|^2", 2.5},
    {"1/2 sum(if(i != 2, 1/(i - 2), 0) i for i = 1 to 3)", 1},
    {"sum(i\n for i = 1 to 3)", 6},
    {"a +\n  b", 5},
    {"a # one\n\n  # two\n  + b", 5},
    {"(a\n b)", 6},
};

START_TEST(expressions_mean_what_the_manual_says)
{
    char text[512];
    snprintf(text, sizeof text, "%swatch it = %s", preamble, meanings[_i].text);
    double value = column(sim_of(text), "it");
    ck_assert_msg(fabs(value - meanings[_i].value) <= 1e-14 * fabs(meanings[_i].value),
                  "%s is %.17g", meanings[_i].text, value);
}
END_TEST

/* The column counts from the start of the expression. */
static const struct {
    const char *text;
    int column;
    const char *message;
} refusals[] = {
    {"x^2/2m", 1, "write x^2/(2 m) or (x^2/2) m"},
    {"x^2/2 m", 1, "two readings"},
    {"1/2m", 1, "write 1/(2 m) or (1/2) m"},
    {"1/2(a + b)", 1, "two readings"},
    {"w/2 pi", 1, "write w/(2 pi) or (w/2) pi"},
    {"a/b sin(x)", 1, "write a/(b sin(x)) or (a/b) sin(x)"},
    {"x^1/2", 3, "write x^(1/2) or"},
    {"x^-1/2", 3, "write x^(-1/2) or"},
    {"m(x)", 1, "write m*x"},
    {"x(0)", 1, "write x*0"},
    {"m(t)", 1, "write m*t"},
    {"10 000", 1, "(10000)"},
    {"x'2", 3, "write ^2"},
    {"e^-2t", 5, "e^(...)"},
    {"0,5 m", 1, "write 0.5"},
    {"sin(0,5)", 1, "write 0.5"},
    {"|(1,5, 2)|", 3, "write 1.5"},
    {"mab", 1, "did you mean 'm a b'?"},
    {"mcosx", 1, "did you mean 'm cos(x)'?"},
    {"cos x", 1, "write cos(x)"},
    {"sine(x)", 1, "did you mean 'sin'?"},
    {"sin^-1(x)", 1, "asin"},
    {"xdot", 1, "x' or x_dot"},
    {"X", 1, "did you mean 'x'?"},
    {"2 kg", 3, "2 [kg]"},
    {"m [a + b]", 3, "use ( and )"},
    {"[x, y]", 1, "use ( and )"},
    {"{x}", 1, "group with ( and )"},
    {"2 [furlong]", 4, "unknown unit 'furlong'"},
    {"2 [Nm]", 4, "did you mean 'N m'?"},
    {"2 [kg/m s]", 9, "two readings"},
    {"2 [m] [s]", 7, "has a unit already"},
    {"30 deg [rad]", 8, "has a unit already"},
    {"r", 1, "'r' is a vector"},
    {"r + 1", 5, "cannot add"},
    {"r r", 3, "dot(r, r) or cross(r, r)"},
    {"r*r", 3, "dot(r, r)"},
    {"r^3", 1, "|r|^3"},
    {"1/r", 3, "must be a number"},
    {"r.z", 1, ".x and .y"},
    {"x.y", 1, "only a vector has parts"},
    {"x'''", 1, "third derivative"},
    {"(x x'')'", 1, "third derivative"},
    {"2 (x > 0)", 6, "if(COMPARISON, A, B)"},
    {"x > 0 ? 1 : 2", 7, "if(COMPARISON, A, B)"},
    {"if(x > 0, 1)", 1, "if(COMPARISON, A, B)"},
    {"if x > 0 then 1 else 2", 1, "if(COMPARISON, A, B)"},
    {"if(x, 1, 2)", 5, "expected <, >"},
    {"if(x = 0, 1, 2)", 6, "use < or >"},
    {"if(x > 0, r, 1).x", 14, "cannot choose between"},
    {"sum(x, y)", 1, "sum(x[i] for i = 1 to n)"},
    {"sum(i, for i = 1 to 3)", 6, "no comma"},
    {"sum(i for i = 1)", 11, "has no end"},
    {"sum(i for i = 1 to x)", 20, "changes with time"},
    {"sum(1/(i - 2) for i = 1 to 3)", 5, "for i = 2: '1/(i - 2)' divides by zero"},
    {"sum(m[i] for i = 1 to 3)", 5, "m was not declared with an index"},
    {"sum(sum(i for i = 1 to 2) for i = 1 to 2)", 15, "choose another index"},
    {"mod(x)", 1, "two arguments"},
    {"mod(x, 0)", 5, "divides by zero"},
    {"x^2'", 3, "a number has no rate"},
    {"diff(x, a)", 9, "by a coordinate or a rate"},
    {"atan2(x)", 1, "two arguments"},
    {"a (b + sin(x)", 3, "never closed"},
    {"a (b + x\nwatch other = 1", 3, "never closed"},
    {"a + b)", 6, "closes no bracket"},
    {"|a + b", 1, "never closed"},
    {"a +", 4, "after '+'"},
    {"a +\nother = 1", 3, "nothing follows"},
    {"x/0", 1, "divides by zero"},
    {"sqrt(-1)", 1, "no real value"},
    {"1e999", 1, "too large"},
    {"a; b", 2, "a line of its own"},
    {"a % note", 3, "starts with #"},
    {"a \x1b[31m", 3, "control character"},
    {"later\nparam later = 1", 1, "before it is declared, on line 7"},
};

START_TEST(what_is_wrong_or_ambiguous_is_refused_at_its_place)
{
    char text[512];
    char place[64];
    snprintf(text, sizeof text, "%swatch it = %s", preamble, refusals[_i].text);
    snprintf(place, sizeof place, "model.mech:6:%d: ", 11 + refusals[_i].column);
    const char *message = refusal_of(text);
    assert_contains(message, refusals[_i].message);
    assert_contains(message, place);
}
END_TEST

START_TEST(a_message_shows_the_line_and_a_caret)
{
    ck_assert_str_eq(refusal_of("coord θ = 1\nL = θ′² −\tthetta\n"),
                     "model.mech:2:11: unknown name 'thetta'; did you mean 'theta'?\n"
                     "    L = θ′² − thetta\n"
                     "              ^~~~~~\n");
}
END_TEST

START_TEST(declared_names_win_over_built_in_ones)
{
    Sim *sim =
        sim_of("param e = 3, pi = 4, sin = 5, deg = 6, E = 7, gamma = 8, param = 9\n"
               "force = 2\ntitle = 1\ncoord x\nL = x'^2\n"
               "watch it = e^2 + pi + sin (1 + 1) + 2*deg + E + gamma + param + force + title\n");
    assert_near(column(sim, "it"), 9 + 4 + 10 + 12 + 7 + 8 + 9 + 2 + 1, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, expressions_mean_what_the_manual_says, meanings);
    ADD_TABLE_TEST(tests, what_is_wrong_or_ambiguous_is_refused_at_its_place, refusals);
    tcase_add_test(tests, a_message_shows_the_line_and_a_caret);
    tcase_add_test(tests, declared_names_win_over_built_in_ones);
}
