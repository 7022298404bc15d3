/* Impacts, one-sided constraints and friction, against closed forms and exact integrals. */
#include "core/engines/contact_models.h"

#define G 9.81

#define TABLE                                                                                      \
    MODEL "param G = 1.2, w = 2 pi, A = G g/w^2, p = 0\ncoord y = A sin(p), y' = A w\nT = "        \
          "y'^2/2\nV = g y\ncontact N: y >= A sin(w t + p), bounce 0.5\nwatch phase = mod(w t + "  \
          "p, 2 pi)\n"
#define SPRING "coord x = 1\nT = x'^2/2\nV = x^2/2\nfriction f: slip x', kinetic 0.08\n"
#define BELT                                                                                       \
    "coord x = 0, x' = 0.5\nT = x'^2/2\nV = x^2/2\nfriction f: slip x' - 0.5, kinetic 0.6, "       \
    "static 1\n"
#define BOWLING                                                                                    \
    MODEL                                                                                          \
    "param R = 0.1, k = 2/5, a = 0, mu_k = 0.2, mu_s = mu_k, e = 0\ncoord x = 0, x' = 7, y = "     \
    "R, phi = 0\nT = (x'^2 + y'^2 + k R^2 phi'^2)/2\nV = g (y cos(a) - x sin(a))\ncontact N: "     \
    "y >= R, bounce e\nfriction f: slip x' + R phi', kinetic mu_k N, static mu_s N\n"
#define CYLINDER "k=1/2;mu_k=0.25;mu_s=0.3;x'=0;a="
#define SPINNING "e=0.8;y=1.1;x'=2;phi'=30;mu_k="
#define BLOCKS                                                                                     \
    MODEL "coord x1, x2, y1, y2\nT = x1'^2 + y1'^2 + (x2'^2 + y2'^2)/2\nV = g (2 y1 + y2)\nforce " \
          "x1 = 3 t\ncontact N1: y1 >= 0\ncontact N2: y2 >= y1\nfriction f1: slip x1', kinetic "   \
          "0.2 N1, static 0.3 N1\nfriction f2: slip x2' - x1', kinetic 0.4 N2, static 0.5 N2\n"
#define SPHERE                                                                                     \
    MODEL "coord x = 0, y = 1, x' = 0.5\nT = (x'^2 + y'^2)/2\nV = g y\ncontact N1: |(x, y)| >= "   \
          "1\ncontact N2: y >= -1\n"
#define LADDER                                                                                     \
    MODEL "param a0 = 60 deg, kf = 0, sf = kf, kw = 0, sw = kw\ncoord a = a0, x = cos(a0), y = "   \
          "sin(a0)\nT = (x'^2 + y'^2 + a'^2/3)/2\nV = g y\ncontact N1: y >= sin(a)\ncontact N2: "  \
          "x >= cos(a)\ncontact N3: y >= -sin(a)\n"
#define ROUGH_LADDER                                                                               \
    LADDER "friction f1: slip (x + cos(a))', kinetic kf N1, static sf N1\nfriction f2: slip (y + " \
           "sin(a))', kinetic kw N2, static sw N2\n"
#define CRADLE                                                                                     \
    "param e = 1\ncoord x1 = -0.05, x1' = 1, x2 = 0.1, x3 = 0.2, x4 = 0.3, x5 = 0.4\nT = (x1'^2 "  \
    "+ x2'^2 + x3'^2 + x4'^2 + x5'^2)/2\nV = 0\ncontact N1: x2 - x1 >= 0.1, bounce e\ncontact "    \
    "N2: x3 - x2 >= 0.1, bounce e\ncontact N3: x4 - x3 >= 0.1, bounce e\ncontact N4: x5 - x4 >= "  \
    "0.1, bounce e\n"
#define GALPERIN                                                                                   \
    "param M = 100\ncoord x = 1, X = 2, X' = -1\nvar n = 0\nT = (x'^2 + M X'^2)/2\nV = "           \
    "0\ncontact N1: x >= 0, bounce 1\ncontact N2: X >= x, bounce 1\nwhen N1 hits: n = n + "        \
    "1\nwhen N2 hits: n = n + 1\n"
