#include "core/engines/solid/solid.h"

#include <stdlib.h>

#include "core/base/wide.h"
#include "core/engines/solid/pose.h"
#include "core/engines/solid/skin.h"

/* The default step's shares of the longest stable ones. The first keeps the energy error of a
 * bouncing rod below 1e-3; with the second no viscous kick overshoots. */
#define ELASTIC_SHARE (1.0 / 16)
#define VISCOUS_SHARE 0.4

/* In seconds. With shorter steps than this no run would ever end. */
#define LEAST_STEP 1e-11

/* With fewer zones than this each, threads spend more time waking than they save. */
enum { ZONES_TO_A_THREAD = 16000 };

static const char *const grips[] = {"none", "one", "both", NULL};

static const SettingTraits traits[] = {
    {.name = "sides", .structural = true, .whole = true},
    {.name = "slices", .structural = true, .whole = true},
    {.name = "rings", .structural = true, .whole = true},
    {.name = "length", .start = true},
    {.name = "radius", .start = true},
    {.name = "height", .start = true},
    {.name = "tilt", .start = true},
    {.name = "speed", .start = true},
    {.name = "spin", .start = true},
    {.name = "strain", .start = true},
    {.name = "grip", .whole = true, .choices = grips},
};

static const Shortcut shortcuts[] = {
    {'<', "squeeze", SHORTCUT_ADD, 0.02, "squeeze"},
    {'>', "squeeze", SHORTCUT_ADD, -0.02, "stretch"},
    {'x', "grip", SHORTCUT_TOGGLE, GRIP_BOTH, "grip or release"},
    {'v', "viscosity", SHORTCUT_TOGGLE, 300, "viscosity"},
};

static const struct {
    const char *name, *unit;
    size_t offset;
} watches[] = {
    {"x", "m", offsetof(Totals, centre.x)},
    {"y", "m", offsetof(Totals, centre.y)},
    {"z", "m", offsetof(Totals, centre.z)},
    {"px", "kg m/s", offsetof(Totals, momentum.x)},
    {"py", "kg m/s", offsetof(Totals, momentum.y)},
    {"pz", "kg m/s", offsetof(Totals, momentum.z)},
    {"Lx", "J s", offsetof(Totals, angular_momentum.x)},
    {"Ly", "J s", offsetof(Totals, angular_momentum.y)},
    {"Lz", "J s", offsetof(Totals, angular_momentum.z)},
    {"span", "m", offsetof(Totals, span)},
    {"floor", "N", offsetof(Totals, floor_force)},
};

/* The state is these numbers and then the Kinematics at the step's start. The step itself is only
 * taken when the next is asked for, so one Kinematics is enough. */
enum {
    STATE_TIME,
    STATE_STEP,
    STATE_WORK,
    STATE_SQUEEZE, /* as far as it has been applied */
    STATE_KINEMATICS = BODY_LINE
};

typedef struct {
    ElasticBody body;
    double dt, full_strain;
    double *sampled; /* the Kinematics of the last sample */
} Solid;

static double named(const Instance *instance, const char *name)
{
    return setup_named(instance->setup, name);
}

static ElasticBody *body_of(const Instance *instance)
{
    return &((Solid *)instance->data)->body;
}

static Kinematics kinematics_of(const Instance *instance)
{
    return body_kinematics(body_of(instance), instance->state + STATE_KINEMATICS);
}

static double memory(const Setup *setup)
{
    double sides = setup_named(setup, "sides"), slices = setup_named(setup, "slices"),
           rings = setup_named(setup, "rings");
    bool allowed = rod_zone_total(sides, slices, rings) <= SOLID_ZONE_LIMIT;
    return allowed ? body_memory(sides, slices, rings, 2) : 0;
}

