#include "core/engines/chain/chain.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/engines/chain/links.h"
#include "core/sim/driver.h"

enum { SOLVER_LINEAR, SOLVER_DENSE };

/* No screen tells more rods or bobs than these apart. */
enum { MOST_RODS_DRAWN = 400, MOST_BOBS_DRAWN = 16 };

static const char *const solvers[] = {"linear", "dense", NULL};

static const SettingTraits traits[] = {
    {.name = "n", .structural = true, .whole = true},
    {.name = "m", .counted_by = "n"},
    {.name = "l", .counted_by = "n"},
    {.name = "theta", .start = true, .counted_by = "n"},
    {.name = "theta_dot", .start = true, .counted_by = "n"},
    {.name = "solver", .structural = true, .whole = true, .choices = solvers},
};

typedef struct {
    Links links;
    double *phase;   /* scratch for 2 n numbers */
    double *by_link; /* and for n + 1 */
} Chain;

static void accelerate_linear(void *context, double t, const double *y, double *out)
{
    (void)t;
    Links *links = context;
    WIDE_PICK(links_by_tensions, links->isa)(links, y, out);
}

static void accelerate_dense(void *context, double t, const double *y, double *out)
{
    (void)t;
    links_by_matrix(context, y, out);
}

static bool add_link_columns(Sim *sim, size_t n, const char *suffix, Column column, Error *error)
{
    char name[40];
    column.name = name;
    for (size_t i = 1; i <= n; i++) {
        snprintf(name, sizeof name, "theta%zu%s", i, suffix);
        if (!sim_add_column(sim, column, error))
            return false;
    }
    return true;
}

static bool add_columns(Sim *sim, size_t n, Error *error)
{
    Column angle = {.role = COLUMN_COORDINATE, .unit = {"deg", M_PI / 180}, .wraps = true};
    Column rate = {.role = COLUMN_RATE, .unit = {"rad/s", 1}};
    return add_link_columns(sim, n, "", angle, error) &&
           add_link_columns(sim, n, "_dot", rate, error) &&
           sim_add_energy_columns(sim, true, (Unit){"J", 1}, error);
}

static bool create(Sim *sim, Error *error)
{
    double count = setup_named(sim->setup, "n");
    bool dense = setup_named(sim->setup, "solver") == SOLVER_DENSE;
    if (count > CHAIN_LINK_LIMIT)
        return error_set(error, "n = %.15g is past the limit of %d links", count, CHAIN_LINK_LIMIT);
    if (dense && count > CHAIN_DENSE_LIMIT)
        return error_set(error,
                         "n = %.15g is past the limit of %d links for solver=dense; "
                         "solver=linear takes up to %d",
                         count, CHAIN_DENSE_LIMIT, CHAIN_LINK_LIMIT);

    size_t n = (size_t)count;
    Chain *chain = sim->body = calloc(1, sizeof *chain);
    if (!chain || !links_init(&chain->links, n))
        return error_no_memory(error);
    chain->phase = array_new(2 * n, sizeof(double));
    chain->by_link = array_new(n + 1, sizeof(double));
    chain->links.matrix = array_new(dense ? n * n : 0, sizeof(double));
    if (!chain->phase || !chain->by_link || !chain->links.matrix)
        return error_no_memory(error);

    Ode ode = {.n = n,
               .context = &chain->links,
               .accelerate = dense ? accelerate_dense : accelerate_linear};
    size_t cost = 40 + 12 * n + (dense ? n * n * (n + 40) / 25 : 0);
    return add_columns(sim, n, error) && driver_create(sim, ode, cost, error);
}

static void destroy(void *body)
{
    Chain *chain = body;
    if (!chain)
        return;
    free(chain->links.matrix);
    links_destroy(&chain->links);
    free(chain->phase);
    free(chain->by_link);
    free(chain);
}

static Links *links_of(const Sim *sim)
{
    return &((Chain *)sim->body)->links;
}

static bool load_parameters(Sim *sim, Error *error)
{
    (void)error;
    Links *links = links_of(sim);
    links->isa = sim->stepping.isa;
    links->gravity = setup_named(sim->setup, "g");
    links->drag = setup_named(sim->setup, "b");
    setup_parts(sim->setup, "m", links->n, links->mass);
    setup_parts(sim->setup, "l", links->n, links->length);
    links_prepare(links);
    return true;
}

static bool start(Sim *sim, Error *error)
{
    Chain *chain = sim->body;
    const Links *links = &chain->links;
    setup_parts(sim->setup, "theta", links->n, chain->phase);
    setup_parts(sim->setup, "theta_dot", links->n, chain->phase + links->n);
    double *inertia = chain->by_link;
    for (size_t i = 0; i < links->n; i++)
        inertia[i] = links->carried[i] * links->length[i] * links->length[i];
    return driver_start(sim, chain->phase, inertia, error);
}