#define STACK                                                                                      \
    MODEL "param M = 3\ncoord y1 = 1.1, y2 = 1.25\nT = (M y1'^2 + y2'^2)/2\nV = g (M y1 + "        \
          "y2)\ncontact N1: y1 >= 0.1, bounce 1\ncontact N2: y2 - y1 >= 0.15, bounce 1\nwatch u1 " \
          "= y1'/sqrt(2 g)\nwatch u2 = y2'/sqrt(2 g)\n"
#define BOX                                                                                        \
    MODEL "param b = 0.1, h = 0.3, e = 0, mu = 2, mu_s = mu, a0 = 0.2\ncoord a = a0, x = b "       \
          "cos(a0) - h sin(a0) - b, y = b sin(a0) + h cos(a0)\nT = (x'^2 + y'^2 + (b^2 + h^2) "    \
          "a'^2/3)/2\nV = g y\ncontact N1: y - b sin(a) - h cos(a) >= 0, bounce e\ncontact N2: y " \
          "+ b sin(a) - h cos(a) >= 0, bounce e\nfriction f1: slip (x - b cos(a) + h sin(a))', "   \
          "kinetic mu N1, static mu_s N1\nfriction f2: slip (x + b cos(a) + h sin(a))', kinetic "  \
          "mu N2, static mu_s N2\n"
#define ROD "b=0.5;h=0;e=0.5;x=0;y=1;mu=0;a="
#define THREE_FEET                                                                                 \
    BOX "contact N3: y - h cos(a) >= 0\nfriction f3: slip (x + h sin(a))', kinetic mu N3, static " \
        "mu_s N3\nforce x = t\n"
#define FEET "b=0.5;h=0.2;a0=0;mu=0.3;mu_s=0.5"
#define LEGS                                                                                       \
    MODEL "coord z, a, b\nT = (z'^2 + a'^2/3 + b'^2/3)/2\nV = g z + 10 (z + t a + t b)\ncontact "  \
          "N1: z + a + b >= 0\ncontact N2: z + a - b >= 0\ncontact N3: z - a + b >= 0\ncontact "   \
          "N4: z - a - b >= 0\n"
#define PUCK                                                                                       \
    MODEL                                                                                          \
    "param A = 0, F = 0.2*g, k = 0\ncoord x, y, x' = 3, y' = 4\nT = (x'^2 + y'^2)/2\nV = -A "      \
    "y\nforce x = k t cos(t)\nforce y = k t sin(t)\nfriction f: slip (x', y'), kinetic F\n"
#define ACROSS "A=g sin(20 deg);F=0.6 g cos(20 deg);x'=2;y'=0"
#define PAINLEVE                                                                                   \
    MODEL "param mu = 2, a0 = 60 deg, w0 = 0, v0 = -1\ncoord a = a0, a' = w0, x = 0, x' = v0, y "  \
          "= sin(a0), y' = w0 cos(a0)\nT = (x'^2 + y'^2 + a'^2/3)/2\nV = g y\ncontact N1: y >= "   \
          "sin(a)\ncontact N2: y >= -sin(a)\nfriction f: slip (x - cos(a))', kinetic mu N1\n"
#define KANE                                                                                       \
    MODEL "param m = 3, l = 2\ncoord a = 20 deg, a' = -0.1, b = 30 deg, b' = -0.2\nu = l "         \
          "(sin(a), -cos(a))\nw = l (sin(b), -cos(b))\ntip = u + w\nT = m (|u'/2|^2 + |u' + "      \
          "w'/2|^2 + l^2 (a'^2 + b'^2)/12)/2\nV = m g (3 u.y + w.y)/2\ncontact N: tip.y >= -l "    \
          "(cos(20 deg) + cos(30 deg)), bounce 0.7\nfriction f: slip tip.x', kinetic 0.5 N\n"