static bool create(Instance *instance, Error *error)
{
    double sides = named(instance, "sides"), slices = named(instance, "slices"),
           rings = named(instance, "rings");
    double zones = rod_zone_total(sides, slices, rings);
    if (zones > SOLID_ZONE_LIMIT)
        return error_set(error,
                         "sides = %.15g, slices = %.15g and rings = %.15g go past the limit of "
                         "%d tetrahedra; there are 3 sides slices rings^2 of them",
                         sides, slices, rings, SOLID_ZONE_LIMIT);

    Solid *solid = instance->data = calloc(1, sizeof *solid);
    if (!solid || !body_init(&solid->body, (size_t)sides, (size_t)slices, (size_t)rings))
        return error_no_memory(error);
    size_t motion_size = body_kinematics_size(&solid->body);
    solid->sampled = array_new(motion_size, sizeof(double));
    if (!solid->sampled)
        return error_no_memory(error);
    instance->state_size = STATE_KINEMATICS + motion_size;
    instance->step_cost = 100 + 10 * (size_t)zones;

    bool added = instance_add_energy_columns(instance, true, (Unit){"J", 1}, error);
    for (size_t i = 0; added && i < COUNT(watches); i++) {
        Column column = {
            .name = watches[i].name, .role = COLUMN_WATCH, .unit = {watches[i].unit, 1}};
        added = instance_add_column(instance, column, error);
    }
    return added;
}

static void destroy(void *data)
{
    Solid *solid = data;
    if (!solid)
        return;
    body_destroy(&solid->body);
    free(solid->sampled);
    free(solid);
}

/* The uniform strain that `strain` and the grips give it. */
static double imposed_strain(const Instance *instance)
{
    double squeeze = named(instance, "grip") == GRIP_BOTH ? named(instance, "squeeze") : 0;
    return named(instance, "strain") - squeeze / named(instance, "length");
}

/* Rounds down to three digits, so that the step which a message names can be typed back. */
static double round_down(double number)
{
    double unit = pow(10, floor(log10(number)) - 2);
    return floor(number / unit) * unit;
}

static bool choose_step(Instance *instance, Error *error)
{
    Solid *solid = instance->data;
    double elastic = body_elastic_step(&solid->body, imposed_strain(instance));
    double viscous = body_viscous_step(&solid->body), stable = fmin(elastic, viscous);
    if (!(elastic >= LEAST_STEP && elastic < INFINITY))
        return error_set(error,
                         "no time step suits this mesh and material: it would have to be under "
                         "%g s; check young, density, poisson, length and radius",
                         LEAST_STEP);
    if (!(viscous >= LEAST_STEP))
        return error_set(error, "viscosity = %g needs a time step under %g s",
                         named(instance, "viscosity"), LEAST_STEP);
    if (instance->stepping.dt > stable)
        return error_set(error,
                         "--dt %g would be unstable for this mesh and material: "
                         "the largest stable step is %.3g s",
                         instance->stepping.dt, round_down(stable));
    solid->dt = instance->stepping.dt > 0 ? instance->stepping.dt
                                          : fmin(ELASTIC_SHARE * elastic, VISCOUS_SHARE * viscous);
    return true;
}

/* Roughly the strain that this experiment will see, so that steel shows its colours as rubber does.
 * A blow at a speed v strains a rod by v / c. */
static double expected_strain(const Instance *instance)
{
    const double most = 0.08;
    double length = named(instance, "length"), speed = named(instance, "speed");
    double slowness = named(instance, "density") / named(instance, "young"); /* 1 / c^2 */
    double fall = 2 * fabs(named(instance, "g")) * (named(instance, "height") + length / 2);
    double tip_speed = named(instance, "spin") * length / 2;
    double strain = fabs(named(instance, "strain")) + sqrt((speed * speed + fall / 4) * slowness) +
                    tip_speed * tip_speed * slowness / 2;
    return strain > 0 && strain < most && named(instance, "grip") != GRIP_BOTH ? strain : most;
}

static size_t useful_threads(const Rod *rod, size_t allowed)
{
    size_t threads = rod->zone_count * rod->slices / ZONES_TO_A_THREAD;
    return threads < allowed ? threads : allowed;
}

static bool load_parameters(Instance *instance, Error *error)
{
    Solid *solid = instance->data;
    ElasticBody *body = &solid->body;
    body_choose_isa(body, instance->stepping.isa);
    if (!body_use_threads(body, useful_threads(&body->rod, instance->stepping.threads)))
        return error_no_memory(error);
    rod_resize(&body->rod, named(instance, "length"), named(instance, "radius"));
    body_make(body, (MaterialLayout){
                        .materials = {{named(instance, "young"), named(instance, "density")},
                                      {named(instance, "young2"), named(instance, "density2")}},
                        .joint = (size_t)round(named(instance, "joint") * (double)body->rod.slices),
                        .poisson = named(instance, "poisson"),
                        .viscosity = named(instance, "viscosity"),
                        .gravity = named(instance, "g"),
                        .grip = (Grip)named(instance, "grip")});
    solid->full_strain = expected_strain(instance);
    return choose_step(instance, error);
}

