/* The built-in models and their presets, against results from the textbooks. */
#include "core/engines/rig.h"

static const double g = 9.81, turn = 2 * M_PI, degree = M_PI / 180;

/* A pendulum's period over that of small swings, by the arithmetic-geometric mean. */
static double widening(double amplitude)
{
    double a = 1, b = cos(amplitude / 2);
    for (int i = 0; i < 12; i++) {
        double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return 1 / a;
}

/* Each of these opens a system, takes one measurement, and closes it. */
static double period(const char *name, const char *settings, const char *column, double level)
{
    Rig rig = rig_open(name, settings);
    double result = rig_period(rig, column, level);
    rig_close(rig);
    return result;
}

static double value_at(const char *name, const char *settings, const char *column, double t)
{
    Rig rig = rig_open(name, settings);
    rig_run_to(rig, t);
    double result = rig_value(rig, column);
    rig_close(rig);
    return result;
}

static double value_at_stop(const char *name, const char *settings, const char *column)
{
    Rig rig = rig_open(name, settings);
    rig_run_to_stop(rig);
    double result = rig_value(rig, column);
    rig_close(rig);
    return result;
}

static Extent extent(const char *name, const char *settings, const char *column, double from,
                     double to)
{
    Rig rig = rig_open(name, settings);
    rig_run_to(rig, from);
    Extent result = rig_extent(rig, column, to - from);
    rig_close(rig);
    return result;
}

/* After how many cycles of the drive `w` the settled motion repeats; 0 if not within 16. */
static int cycles(const char *name, const char *preset, const char *rate)
{
    Rig rig = rig_open(name, preset);
    double cycle = turn / rig_setting(rig, "w");
    rig_run_to(rig, 400 * cycle);
    double first = rig_value(rig, rate);
    int found = 0;
    for (int count = 1; count <= 16 && !found; count++) {
        rig_run_to(rig, (400 + count) * cycle);
        if (fabs(rig_value(rig, rate) - first) < 1e-5)
            found = count;
    }
    rig_close(rig);
    return found;
}

START_TEST(pendulum)
{
    assert_near(period("pendulum", "wide", "theta", 0) * sqrt(g) / turn, 1.1803405990, 1e-7);
    ck_assert_double_gt(value_at("pendulum", "whirl", "theta", 5), 2 * turn);
}
END_TEST

START_TEST(physical_pendulum)
{
    double from_the_end = turn * sqrt(2 / (3 * g)) * widening(40 * degree);
    assert_near(period("physical-pendulum", "", "theta", 0), from_the_end, 1e-7);
    assert_near(period("physical-pendulum", "reversed", "theta", 0), from_the_end, 1e-7);
}
END_TEST

START_TEST(spherical_pendulum)
{
    assert_near(value_at("spherical-pendulum", "conical", "phi", turn * sqrt(0.5 / g)), turn, 1e-8);
    assert_near(value_at("spherical-pendulum", "", "p_phi", 10), 0.75 * 1.5, 1e-8);
}
END_TEST

/* Clockwise in the north, at sin(latitude) turns a day. */
START_TEST(foucault)
{
    Rig rig = rig_open("foucault", "x=0.001 day=600");
    rig_run_to(rig, 50);
    double t = rig_run_to_crossing(rig, "kinetic", 1e-7, -1);
    assert_near(atan(rig_value(rig, "y") / rig_value(rig, "x")),
                -turn * t / 600 * sin(48.85 * degree), 1e-3);
    rig_close(rig);
}
END_TEST

START_TEST(cart_pendulum)
{
    assert_near(period("cart-pendulum", "theta=1e-4", "theta", 0), turn * sqrt(2 / (3 * g)), 1e-7);
    assert_near(value_at("cart-pendulum", "topple", "momentum", 10), 0, 1e-8);
}
END_TEST

START_TEST(kapitza)
{
    ck_assert_double_gt(extent("kapitza", "barely", "theta", 0, 10).least, 150 * degree);
    ck_assert_double_lt(extent("kapitza", "falls", "theta", 0, 10).least, 0);
    ck_assert_double_gt(extent("kapitza", "parametric", "theta", 0, 10).most, 30 * degree);
}
END_TEST

START_TEST(cycloid)
{
    static const char *const beads[] = {"phi1", "phi2", "phi3"};
    for (size_t i = 0; i < COUNT(beads); i++)
        assert_near(value_at("cycloid", "extremes", beads[i], M_PI * sqrt(0.5 / g)), 0, 1e-7);
}
END_TEST

START_TEST(double_pendulum)
{
    assert_near(period("double-pendulum", "slow theta1=1e-5", "theta2", 0),
                turn / sqrt(g * (2 - sqrt(2))), 1e-7);
    assert_near(period("double-pendulum", "fast theta1=1e-5", "theta2", 0),
                turn / sqrt(g * (2 + sqrt(2))), 1e-7);
}
END_TEST

START_TEST(swinging_atwood)
{
    assert_near(value_at("atwood", "smile", "theta", 5.772102 / sqrt(g)), M_PI / 2, 1e-5);
    assert_near(value_at("atwood", "smile", "r_dot", 5.772102 / sqrt(g)), 0, 1e-5);
}
END_TEST

static const struct {
    const char *name, *preset, *rate;
    int cycles;
} attractors[] = {
    {"driven-pendulum", "period1", "phi_dot", 1},
    {"driven-pendulum", "period2", "phi_dot", 2},
    {"driven-pendulum", "period4", "phi_dot", 4},
    {"driven-pendulum", "period8", "phi_dot", 8},
    {"driven-pendulum", "chaos", "phi_dot", 0},
    {"driven-pendulum", "rolling", "phi_dot", 1},
    {"duffing", "period1", "x_dot", 1},
    {"duffing", "period2", "x_dot", 2},
    {"duffing", "period4", "x_dot", 4},
    {"duffing", "period5", "x_dot", 5},
    {"duffing", "chaos", "x_dot", 0},
};

START_TEST(period_doubling)
{
    ck_assert_int_eq(cycles(attractors[_i].name, attractors[_i].preset, attractors[_i].rate),
                     attractors[_i].cycles);
}
END_TEST

static const struct {
    const char *name, *preset;
    double time;
    bool chaotic;
} temperaments[] = {
    {"double-pendulum", "chaos", 30, true},  {"double-pendulum", "regular", 30, false},
    {"atwood", "chaos", 60, true},           {"atwood", "integrable", 60, false},
    {"elastic-pendulum", "chaos", 80, true}, {"elastic-pendulum", "detuned", 80, false},
    {"henon-heiles", "chaos", 300, true},    {"henon-heiles", "regular", 300, false},
    {"driven-pendulum", "chaos", 60, true},  {"duffing", "chaos", 300, true},
};

/* A gap grows exponentially in chaos, and otherwise only in step with time. */
START_TEST(twins_part_only_in_chaos)
{
    const double gap = 1e-9;
    Rig rig = rig_open(temperaments[_i].name, temperaments[_i].preset);
    Rig twin = rig_open(temperaments[_i].name, temperaments[_i].preset);
    double phase[4], distance = 0;
    size_t count = 2 * sim_degrees(rig.sim);
    for (size_t i = 0; i < count; i++)
        phase[i] = sim_values(rig.sim)[1 + i] + gap;
    ck_assert(sim_place(twin.sim, phase, &(Error){0}));
    rig_run_to(rig, temperaments[_i].time);
    rig_run_to(twin, temperaments[_i].time);
    for (size_t i = 1; i <= count; i++)
        distance = hypot(distance, sim_values(rig.sim)[i] - sim_values(twin.sim)[i]);
    ck_assert_msg((distance > 1e6 * gap) == temperaments[_i].chaotic, "they are %g apart",
                  distance);
    rig_close(rig);
    rig_close(twin);
}
END_TEST

/* x = A cn(sqrt(k + A^2) t), and for k = 0 its K is that of a pendulum at 90 degrees. */
START_TEST(duffing)
{
    assert_near(period("duffing", "hardening k=0", "x", 0), turn * widening(M_PI / 2) / 1.3, 1e-7);
}
END_TEST

START_TEST(henon_heiles)
{
    assert_near(value_at("henon-heiles", "regular", "energy", 100), 1.0 / 12, 1e-9);
    Extent bound = extent("henon-heiles", "chaos", "y", 0, 300);
    ck_assert(bound.least > -0.5 && bound.most < 1);
    ck_assert_double_lt(value_at_stop("henon-heiles", "escape", "t"), 60);
}
END_TEST

START_TEST(driven_oscillator)
{
    assert_near(value_at("driven-oscillator", "resonance", "x", 100), sin(500) / (0.5 * 5), 1e-8);
    assert_near(value_at("driven-oscillator", "critical", "x", 1), 0.4 * 6 * exp(-5), 1e-9);
}
END_TEST

START_TEST(coupled_pendulums)
{
    assert_near(period("coupled-pendulums", "together", "theta1", 0),
                turn / sqrt(g) * widening(15 * degree), 1e-7);
    double t = 7, slow = cos(sqrt(g) * t), fast = cos(sqrt(g + 2) * t);
    assert_near(1e7 * value_at("coupled-pendulums", "theta1=1e-7", "theta2", t), (slow - fast) / 2,
                1e-5);
}
END_TEST

START_TEST(elastic_pendulum)
{
    ck_assert_double_gt(extent("elastic-pendulum", "resonance", "theta", 0, 20).most, 20 * degree);
    ck_assert_double_lt(extent("elastic-pendulum", "detuned", "theta", 0, 20).most, 6 * degree);
}
END_TEST

START_TEST(wilberforce)
{
    double split = 0.03 / (2 * sqrt(0.5 * 0.0005));
    assert_near(period("wilberforce", "slow", "y", 0), turn / sqrt(10 - split), 1e-7);
    assert_near(period("wilberforce", "fast", "phi", 0), turn / sqrt(10 + split), 1e-7);
}
END_TEST

START_TEST(rolling_bodies)
{
    assert_near(value_at("slope", "hoop", "x_dot", 1), g / sqrt(5) / 2, 1e-9);
    assert_near(value_at("slope", "ball", "x_dot", 1), g / sqrt(5) / 1.4, 1e-9);
    assert_near(value_at_stop("rolling-race", "", "hoop"), 8 * 1.4 / 2, 1e-7);
    assert_near(value_at_stop("rolling-race", "handicap", "disk"), 8, 1e-7);
}
END_TEST

/* On a slope a coin that turns at a steady rate drifts across it at g sin(alpha) / (3 psi'). */
START_TEST(coin)
{
    assert_near(value_at("coin", "", "z", M_PI / 1.5), 0.67 - 2 * 0.4 * 2.5 / 1.5, 1e-8);
    double t = M_PI / 1.5;
    assert_near(value_at("coin", "tilted", "x", t), -0.9 + t * g * sin(4 * degree) / 4.5, 1e-8);
    assert_near(value_at("coin", "tilted", "z", t), 0, 1e-8);
}
END_TEST

START_TEST(heavy_top)
{
    Extent tilt = extent("heavy-top", "steady", "theta", 0, 3);
    assert_near(tilt.most - tilt.least, 0, 1e-8);
    double precession = g * 0.2 / (0.15 * 0.15 * 1000);
    assert_near(value_at("heavy-top", "spin=1000", "phi", 2), 2 * precession,
                2e-3 * precession * 2);
    ck_assert_double_lt(extent("heavy-top", "sleeping", "theta", 0, 5).most, 10 * degree);
    ck_assert_double_gt(extent("heavy-top", "waking", "theta", 0, 5).most, 45 * degree);
}
END_TEST

START_TEST(simple_atwood)
{
    assert_near(value_at("simple-atwood", "unequal", "y1_dot", 0.5), 0.5 * g / 2, 1e-9);
    double acceleration = g / (3 + 0.5 / (0.25 * 0.25));
    assert_near(value_at("simple-atwood", "flywheel", "tension1", 1), g + acceleration, 1e-9);
    assert_near(value_at("simple-atwood", "flywheel", "tension2", 1), 2 * (g - acceleration), 1e-9);
}
END_TEST

START_TEST(wedge)
{
    double s = sin(25 * degree), c = cos(25 * degree);
    assert_near(value_at("wedge", "", "x_dot", 1), -g * s * c / (2 + s * s), 1e-9);
}
END_TEST

START_TEST(beads_and_ladder)
{
    assert_near(value_at("bead-on-hoop", "settle", "theta", 60), acos(g / 16), 1e-8);
    assert_near(cos(value_at_stop("bead-on-sphere", "", "theta")), cos(degree) * 2 / 3, 1e-8);
    assert_near(cos(value_at_stop("bead-on-sphere", "pushed", "theta")), (2 + 0.49) / 3, 1e-8);
    assert_near(cos(value_at_stop("ladder", "leaning", "theta")), cos(30 * degree) * 2 / 3, 1e-8);
}
END_TEST

static const char *const orbits[] = {"", "circle", "comet"};

START_TEST(kepler)
{
    assert_near(value_at("kepler", orbits[_i], "phi", M_PI / sqrt(2.5)), M_PI, 1e-7);
}
END_TEST

START_TEST(the_earth_takes_a_year)
{
    assert_near(value_at("kepler", "a=1.495979e11 e=0.0167 GM=1.327124e20 m=5.97e24", "phi",
                         365.2564 * 86400),
                turn, 1e-4);
}
END_TEST

START_TEST(three_body)
{
    assert_near(period("three-body", "", "x1", 0), 6.32591398, 1e-6);
}
END_TEST

START_TEST(magnetic_field)
{
    assert_near(period("magnetic-field", "", "x", 0), turn / 3, 1e-8);
    assert_near(period("magnetic-field", "slow", "x", 0), turn / 3, 1e-8);
    assert_near(value_at("magnetic-field", "drift", "x", turn / 4), -0.9 + 0.3 * turn / 4, 1e-8);
}
END_TEST

void add_tests(TCase *tests)
{
    const TTest *const plain[] = {pendulum,
                                  physical_pendulum,
                                  spherical_pendulum,
                                  foucault,
                                  cart_pendulum,
                                  kapitza,
                                  cycloid,
                                  double_pendulum,
                                  swinging_atwood,
                                  duffing,
                                  henon_heiles,
                                  driven_oscillator,
                                  coupled_pendulums,
                                  elastic_pendulum,
                                  wilberforce,
                                  rolling_bodies,
                                  coin,
                                  heavy_top,
                                  simple_atwood,
                                  wedge,
                                  beads_and_ladder,
                                  the_earth_takes_a_year,
                                  three_body,
                                  magnetic_field};
    for (size_t i = 0; i < COUNT(plain); i++)
        tcase_add_test(tests, plain[i]);
    ADD_TABLE_TEST(tests, period_doubling, attractors);
    ADD_TABLE_TEST(tests, twins_part_only_in_chaos, temperaments);
    ADD_TABLE_TEST(tests, kepler, orbits);
}