/* With `count` at 0, the values at `time`. Otherwise those just after the count-th time that
 * `event` happens, or the first after `time`; it is a name and an EventKind. */
static const struct {
    const char *model, *settings;
    double time;
    const char *event;
    EventKind kind;
    int count;
    struct {
        const char *name;
        double value;
    } wanted[4];
} cases[] = {
    {BALL, "", 0, "N", EVENT_HITS, 1, {{"t", 0.451523640986}}},
    {BALL, "", 0, "N", EVENT_HITS, 10, {{"t", 3.57889295102}}},
    {BALL, "", 4.06371276887 + 1e-4, .wanted = {{"N", G}, {"work", -G}, {"heat", G}, {"y_dot", 0}}},
    {BALL, "", 4.06371276887 - 1e-4, .wanted = {{"N", 0}}},
    {TABLE, "G=0.9", 3.25, .wanted = {{"N", 0.1 * G}}},
    {TABLE, "", 0, "N", EVENT_LEAVES, 1, {{"t", 0.156785250661}}},
    {TABLE, "", 0, "N", EVENT_LEAVES, 2, {{"t", 1.156785250661}}},
    {TABLE, "", 0, "N", EVENT_HITS, 1, {{"t", 0.539123954211}}},
    {TABLE, "G=1.3;p=0.63421587;y'=1.001 g/2", 150, "N", EVENT_HITS, 1, {{"phase", 0.63421587}}},
    {TABLE, "G=1.5;p=0.79801163;y'=1.001 g/2", 150, "N", EVENT_HITS, 1, {{"phase", 0.79801163}}},
    {TABLE, "G=1.56;p=0.53838263;y'=5.326", 150.5, "N", EVENT_HITS, 1, {{"phase", 1.07707115}}},
    {TABLE, "G=1.56;p=0.53838263;y'=5.326", 150.5, "N", EVENT_HITS, 2, {{"phase", 0.53838263}}},
    {INCLINE, "", 2, .wanted = {{"x", 0}, {"f", 3.35521760602}}},
    {INCLINE, "a=30 deg", 2, .wanted = {{"x", -4.71257447332}}},
    {INCLINE, "x'=3", 0, "f", EVENT_STICKS, 1, {{"t", 0.49013737495}, {"x", 0.735206062426}}},
    {INCLINE, "x'=3", 2, .wanted = {{"x", 0.735206062426}}},
    {INCLINE, "a=30 deg;x'=3", 0.402483982849, .wanted = {{"x", 0.603725974273}, {"x_dot", 0}}},
    {INCLINE, "a=30 deg;x'=3", 2, .wanted = {{"x", -2.40296419467}}},
    {SPRING, "", 3 * M_PI, .wanted = {{"x", -0.52}}},
    {SPRING, "", 0, "f", EVENT_STICKS, 1, {{"t", 6 * M_PI}, {"x", 0.04}, {"work", -0.4992}}},
    {BELT, "", 0, "f", EVENT_SLIPS, 1, {{"t", 2}}},
    {BELT, "", 0, "f", EVENT_STICKS, 1, {{"t", 6.93370342273}, {"x", 0.2}}},
    {BELT, "", 0, "f", EVENT_SLIPS, 2, {{"t", 8.53370342273}}},
    {BOWLING,
     "",
     0,
     "f",
     EVENT_STICKS,
     1,
     {{"t", 1.01936799185}, {"x", 6.11620795107}, {"x_dot", 5}, {"work", -7}}},
    {BOWLING, CYLINDER "40 deg", 1,
     .wanted = {{"x_dot", 4.20383096735}, {"phi_dot", -42.0383096735}}},
    {BOWLING, CYLINDER "45 deg", 1,
     .wanted = {{"x_dot", 5.20253814258}, {"phi_dot", -34.6835876172}}},
    {BOWLING, CYLINDER "60 deg", 1, .wanted = {{"x_dot", 7.26945921113}, {"phi_dot", -24.525}}},
    {BLOCKS, "", 0, "f1", EVENT_SLIPS, 1, {{"t", 2.943}}},
    {BLOCKS, "", 0, "f2", EVENT_SLIPS, 1, {{"t", 6.867}}},
    {BLOCKS, "", 9, .wanted = {{"x2_dot", 19.918224}, {"x1_dot", 26.46920025}}},
    {STRING, "", 0, "S", EVENT_LEAVES, 1, {{"t", 0.481994283461}, {"y", 0.5}}},
    {STRING,
     "",
     0,
     "S",
     EVENT_HITS,
     1,
     {{"t", 1.264056170467}, {"x", 0}, {"x_dot", -1.10736172952}, {"work", -16.554375}}},
    {SPHERE, "", 0, "N1", EVENT_LEAVES, 1, {{"y", 0.675161399932}}},
    {SPHERE, "", 0, "N2", EVENT_HITS, 1, {{"x", 1.47107772506}, {"work", -18.23540021}}},
    {LADDER,
     "",
     0,
     "N2",
     EVENT_LEAVES,
     1,
     {{"t", 0.459662826377}, {"y", 0.57735026919}, {"x_dot", 1.18993761819}}},
    {ROUGH_LADDER, "sf=0.3;kf=0.21;a0=59.0362434679 deg + 1e-6", 1, .wanted = {{"a_dot", 0}}},
    {ROUGH_LADDER,
     "sf=0.3;kf=0.21;a0=59.0362434679 deg - 1e-6",
     0,
     "N2",
     EVENT_LEAVES,
     1,
     {{"N2", 0}}},
    {ROUGH_LADDER, "sf=0.3;kf=0.21;sw=0.3;kw=0.21;a0=56.6015115320 deg + 1e-6", 1,
     .wanted = {{"a_dot", 0}}},
    {ROUGH_LADDER,
     "sf=0.3;kf=0.21;sw=0.3;kw=0.21;a0=56.6015115320 deg - 1e-6",
     0,
     "N2",
     EVENT_LEAVES,
     1,
     {{"N2", 0}}},
    {ROUGH_LADDER,
     "kf=0.2",
     0,
     "N2",
     EVENT_LEAVES,
     1,
     {{"t", 0.728756757784}, {"a", 0.520533911776}}},
    {ROUGH_LADDER,
     "kf=0.2;kw=0.2",
     0,
     "N2",
     EVENT_LEAVES,
     1,
     {{"t", 0.829302575841}, {"a", 0.492815088423}}},
    {CRADLE, "", 1, .wanted = {{"x1_dot", 0}, {"x3_dot", 0}, {"x4_dot", 0}, {"x5_dot", 1}}},
    {CRADLE, "x2=0.05;x2'=1", 1,
     .wanted = {{"x2_dot", 0}, {"x3_dot", 0}, {"x4_dot", 1}, {"x5_dot", 1}}},
    {CRADLE, "e=0.95", 1, .wanted = {{"x5_dot", 0.9036878906}}},
    {CRADLE, "e=0", 1, .wanted = {{"x1_dot", 0.2}, {"x3_dot", 0.2}, {"x5_dot", 0.2}}},
    {GALPERIN, "", 1000, .wanted = {{"n", 31}, {"X_dot", 0.998857595563}}},
    {GALPERIN, "M=1e4", 1000, .wanted = {{"n", 314}, {"X_dot", 0.999998559563}}},
    {GALPERIN, "M=1e6", 1000, .wanted = {{"n", 3141}, {"X_dot", 0.999999917461}}},
    {STACK, "", 0, "N2", EVENT_HITS, 1, {{"u2", 2}, {"u1", 0}}},
    {STACK, "M=100", 0, "N2", EVENT_HITS, 1, {{"u2", 2.9603960396}, {"u1", 0.960396039604}}},
    {BOWLING,
     SPINNING "0.5",
     0,
     "N",
     EVENT_HITS,
     1,
     {{"x_dot", 0.571428571429}, {"phi_dot", -5.71428571429}}},
    {BOWLING,
     SPINNING "0.05",
     0,
     "N",
     EVENT_HITS,
     1,
     {{"x_dot", 1.60134977737}, {"phi_dot", 20.0337444343}}},
    {BOWLING, SPINNING "0.5", 6, .wanted = {{"x_dot", 4.0 / 7}}},
    {BOWLING, SPINNING "0.05", 6, .wanted = {{"x_dot", 4.0 / 7}}},
    {BOWLING, SPINNING "0.01", 6, .wanted = {{"x", 10.2442}}},
    {BOX, "", 0, "N2", EVENT_HITS, 1, {{"t", 0.338045483931}, {"a_dot", -1.21507144166}}},
    {BOX, "", 2.78603899 + 1e-4,
     .wanted = {{"N1", G / 2}, {"N2", G / 2}, {"work", -0.136230552097}}},
    {BOX, ROD "0", 0, "N1", EVENT_HITS, 1, {{"y_dot", 2.214723459035}, {"a_dot", 0}}},
    {BOX, ROD "0.5", 0, "N1", EVENT_HITS, 1, {{"y_dot", -2.11221551365}}},
    {BOX, ROD "0.5", 2, .wanted = {{"work", -G}}},
    {THREE_FEET, FEET, 2, .wanted = {{"N1", 2.87}, {"N3", 3.27}, {"N2", 3.67}}},
    {THREE_FEET, FEET, 0, "f3", EVENT_SLIPS, 1, {{"t", 4.905}}},
    {THREE_FEET, FEET, 6,
     .wanted = {{"x_dot", 2.7479025}, {"N1", 2.6814}, {"N3", 3.27}, {"N2", 3.8586}}},
    {LEGS, "", 0.5, .wanted = {{"N1", 7.4525}, {"N2", 4.9525}, {"N3", 4.9525}, {"N4", 2.4525}}},
    {LEGS, "", 0, "N4", EVENT_LEAVES, 1, {{"t", 0.9905}}},
    {LEGS, "", 0, "N3", EVENT_LEAVES, 1, {{"t", 1.981}}},
    {PUCK, "", 0, "f", EVENT_STICKS, 1, {{"t", 2.54841997961}, {"x", 3.82262996942}}},
    {PUCK,
     ACROSS,
     0,
     "f",
     EVENT_STICKS,
     1,
     {{"t", 0.572131715452}, {"x", 0.398232032293}, {"y", 0.173532428754}}},
    {PUCK, "A=3;F=3;x'=2;y'=0", 10, .wanted = {{"y_dot", 1}}},
    {PUCK, "F=1;k=1;x'=0;y'=0", 2, .wanted = {{"x", -0.00899437318}, {"y", 0.16311563817}}},
    {PAINLEVE, "mu=1", 0, .wanted = {{"N1", 21.7535009576}}},
    {PAINLEVE,
     "",
     0,
     "f",
     EVENT_STICKS,
     1,
     {{"t", 0}, {"a_dot", 0.649519052838}, {"x_dot", -0.5625}, {"work", -0.21875}}},
    {PAINLEVE, "a0=0.35;w0=3;v0=-10", 0, "N1", EVENT_HITS, 1, {{"a", 0.65235813978}}},
    {KANE, "", 0, "N", EVENT_HITS, 1, {{"impulse", 0.7732737777}, {"work", -0.1193708084}}},
    /* A step too high, a step that is climbed, Snell's law, and a mass that doubles at t = 1. */
    {"coord x = -1, x' = 2\nT = x'^2/2\nV = 3 (1 + sign(x))/2", "", 2,
     .wanted = {{"x_dot", -2}, {"x", -3}}},
    {"coord x = -1, x' = 2\nT = x'^2/2\nV = if(x > 0, 1.5, 0)", "", 2,
     .wanted = {{"x_dot", 1}, {"x", 1.5}}},
    {"coord x = -1, y = -1, x' = 3, y' = 1\nL = (x'^2 + y'^2)/2 + 5 step(x + y)", "", 1,
     .wanted = {{"x_dot", 4}, {"y_dot", 2}}},
    {"coord x, x' = 2\nL = (1 + step(t - 1)) x'^2/2", "", 2,
     .wanted = {{"x_dot", 1}, {"work", -1}}},
    /* A bead on a rod that hits a stop; a table's edge; a wall that comes to meet the ball. */
    {MODEL "coord x = 1, y = 0\nT = (x'^2 + y'^2)/2\nV = g y\ncontact N: x >= 0, bounce "
           "0.5\nconstraint F: x^2 + y^2 = 1",
     "",
     0,
     "N",
     EVENT_HITS,
     1,
     {{"x_dot", 2.214723459035}, {"F", -0.75 * G}}},
    {MODEL "coord x, x' = 1, y = 1\nT = (x'^2 + y'^2)/2\nV = g y\ncontact top: y >= 1, while x < "
           "2\ncontact N: y >= 0\ncontact W: x <= 3, bounce 1",
     "", 6, .wanted = {{"x", 0}, {"y", 0}, {"top", 0}}},
    {"coord x, x' = 1\nL = x'^2/2\ncontact N: x <= 3 - 2 t, bounce 1", "", 2,
     .wanted = {{"x_dot", -5}, {"work", 12}, {"heat", 0}}},
    /* Rules. */
    {"coord x, x' = 1\nvar n\nL = x'^2/2\nwhen x > 1: x = 0, n = n + 1", "", 3.5,
     .wanted = {{"x", 0.5}, {"n", 3}}},
    {"coord x, x' = 1\nvar n\nL = x'^2/2 - x^2/2\nwhen x > 0: n = n + 1", "", 13,
     .wanted = {{"n", 2}}},
    {"coord x\nL = x'^2/2\nevery 0.1: x' = x' + 1", "", 1,
     .wanted = {{"x_dot", 10}, {"x", 4.5}, {"work", 50}}},
    {BALL "var u\nwhen N hits: u = y'", "", 0.5, .wanted = {{"u", -4.42944691807}}},
    {INCLINE "var s\nwhen f sticks: s = t", "x'=3", 1, .wanted = {{"s", 0.49013737495}}},
};

