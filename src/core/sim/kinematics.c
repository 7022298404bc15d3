/* The velocities and accelerations of a scene's shapes, by central differences along the Taylor
 * series of the motion. The equations give that, so neither the method nor the step matters. */
#include <math.h>
#include <stdlib.h>

#include "core/sim/running.h"
#include "core/system/point.h"

/* Of the motion's time scale. Near the fourth root of the machine's epsilon, truncation and
 * rounding do equal harm to a second difference. */
static const double relative_step = 1e-4;

/* Draws the state that comes h later, and leaves it in the instance's values. */
static void draw_shifted(Sim *sim, const double *derivative, double h, Scene *scene)
{
    Instance *instance = &sim->instance;
    const Layout *layout = &instance->dynamics.layout;
    for (size_t i = 0; i < layout->ledger.first; i++) {
        double slope = derivative[layout_row(layout, i)];
        instance->values[column_of_state(&instance->places, i)] =
            sim->y[i] +
            h * (i < layout->v.first ? sim->y[layout->v.first + i] + h * slope / 2 : slope);
    }
    instance->values[0] = sim->status.now + h;
    sim_engine(sim)->draw(instance, scene);
}

void sim_draw_rates(Sim *sim, double time_scale, Scene *scene)
{
    sim_draw(sim, scene);
    if (!sim->integrator)
        return;
    const Dynamics *dynamics = &sim->instance.dynamics;
    double *derivative = array_new(dynamics->layout.derivative_size, sizeof(double));
    double h = relative_step * time_scale;
    Scene before = {0}, after = {0};
    if (derivative) {
        dynamics->derivative(dynamics->context, sim->status.now, sim->y, derivative);
        draw_shifted(sim, derivative, -h, &before);
        draw_shifted(sim, derivative, h, &after);
        sim->sampled = NAN;
        sim_sample(sim, sim->status.now);
    }
    scene->failed |= !derivative || before.failed || after.failed;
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
    free(derivative);
}
