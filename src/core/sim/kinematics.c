/* The velocities and accelerations of a scene's shapes, by central differences over a short step of
 * the midpoint rule each way. So they come from the equations, whatever the run's own method. */
#include <math.h>
#include <stdlib.h>

#include "core/sim/running.h"
#include "core/system/point.h"

/* Of the motion's time scale. Near the fourth root of the machine's epsilon, truncation and
 * rounding do equal harm to a second difference. */
static const double relative_step = 1e-4;

/* to = the present state + h times the slope at (t, at). `derivative` is scratch. */
static void step_by_slope(const Sim *sim, double t, const double *at, double h, double *derivative,
                          double *to)
{
    const Dynamics *dynamics = &sim->instance.dynamics;
    const Layout *layout = &dynamics->layout;
    dynamics->derivative(dynamics->context, t, at, derivative);
    for (size_t i = 0; i < layout->size; i++)
        to[i] = sim->y[i] + h * (i < layout->v.first ? at[layout->v.first + i]
                                                     : derivative[layout_row(layout, i)]);
}

/* Draws the state that comes h later, and leaves it in the instance's values. `scratch` has room
 * for three states. */
static void draw_shifted(Sim *sim, double h, double *scratch, Scene *scene)
{
    Instance *instance = &sim->instance;
    const Layout *layout = &instance->dynamics.layout;
    double now = sim->status.now, *middle = scratch + layout->size, *end = middle + layout->size;
    step_by_slope(sim, now, sim->y, h / 2, scratch, middle);
    step_by_slope(sim, now + h / 2, middle, h, scratch, end);
    for (size_t i = 0; i < layout->ledger.first; i++)
        instance->values[column_of_state(&instance->places, i)] = end[i];
    instance->values[0] = now + h;
    sim_engine(sim)->draw(instance, scene);
}

void sim_draw_rates(Sim *sim, double time_scale, Scene *scene)
{
    sim_draw(sim, scene);
    if (!sim->integrator)
        return;
    double *scratch = array_new(3 * sim->instance.dynamics.layout.size, sizeof(double));
    double h = relative_step * time_scale;
    Scene before = {0}, after = {0};
    if (scratch) {
        draw_shifted(sim, -h, scratch, &before);
        draw_shifted(sim, h, scratch, &after);
        sim_forget_samples(sim);
        sim_sample(sim, sim->status.now);
    }
    scene->failed |= !scratch || before.failed || after.failed;
    for (size_t i = 0; i < scene->shapes.count && !scene->failed; i++) {
        Shape *shape = &scene->shapes.items[i];
        Point now = shape_centre(scene, shape);
        Point ahead = point_subtract(shape_centre(&after, shape), now);
        Point behind = point_subtract(shape_centre(&before, shape), now);
        shape->velocity = point_scale(point_subtract(ahead, behind), 1 / (2 * h));
        shape->acceleration = point_scale(point_add(ahead, behind), 1 / (h * h));
    }
    scene_destroy(&before);
    scene_destroy(&after);
    free(scratch);
}
