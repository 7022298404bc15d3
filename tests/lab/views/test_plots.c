/* The time plot and the phase portrait, read back through their own axes. */
#include <stdlib.h>

#include "lab/views/viewing.h"

/* x = 2 cos(t) */
static const char spring[] = "param m = 1 [kg], k = 1 [N/m]\ncoord x = 2 [m]\n"
                             "T = 1/2 m x'^2\nV = 1/2 k x^2\nwatch twice = 2 x\n";

static uint32_t character_at(const Driver *driver, int x, int y)
{
    return driver->screen.cells[y * driver->screen.columns + x].character;
}

/* The number whose digits cover a cell. */
static double label_at(const Driver *driver, int x, int y)
{
    char digits[16] = "";
    while (character_at(driver, x - 1, y) != ' ')
        x--;
    for (int i = 0; i < 15 && character_at(driver, x + i, y) < 0x80; i++)
        digits[i] = (char)character_at(driver, x + i, y);
    return strtod(digits, NULL);
}

typedef struct {
    int cells[2]; /* of the first tick and the last */
    double values[2];
    int count;
} Ruler;

static void add_tick(Ruler *ruler, int cell, double value)
{
    ruler->cells[ruler->count > 0] = cell;
    ruler->values[ruler->count++ > 0] = value;
}

static double per_cell(const Ruler *ruler)
{
    ck_assert_int_ge(ruler->count, 2);
    return (ruler->values[1] - ruler->values[0]) / (ruler->cells[1] - ruler->cells[0]);
}

static double read_off(const Ruler *ruler, int cell)
{
    return ruler->values[0] + (cell - ruler->cells[0]) * per_cell(ruler);
}

/* Every dot must lie within a cell or two of the curve f(x, y) = 0. */
static void assert_curve(Driver *driver, double (*f)(double x, double y))
{
    driver_screen(driver);
    Ruler across = {0}, up = {0};
    for (int y = 0; y < driver->screen.rows; y++) {
        for (int x = 1; x < driver->screen.columns; x++) {
            bool ends_scale_bar = character_at(driver, x - 1, y) == U'─';
            if (character_at(driver, x, y) == U'┤' && !ends_scale_bar)
                add_tick(&up, y, label_at(driver, x - 1, y));
            if (character_at(driver, x, y) == U'┬')
                add_tick(&across, x, label_at(driver, x, y + 1));
        }
    }
    int dots = 0;
    for (int y = up.cells[0]; y <= up.cells[1]; y++) {
        for (int x = across.cells[0]; x <= across.cells[1]; x++) {
            double a = read_off(&across, x), b = read_off(&up, y);
            double dx = per_cell(&across), dy = per_cell(&up);
            if (character_at(driver, x, y) >> 8 != 0x28 || fabs(b) < fabs(dy))
                continue;
            double slope = fabs(f(a + dx, b) - f(a, b)) + fabs(f(a, b + dy) - f(a, b));
            ck_assert_msg(fabs(f(a, b)) < 1.5 * slope, "(%g, %g) in:\n%.3000s", a, b,
                          driver_screen(driver));
            dots++;
        }
    }
    ck_assert_int_gt(dots, 40);
}

static double cosine(double t, double x)
{
    return x - 2 * cos(t);
}

static double circle(double x, double v)
{
    return hypot(x, v) - 2;
}

START_TEST(the_time_plot_draws_the_motion)
{
    Driver *driver = viewing_open(&time_view, spring, "");
    driver_resize(driver, 120, 30);
    viewing_run(driver, 10);
    assert_shows(driver, "x (m)");
    assert_shows(driver, "t (s)");
    assert_curve(driver, cosine);

    /* Long enough for the history to have gone round. */
    viewing_run(driver, 158);
    assert_curve(driver, cosine);
}
END_TEST

START_TEST(any_column_can_be_plotted)
{
    Driver *driver = viewing_open(&time_view, spring, "");
    driver_press(driver, "y");
    assert_shows(driver, "x′ (m/s)");
    driver_press(driver, "y");
    assert_shows(driver, "━ kinetic  ━ potential  ━ energy");
    driver_press(driver, "n");
    driver_enter(driver, "twise");
    assert_shows(driver, "did you mean 'twice'");
    driver_press(driver, "Escape n");
    driver_enter(driver, "twice, x, x'");
    assert_shows(driver, "━ twice  ━ x");
    assert_shows(driver, "x′ (m/s)");
}
END_TEST

START_TEST(the_phase_portrait_of_a_spring_is_a_circle)
{
    Driver *driver = viewing_open(&phase_view, spring, "");
    viewing_run(driver, 7);
    assert_shows(driver, "x′ (m/s)");
    assert_curve(driver, circle);
    driver_press(driver, "n");
    driver_enter(driver, "kinetic");
    assert_shows(driver, "give two names");
    driver_enter(driver, " twice");
    assert_shows(driver, "kinetic (J)");
    assert_shows(driver, "twice (m)");
}
END_TEST

/* An orbit with GM = 1 and angular momentum 1, measured from its energy, whose line is then at 0.
 */
static double orbit_diagram(double r, double energy)
{
    return energy - (0.5 / r / r - 1 / r + 0.375);
}

START_TEST(the_energy_diagram_draws_the_effective_potential)
{
    Driver *driver = viewing_open(&energy_view,
                                  "coord r = 2\ncoord phi = 0, phi' = 1/4\n"
                                  "L = (r'^2 + r^2 phi'^2)/2 + 1/r - 0.375\n",
                                  "");
    driver_resize(driver, 200, 26);
    assert_shows(driver, "effective V");
    assert_curve(driver, orbit_diagram);

    driver = viewing_open(&energy_view, "use pendulum\nhide g\n", "");
    assert_shows(driver, "No energy diagram");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_time_plot_draws_the_motion);
    tcase_add_test(tests, the_energy_diagram_draws_the_effective_potential);
    tcase_add_test(tests, any_column_can_be_plotted);
    tcase_add_test(tests, the_phase_portrait_of_a_spring_is_a_circle);
}
