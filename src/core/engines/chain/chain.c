#include "core/engines/chain/chain.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/engines/chain/links.h"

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
    const ColumnLayout *places;
    double *by_link; /* scratch for a derivative */
} Chain;

/* The links give the power of the drag after the accelerations. */
static void book_drag(const Links *links, double *out)
{
    double *accounts = out + links->n;
    double power = accounts[0];
    accounts[ACCOUNT_DRIVING] = 0;
    accounts[ACCOUNT_HEAT] = -power;
}

static void accelerate_linear(void *context, double t, const double *y, double *out)
{
    (void)t;
    Chain *chain = context;
    WIDE_PICK(links_by_tensions, chain->links.isa)(&chain->links, y, out);
    book_drag(&chain->links, out);
}

static void accelerate_dense(void *context, double t, const double *y, double *out)
{
    (void)t;
    Chain *chain = context;
    links_by_matrix(&chain->links, y, out);
    book_drag(&chain->links, out);
}

static void find_energies(void *context, double t, const double *y, double *columns)
{
    (void)t;
    Chain *chain = context;
    LinkEnergies energies = links_energies(&chain->links, y);
    columns[chain->places->kinetic] = energies.kinetic;
    columns[chain->places->potential] = energies.potential;
    columns[chain->places->energy] = energies.kinetic + energies.potential;
}

static bool add_link_columns(Instance *instance, size_t n, const char *suffix, Column column,
                             Error *error)
{
    char name[40];
    column.name = name;
    for (size_t i = 1; i <= n; i++) {
        snprintf(name, sizeof name, "theta%zu%s", i, suffix);
        if (!instance_add_column(instance, column, error))
            return false;
    }
    return true;
}

static bool add_columns(Instance *instance, size_t n, Error *error)
{
    Column angle = {.role = COLUMN_COORDINATE, .unit = {"deg", M_PI / 180}, .wraps = true};
    Column rate = {.role = COLUMN_RATE, .unit = {"rad/s", 1}};
    return add_link_columns(instance, n, "", angle, error) &&
           add_link_columns(instance, n, "_dot", rate, error) &&
           instance_add_energy_columns(instance, true, (Unit){"J", 1}, error);
}

/* A link has two columns, its own numbers, and a place in each vector of the integrator. */
static double memory(const Setup *setup)
{
    enum { BYTES_TO_A_LINK = 1000 };
    double n = setup_named(setup, "n");
    bool dense = setup_named(setup, "solver") == SOLVER_DENSE;
    if (n > (dense ? CHAIN_DENSE_LIMIT : CHAIN_LINK_LIMIT))
        return 0;
    return n * BYTES_TO_A_LINK + (dense ? n * n * sizeof(double) : 0);
}

static bool create(Instance *instance, Error *error)
{
    double count = setup_named(instance->setup, "n");
    bool dense = setup_named(instance->setup, "solver") == SOLVER_DENSE;
    if (count > CHAIN_LINK_LIMIT)
        return error_set(error, "n = %.15g is past the limit of %d links", count, CHAIN_LINK_LIMIT);
    if (dense && count > CHAIN_DENSE_LIMIT)
        return error_set(error,
                         "n = %.15g is past the limit of %d links for solver=dense; "
                         "solver=linear takes up to %d",
                         count, CHAIN_DENSE_LIMIT, CHAIN_LINK_LIMIT);

    size_t n = (size_t)count;
    Chain *chain = instance->data = calloc(1, sizeof *chain);
    if (!chain || !links_init(&chain->links, n))
        return error_no_memory(error);
    chain->by_link = array_new(n + ACCOUNT_COUNT, sizeof(double));
    chain->links.matrix = array_new(dense ? n * n : 0, sizeof(double));
    if (!chain->by_link || !chain->links.matrix)
        return error_no_memory(error);

    chain->places = &instance->places;
    instance->dynamics = (Dynamics){.layout = layout_make(n, 0, 0, 0),
                                    .context = chain,
                                    .cost = 40 + 12 * n + (dense ? n * n * (n + 40) / 25 : 0),
                                    .derivative = dense ? accelerate_dense : accelerate_linear,
                                    .outputs = find_energies};
    return add_columns(instance, n, error);
}

static void destroy(void *data)
{
    Chain *chain = data;
    if (!chain)
        return;
    free(chain->links.matrix);
    links_destroy(&chain->links);
    free(chain->by_link);
    free(chain);
}

static Links *links_of(const Instance *instance)
{
    return &((Chain *)instance->data)->links;
}

static bool load_parameters(Instance *instance, Error *error)
{
    (void)error;
    Links *links = links_of(instance);
    links->isa = instance->stepping.isa;
    links->gravity = setup_named(instance->setup, "g");
    links->drag = setup_named(instance->setup, "b");
    setup_parts(instance->setup, "m", links->n, links->mass);
    setup_parts(instance->setup, "l", links->n, links->length);
    links_prepare(links);
    return true;
}

static void start(Instance *instance, double *y, double *inertia)
{
    const Links *links = links_of(instance);
    setup_parts(instance->setup, "theta", links->n, y);
    setup_parts(instance->setup, "theta_dot", links->n, y + instance->dynamics.layout.v.first);
    for (size_t i = 0; i < links->n; i++)
        inertia[i] = links->carried[i] * links->length[i] * links->length[i];
}

static bool diagnose(Instance *instance, double t, const double *y, Error *error)
{
    (void)t;
    Chain *chain = instance->data;
    if (setup_named(instance->setup, "solver") != SOLVER_DENSE)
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
    scene_add_shape(scene,
                    (Shape){.kind = kind, .count = 1, .moves = kind != SHAPE_PIVOT, .size = size});
}

static Point next_joint(const Links *links, size_t i, Point joint)
{
    return (Point){joint.x + links->length[i] * links->sine[i],
                   joint.y - links->length[i] * links->cosine[i], 0};
}

static void draw(Instance *instance, Scene *scene)
{
    Chain *chain = instance->data;
    Links *links = &chain->links;
    size_t n = links->n, links_to_a_rod = (n + MOST_RODS_DRAWN - 1) / MOST_RODS_DRAWN;
    const double *phase = instance->values + instance->places.q.first;
    accelerate_linear(chain, 0, phase, chain->by_link);
    links_aim(links, phase);

    double full = full_tension(links);
    Point from = {0}, joint = {0};
    scene->in_metres = true;
    draw_at(scene, SHAPE_PIVOT, from, 0);
    for (size_t i = 0; i < n; i++) {
        joint = next_joint(links, i, joint);
        if ((n - 1 - i) % links_to_a_rod != 0)
            continue;
        double load = links->tension[i] / full;
        scene_add_point(scene, from);
        scene_add_point(scene, joint);
        scene_add_shape(
            scene,
            (Shape){.kind = SHAPE_ROD, .count = 2, .moves = true, .has_load = true, .load = load});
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

static SettingKey start_key(const Instance *instance, size_t index)
{
    size_t n = links_of(instance)->n;
    const char *name = index < n ? "theta" : "theta_dot";
    return (SettingKey){model_find_setting(instance->system->model, name), index % n + 1};
}

static bool depends_on_time(const Instance *instance)
{
    (void)instance;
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
static bool linearise(Instance *instance, double t, Linearisation *linearisation, Error *error)
{
    (void)t;
    (void)error;
    Chain *chain = instance->data;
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
    .memory = memory,
    .create = create,
    .destroy = destroy,
    .load_parameters = load_parameters,
    .start = start,
    .draw = draw,
    .diagnose = diagnose,
    .start_key = start_key,
    .depends_on_time = depends_on_time,
    .linearise = linearise,
};