static void observe(Sim *sim, double t, const double *y)
{
    (void)t;
    Links *links = links_of(sim);
    LinkEnergies energies = links_energies(links, y);
    sim->values[sim->kinetic_value] = energies.kinetic;
    sim->values[sim->potential_value] = energies.potential;
    sim->values[sim->energy_value] = energies.kinetic + energies.potential;
    sim->values[sim->work_value] = y[2 * links->n];
}

static bool diagnose(Sim *sim, double t, const double *y, Error *error)
{
    (void)t;
    Chain *chain = sim->body;
    if (setup_named(sim->setup, "solver") != SOLVER_DENSE)
        return true;
    size_t link = links_by_matrix(&chain->links, y, chain->by_link);
    return link == NOT_FOUND ||
           error_set(error,
                     "the mass matrix is singular at theta%zu, to within rounding; "
                     "solver=linear copes with masses of any ratio",
                     link + 1);
}

/* The tension that takes the strongest colour: about that at the pivot in a wide swing. */
static double full_tension(const Links *links)
{
    double tension = 2 * links->carried[0] * fabs(links->gravity);
    for (size_t i = 0; i < links->n; i++)
        tension = fmax(tension, fabs(links->tension[i]));
    return tension > 0 ? tension : 1;
}

static void draw_at(Scene *scene, ShapeKind kind, Point point, double size)
{
    scene_add_point(scene, point);
    scene_add_shape(scene, (Shape){.kind = kind, .count = 1, .size = size});
}

static Point next_joint(const Links *links, size_t i, Point joint)
{
    return (Point){joint.x + links->length[i] * links->sine[i],
                   joint.y - links->length[i] * links->cosine[i], 0};
}

static void draw(Sim *sim, Scene *scene)
{
    Chain *chain = sim->body;
    Links *links = &chain->links;
    size_t n = links->n, links_to_a_rod = (n + MOST_RODS_DRAWN - 1) / MOST_RODS_DRAWN;
    accelerate_linear(links, 0, sim->values + 1, chain->by_link);
    links_aim(links, sim->values + 1);

    double full = full_tension(links);
    Point from = {0}, joint = {0};
    draw_at(scene, SHAPE_PIVOT, from, 0);
    for (size_t i = 0; i < n; i++) {
        joint = next_joint(links, i, joint);
        if ((n - 1 - i) % links_to_a_rod != 0)
            continue;
        double load = links->tension[i] / full;
        scene_add_point(scene, from);
        scene_add_point(scene, joint);
        scene_add_shape(scene,
                        (Shape){.kind = SHAPE_ROD, .count = 2, .has_load = true, .load = load});
        from = joint;
    }

    joint = (Point){0};
    for (size_t i = 0; i < n; i++) {
        joint = next_joint(links, i, joint);
        if (n <= MOST_BOBS_DRAWN || i == n - 1)
            draw_at(scene, SHAPE_BOB, joint, links->mass[i]);
    }
    draw_at(scene, SHAPE_TRAIL, joint, 0);
}

static SettingKey start_key(const Sim *sim, size_t column)
{
    size_t n = links_of(sim)->n;
    const char *name = column <= n ? "theta" : "theta_dot";
    return (SettingKey){model_find_setting(sim->system->model, name), (column - 1) % n + 1};
}

static bool depends_on_time(const Sim *sim)
{
    (void)sim;
    return false;
}

static void fill_symmetric(Links *links, const double *weights, double *matrix)
{
    size_t n = links->n;
    WIDE_PICK(links_fill_matrix, links->isa)(links, weights, matrix);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            matrix[j * n + i] = matrix[i * n + j];
}

/* The drag's matrix is the mass matrix of a chain whose masses are all b. */
static bool linearise(Sim *sim, Linearisation *linearisation, Error *error)
{
    (void)error;
    Chain *chain = sim->body;
    Links *links = &chain->links;
    size_t n = links->n;
    links_aim(links, linearisation->position);
    for (size_t i = 0; i < n; i++) {
        double moment = links->carried[i] * links->gravity * links->length[i];
        linearisation->force[i] = -moment * links->sine[i];
        for (size_t j = 0; j < n; j++)
            linearisation->stiffness[i * n + j] = i == j ? moment * links->cosine[i] : 0;
        chain->by_link[i] = links->drag * (double)(n - i);
    }
    fill_symmetric(links, links->carried, linearisation->mass);
    fill_symmetric(links, chain->by_link, linearisation->damping);
    return true;
}

const Engine chain_engine = {
    .name = "chain",
    .traits = traits,
    .trait_count = COUNT(traits),
    .create = create,
    .destroy = destroy,
    .load_parameters = load_parameters,
    .start = start,
    .step = driver_step,
    .sample = driver_sample,
    .truncate_step = driver_settle,
    .resume = driver_resume,
    .draw = draw,
    .observe = observe,
    .diagnose = diagnose,
    .start_key = start_key,
    .depends_on_time = depends_on_time,
    .linearise = linearise,
};
