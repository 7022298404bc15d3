/* Damped Gauss-Newton on the coordinates. With J the body's motion on the screen for each of them
 * and r what is left to go, the least change that closes the gap is J^T (J J^T + damping)^-1 r. */
#include "lab/drag.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "draw/must.h"

/* The coordinates of a long chain move in groups, so that the work stays bounded. */
enum { MOST_GROUPS = 32, MOST_ROUNDS = 40, MOST_WORK = 400000, GRAB_DOTS = 9, SPAN_DOTS = 40 };

/* In radians, or in SPAN_DOTS for a length. */
static const double probe = 1e-5, longest_stride = 0.4;

/* In dots: a miss that cannot be seen, and the least gain that is not rounding. */
static const double near_enough = 0.05, least_gain = 1e-4;

/* Keep the step finite where the body can move along one line only, or not at all. */
static const double damping_share = 1e-3, least_damping = 1e-9;

typedef struct {
    Sim *sim; /* a copy to try things on */
    Scene scene;
    size_t shape, n, groups;
    const Camera *camera;
    double *best, *trial; /* the coordinates, then rates of 0 */
} Search;

static double gap(Spot a, Spot b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

size_t drag_pick(const Scene *scene, const Camera *camera, Spot spot)
{
    size_t nearest = NOT_FOUND;
    double least = INFINITY;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        if (!shape_is_body(shape))
            continue;
        bool wheel = shape->kind == SHAPE_DISK || shape->kind == SHAPE_RING ||
                     shape->kind == SHAPE_BALL || shape->kind == SHAPE_ARC;
        double away = gap(spot, camera_project(camera, shape_centre(scene, shape)));
        if (away < least && away < GRAB_DOTS + (wheel ? shape->size * camera->scale : 0)) {
            least = away;
            nearest = i;
        }
    }
    return nearest;
}

static double stride_of(const Search *search, size_t coordinate)
{
    const Column *column = &sim_columns(search->sim)[coordinate + 1];
    bool angle = column->wraps || strcmp(column->unit.name, "deg") == 0;
    return angle ? 1 : SPAN_DOTS / search->camera->scale;
}

/* Where the body is after a change, by group, from the best so far; nan if that is not allowed. */
static Spot try_change(Search *search, const double *change)
{
    for (size_t i = 0; i < search->n; i++)
        search->trial[i] =
            search->best[i] + change[i * search->groups / search->n] * stride_of(search, i);
    Error ignored;
    if (!sim_place(search->sim, search->trial, &ignored) ||
        sim_advance(search->sim, sim_time(search->sim), NULL, NULL) != SIM_REACHED)
        return (Spot){NAN, NAN};
    sim_draw(search->sim, &search->scene);
    must_succeed(!search->scene.failed);
    const Shape *body = &search->scene.shapes.items[search->shape];
    return camera_project(search->camera, shape_centre(&search->scene, body));
}

static void find_change(Search *search, Spot now, Spot goal, double *change)
{
    Spot slopes[MOST_GROUPS];
    double xx = 0, xy = 0, yy = 0;
    for (size_t k = 0; k < search->groups; k++) {
        double nudge[MOST_GROUPS] = {0};
        nudge[k] = probe;
        Spot moved = try_change(search, nudge);
        slopes[k] = isfinite(moved.x + moved.y)
                        ? (Spot){(moved.x - now.x) / probe, (moved.y - now.y) / probe}
                        : (Spot){0, 0};
        xx += slopes[k].x * slopes[k].x;
        xy += slopes[k].x * slopes[k].y;
        yy += slopes[k].y * slopes[k].y;
    }
    double damping = damping_share * (xx + yy) + least_damping, largest = 0;
    xx += damping;
    yy += damping;
    Spot left = {goal.x - now.x, goal.y - now.y};
    Spot pull = {(yy * left.x - xy * left.y) / (xx * yy - xy * xy),
                 (xx * left.y - xy * left.x) / (xx * yy - xy * xy)};
    for (size_t k = 0; k < search->groups; k++) {
        change[k] = slopes[k].x * pull.x + slopes[k].y * pull.y;
        largest = fmax(largest, fabs(change[k]));
    }
    for (size_t k = 0; k < search->groups && largest > longest_stride; k++)
        change[k] *= longest_stride / largest;
}

/* Takes as much of the change as brings the body nearer. False if none does. */
static bool improve(Search *search, Spot *now, Spot goal, double *change)
{
    for (int halvings = 0; halvings < 8; halvings++) {
        Spot moved = try_change(search, change);
        if (gap(moved, goal) < gap(*now, goal) - least_gain) {
            memcpy(search->best, sim_phase(search->sim), search->n * sizeof(double));
            *now = moved;
            return true;
        }
        for (size_t k = 0; k < search->groups; k++)
            change[k] /= 2;
    }
    return false;
}

/* A straight chain can shorten only by buckling, which no slope shows. */
static bool buckle(Search *search, Spot *now, Spot goal, double *change)
{
    for (size_t k = 0; k < search->groups; k++)
        change[k] = 2 * k < search->groups ? longest_stride : -longest_stride;
    return improve(search, now, goal, change);
}

bool drag_to(Sim *sim, size_t shape, const Camera *camera, Spot spot, Error *error)
{
    size_t n = sim_degrees(sim);
    if (n == 0)
        return error_set(error, "this system has no coordinates to drag it by");
    size_t trials = MOST_WORK / n + 1,
           groups = (size_t)fmin(fmin((double)n, MOST_GROUPS), sqrt((double)trials));
    Search search = {.sim = must(sim_clone(sim)),
                     .shape = shape,
                     .n = n,
                     .groups = groups,
                     .camera = camera,
                     .best = must(array_new(2 * n, sizeof(double))),
                     .trial = must(array_new(2 * n, sizeof(double)))};
    memcpy(search.best, sim_phase(sim), n * sizeof(double));

    double change[MOST_GROUPS] = {0};
    Spot now = try_change(&search, change);
    for (size_t round = 0;
         round < MOST_ROUNDS && round * groups < trials && gap(now, spot) > near_enough; round++) {
        find_change(&search, now, spot, change);
        if (!improve(&search, &now, spot, change) && !buckle(&search, &now, spot, change))
            break;
    }
    bool placed = sim_place(sim, search.best, error);
    sim_free(search.sim);
    scene_destroy(&search.scene);
    free(search.best);
    free(search.trial);
    return placed;
}
