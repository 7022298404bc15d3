/* Questions from textbooks, each answered by one command. */
#include "cli/program.h"

#define BALL                                                                                       \
    "param m = 0.15, c = 0.001225, g = 9.8, angle = 50 deg\n"                                      \
    "coord r = (0, 0), r' = 30 (cos(angle), sin(angle))\nmass m at r\n"                            \
    "force r = (0, -m g) - c |r'| r'\nstop when r.y < 0\n"

static const struct {
    const char *model, *command;
    struct {
        const char *column;
        double value, within; /* half the last digit, for a figure that has no closed form */
    } answers[2];
} questions[] = {
    {BALL, "run model.mech --last", {{"r_x", 58.1186, 5e-5}, {"t", 4.10567, 5e-6}}},
    {BALL,
     "run model.mech angle=0:90deg --maximize r.x --columns 'degrees = angle/deg'",
     {{"degrees", 41.73, 5e-3}}},

    /* The least speed to loop a track is sqrt(5 g R). */
    {"param g = 9.81, v = 1\ncoord r = 1\ncoord theta = 0, theta' = v\n"
     "L = (r'^2 + r^2 theta'^2)/2 + g r cos(theta)\nconstraint N: 1 = r\nstop when N < 0\n",
     "escape model.mech v=1:10 --when 'theta > pi' --threshold",
     {{"v", 7.003570518, 1e-7}}},

    /* A bar swings quickest about a point one radius of gyration from its centre. */
    {"param d = 0.5, g = 9.81\ncoord theta\nL = (1/12 + d^2) theta'^2/2 + g d cos(theta)\n",
     "modes model.mech d=0:0.5 --minimize '2 pi/omega' --columns 'period = 2 pi/omega'",
     {{"d", 0.28867513459, 1e-7}, {"period", 1.52428, 5e-6}}},

    {"param m = 1, k = 100, b = 0.5\ncoord x\nmass m at x\nforce x = -k x - b x' + cos(9 t)\n",
     "period model.mech --columns amplitude,lag",
     {{"amplitude", 0.0512148, 5e-8}, {"lag", 0.232557, 5e-7}}},

    /* A bead circling in a cone. */
    {"param g = 9.81, a = 30 deg\ncoord r = 1\ncoord phi = 0, phi' = sqrt(g/tan(a))\n"
     "L = (r'^2/sin(a)^2 + r^2 phi'^2)/2 - g r/tan(a)\n",
     "modes model.mech --steady --columns 'period = 2 pi/omega'",
     {{"period", 1.76009, 5e-6}}},

    /* A top sleeps above a spin of sqrt(4 m g d I1)/I3. */
    {"param I1 = 0.015, I3 = 0.01, mgd = 0.981, spin = 30\ncoord a, b\ncoord psi = 0, psi' = spin\n"
     "T = I1 (a'^2 cos(b)^2 + b'^2)/2 + I3 (psi' + a' sin(b))^2/2\nV = mgd cos(a) cos(b)\n",
     "modes model.mech --steady spin=1:100 --threshold",
     {{"spin", 24.26107994, 1e-7}}},

    {"coord r = 2\ncoord phi = 0, phi' = 1/4\nL = (r'^2 + r^2 phi'^2)/2 + 1/r\n",
     "potential model.mech --range 0.2:5 --minimize potential",
     {{"r", 1, 1e-6}, {"potential", -0.5, 1e-12}}},

    /* A rocket gains u ln 2 - g t. */
    {"param u = 3000, g = 9.8, burn = 1e6/120\ncoord y\nvar m = 2e6\nrate m = -burn\ny'' = u "
     "burn/m - g\n",
     "run model.mech --time 120 --last",
     {{"y_dot", 903.44154168, 1e-6}}},

    /* A raindrop that sweeps up mist: its radius grows with the distance fallen. */
    {"param g = 9.81, k = 0.001\ncoord y\nvar r = 1e-6\nrate r = k y'\ny'' = g - 3 k y'^2/r\n",
     "run model.mech --last --columns \"share = y''/g\"",
     {{"share", 1.0 / 7, 1e-7}}},

    /* Hohmann's transfer: the first burn is the start, and the second is due at the far apsis. */
    {"param GM = 3.986e14, r1 = 6678e3, r2 = 42164e3\ncoord r = r1\n"
     "coord phi = 0, phi' = sqrt(GM (2/r1 - 2/(r1 + r2)))/r1\nL = (r'^2 + r^2 phi'^2)/2 + GM/r\n"
     "var coast = 0\nwhen r' < 0: phi' = sqrt(GM/r^3), coast = if(coast > 0, coast, t)\n",
     "run model.mech --time 30000 --last --columns coast,r",
     {{"coast", 18990.06, 5e-3}, {"r", 42164e3, 0.5}}},

    /* Over a time T the exponent scatters by about 0.1/sqrt(T). */
    {"var x = 1, y = 1, z = 1\nrate x = 10 (y - x)\nrate y = x (28 - z) - y\nrate z = x y - 8/3 "
     "z\n",
     "lyapunov model.mech --skip 20 --time 1000",
     {{"lyapunov", 0.906, 0.015}}},

    /* The highest mode of n masses between walls: 2 sqrt(k/m) sin(n pi/(2 n + 2)). */
    {"param n = 7, k = 4, m = 1\ncoord x[1..n]\nx[0] = 0\nx[n + 1] = 0\n"
     "T = sum(m x[i]'^2/2 for i = 1 to n)\nV = sum(k (x[i + 1] - x[i])^2/2 for i = 0 to n)\n",
     "modes model.mech n=9 --last",
     {{"mode", 9, 1e-12}, {"omega", 3.95075336238, 1e-10}}},
};

START_TEST(one_command_gives_the_answer)
{
    Csv csv = csv_of(pendula_on(questions[_i].model, "%s", questions[_i].command));
    ck_assert_uint_eq(csv.rows, 1);
    for (size_t i = 0; i < COUNT(questions[_i].answers) && questions[_i].answers[i].column; i++)
        ck_assert_double_eq_tol(csv_number(csv, 0, questions[_i].answers[i].column),
                                questions[_i].answers[i].value, questions[_i].answers[i].within);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, one_command_gives_the_answer, questions);
}