static double await_event(Sim *sim, const char *name, EventKind kind, int count)
{
    Error error;
    Trigger *trigger = trigger_on_events(sim, &error);
    for (;;) {
        ck_assert_msg(sim_advance(sim, 200, trigger, NULL) == SIM_TRIPPED, "%s never came: %s",
                      name, sim_ending(sim)->message);
        const Event *events;
        for (size_t i = sim_events(sim, &events); i-- > 0;)
            if (events[i].kind == kind && strcmp(events[i].name, name) == 0 && --count == 0) {
                trigger_free(trigger);
                return events[i].impulse;
            }
    }
}

START_TEST(a_textbook_problem_gets_its_answer)
{
    size_t which = (size_t)_i / COUNT(methods);
    Stepping stepping = methods[(size_t)_i % COUNT(methods)];
    if (cases[which].time > 100)
        stepping.dt *= 50;
    Sim *sim = sim_with(system_of(cases[which].model), cases[which].settings, stepping);
    double balance = column(sim, "energy");
    run_to(sim, cases[which].time);
    double impulse = cases[which].event ? await_event(sim, cases[which].event, cases[which].kind,
                                                      cases[which].count)
                                        : 0;
    for (size_t i = 0; i < COUNT(cases[which].wanted) && cases[which].wanted[i].name; i++) {
        const char *name = cases[which].wanted[i].name;
        assert_near(strcmp(name, "impulse") == 0 ? impulse : column(sim, name),
                    cases[which].wanted[i].value, stepping.dt > 0 ? 1e-4 : 1e-7);
    }
    if (stepping.dt == 0)
        assert_near(column(sim, "energy") - column(sim, "work"), balance,
                    1e-8 * fmax(1, fabs(balance)));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_textbook_problem_gets_its_answer, 0,
                        COUNT(cases) * COUNT(methods));
}