static bool check_zones(const Instance *instance, Error *error)
{
    const ElasticBody *body = body_of(instance);
    size_t slice = body_inverted_slice(body);
    if (slice == NOT_FOUND)
        return true;
    error_set(error,
              "a zone in slice %zu of %zu has turned inside out: the material gives way when it "
              "is crushed; try a larger young or a gentler blow",
              slice + 1, body->rod.slices);
    return instance->stepping.dt > 0 && error_append(error, ", or a smaller --dt");
}

static bool resume(Instance *instance, Error *error)
{
    ElasticBody *body = body_of(instance);
    Kinematics kinematics = kinematics_of(instance);
    double closing = named(instance, "squeeze") - instance->state[STATE_SQUEEZE];
    if (body->layout.grip == GRIP_BOTH && closing != 0)
        body_squeeze(body, kinematics, closing);
    instance->state[STATE_SQUEEZE] = named(instance, "squeeze");
    body_hold(body, kinematics);
    body_accelerate(body, kinematics);
    return check_zones(instance, error);
}

static bool start(Instance *instance, Error *error)
{
    body_pose(body_of(instance), kinematics_of(instance),
              (Pose){.stretch = 1 + imposed_strain(instance),
                     .tilt = named(instance, "tilt"),
                     .height = named(instance, "height"),
                     .speed = named(instance, "speed"),
                     .spin = named(instance, "spin")});
    instance->state[STATE_SQUEEZE] = named(instance, "squeeze");
    return resume(instance, error);
}

static void leap(Instance *instance, double dt)
{
    Kinematics kinematics = kinematics_of(instance);
    instance->state[STATE_WORK] += body_leap(body_of(instance), kinematics, kinematics, dt);
    instance->state[STATE_TIME] += dt;
    instance->state[STATE_STEP] = 0;
}

static bool step(Instance *instance, double *end, Error *error)
{
    const Solid *solid = instance->data;
    if (instance->state[STATE_STEP] > 0) {
        leap(instance, instance->state[STATE_STEP]);
        if (!check_zones(instance, error))
            return false;
    }
    instance->state[STATE_STEP] = solid->dt;
    *end = instance->state[STATE_TIME] + solid->dt;
    return true;
}

static void truncate_step(Instance *instance, double t)
{
    leap(instance, t - instance->state[STATE_TIME]);
    instance->state[STATE_TIME] = t;
}

static void sample(Instance *instance, double t)
{
    Solid *solid = instance->data;
    Kinematics kinematics = body_kinematics(&solid->body, solid->sampled);
    double work = body_leap(&solid->body, kinematics_of(instance), kinematics,
                            t - instance->state[STATE_TIME]);
    Totals totals = body_totals(&solid->body, kinematics);

    double *values = instance->values;
    values[0] = t;
    values[instance->places.kinetic] = totals.kinetic;
    values[instance->places.potential] = totals.potential;
    values[instance->places.energy] = totals.kinetic + totals.potential;
    values[instance->places.work] = instance->state[STATE_WORK] + work;
    for (size_t i = 0; i < COUNT(watches); i++)
        memcpy(&values[instance->places.watches.first + i],
               (const char *)&totals + watches[i].offset, sizeof *values);
}

static void draw(Instance *instance, Scene *scene)
{
    const Solid *solid = instance->data;
    skin_draw(&solid->body, body_kinematics(&solid->body, solid->sampled).position,
              solid->full_strain, scene);
}

static const Scheme leapfrog = {
    .name = "leapfrog",
    .accuracy = 1e-2,
    .start = start,
    .step = step,
    .sample = sample,
    .truncate_step = truncate_step,
    .resume = resume,
};

const Engine solid_engine = {
    .name = "solid",
    .traits = traits,
    .trait_count = COUNT(traits),
    .shortcuts = shortcuts,
    .shortcut_count = COUNT(shortcuts),
    .scheme = &leapfrog,
    .memory = memory,
    .create = create,
    .destroy = destroy,
    .load_parameters = load_parameters,
    .draw = draw,
};
