#include "lab/stage.h"

#include <math.h>

#include "lab/key_budget.h"

enum { LEAST_ZOOM = -6, MOST_ZOOM = 16 };

static const double usual_yaw = 0.5, usual_pitch = 0.3;

/* The motion may stray by this share of its size; the margin covers that. */
static const double slack = 0.02;

/* A frame stays while the motion fills this much of it, so that a shorter rod looks shorter. */
static const double least_fill = 0.6;

static const double glide_seconds = 0.25;

void stage_destroy(Stage *stage)
{
    scene_destroy(&stage->scene);
    trails_destroy(&stage->trails);
    lookahead_destroy(&stage->lookahead);
}

bool stage_is_empty(const Stage *stage)
{
    return stage->scene.points.count == 0;
}

static Camera turned_camera(const Stage *stage)
{
    Camera camera = {0};
    if (stage->scene.three_dimensional)
        camera_turn(&camera, usual_yaw + stage->yaw, usual_pitch + stage->pitch);
    else
        camera_turn(&camera, 0, 0);
    return camera;
}

void stage_settle(Stage *stage)
{
    stage->window = hull_window(&stage->reach.hull, turned_camera(stage));
}

static void take_lookahead(Stage *stage, size_t budget)
{
    if (!stage->lookahead.sim)
        return;
    bool arrived = lookahead_advance(&stage->lookahead, &budget);
    const MotionBounds *report = lookahead_bounds(&stage->lookahead);
    Hull kept = stage->reach.hull;
    bool fits = hull_holds(&kept, &report->hull, slack);
    if (arrived && (stage->may_close || stage->lookahead.drifts)) {
        stage->reach = *report;
        fits = fits && hull_size(&report->hull) > least_fill * hull_size(&kept);
    } else {
        bounds_merge(&stage->reach, report);
    }
    if (fits)
        stage->reach.hull = kept;
    stage->may_close &= !arrived;
}

void stage_reconsider(Stage *stage, Sim *sim)
{
    sim_draw(sim, &stage->scene);
    stage->trails.broken = stage->trails.past.count > 0;
    lookahead_start(&stage->lookahead, sim, &stage->scene, stage->time_scale);
    Hull kept = stage->reach.hull;
    stage->reach = stage->lookahead.all;
    stage->reach.hull = kept;
    stage->may_close = true;
    take_lookahead(stage, KEY_BUDGET);
}

void stage_start(Stage *stage, Sim *sim, double time_scale, double interval)
{
    bool first = stage->time_scale == 0;
    Hull before = stage->reach.hull;
    stage->time_scale = time_scale;
    sim_draw(sim, &stage->scene);
    trails_destroy(&stage->trails);
    trails_init(&stage->trails, &stage->scene, interval);

    /* Keeping the old measure lets a heavier bob look bigger. */
    double mass = stage->typical.mass;
    stage->typical = picture_typical(&stage->scene);
    if (!first && fabs(log(mass / stage->typical.mass)) < log(4))
        stage->typical.mass = mass;

    stage_reconsider(stage, sim);
    if (first || fabs(log(hull_size(&stage->reach.hull) / hull_size(&before))) > log(4))
        stage_settle(stage);
}

size_t stage_sample(Stage *stage, Sim *sim)
{
    if (stage->trails.count == 0)
        return 0;
    sim_draw(sim, &stage->scene);
    trails_add(&stage->trails, &stage->scene, sim_time(sim));
    return 20 * stage->scene.points.count;
}

void stage_follow(Stage *stage, Sim *sim, double seconds, size_t budget)
{
    sim_draw(sim, &stage->scene);
    MotionBounds now = bounds_of(sim, &stage->scene);
    Hull kept = stage->reach.hull;
    bool fits = hull_holds(&kept, &now.hull, slack);
    bounds_merge(&stage->reach, &now);
    if (fits)
        stage->reach.hull = kept;

    BoundsLookahead *lookahead = &stage->lookahead;
    bool running_out =
        lookahead->drifts && sim_time(sim) > lookahead_soon_until(lookahead) - stage->time_scale;
    if (!lookahead->sim && (!fits || running_out))
        lookahead_start(lookahead, sim, &stage->scene, stage->time_scale);
    take_lookahead(stage, budget);

    Window goal = hull_window(&stage->reach.hull, turned_camera(stage));
    stage->window = window_between(stage->window, goal, -expm1(-seconds / glide_seconds));
}

void stage_turn(Stage *stage, double yaw, double pitch)
{
    stage->yaw = remainder(stage->yaw + yaw, 2 * M_PI);
    double lowest = stage->scene.has_floor ? 0 : -M_PI / 2;
    stage->pitch = fmin(fmax(usual_pitch + stage->pitch + pitch, lowest), M_PI / 2) - usual_pitch;
    stage_settle(stage);
}

void stage_copy_outlook(Stage *stage, const Stage *from)
{
    stage->trail_length = from->trail_length;
    stage_turn(stage, from->yaw, from->pitch);
}

double stage_magnification(const Stage *stage)
{
    return exp2(stage->zoom / 3.0);
}

static Spot last_body(const Stage *stage)
{
    const Scene *scene = &stage->scene;
    for (size_t i = scene->shapes.count; i-- > 0;)
        if (shape_is_body(&scene->shapes.items[i]))
            return camera_project(&stage->camera,
                                  scene->points.items[scene->shapes.items[i].first]);
    Hull hull = hull_of(scene);
    return camera_project(&stage->camera, hull_window(&hull, stage->camera).target);
}

void stage_zoom(Stage *stage, int steps, const Spot *towards)
{
    if (stage->zoom <= 0 && stage->camera.scale > 0) {
        Spot spot = towards ? *towards : last_body(stage);
        const Window *window = &stage->window;
        double x = (spot.x - stage->camera.centre.x) / stage->camera.scale - window->middle_x;
        double y = (spot.y - stage->camera.centre.y) / stage->camera.scale - window->middle_y;
        stage->focus = (Spot){fmin(fmax(x / window->half_width, -1), 1),
                              fmin(fmax(y / window->half_height, -1), 1)};
    }
    stage->zoom = (int)fmin(fmax(stage->zoom + steps, LEAST_ZOOM), MOST_ZOOM);
}

static Camera fitted_camera(const Stage *stage, Spot extent, double margin)
{
    const Window *window = &stage->window;
    double zoom = stage_magnification(stage), closeness = fmax(1 - 1 / (zoom * zoom), 0);
    Camera camera = turned_camera(stage);
    camera.target = window->target;
    camera.distance = window->distance;
    camera.scale = zoom / (1 + 2 * slack) *
                   fmin(fmax(extent.x / 2 - margin, 1) / window->half_width,
                        fmax(extent.y / 2 - margin, 1) / window->half_height);
    double x = window->middle_x + closeness * stage->focus.x * window->half_width;
    double y = window->middle_y + closeness * stage->focus.y * window->half_height;
    camera.centre = (Spot){extent.x / 2 - x * camera.scale, extent.y / 2 - y * camera.scale};

    /* With the origin in the middle of a dot, what hangs from it is symmetric and does not flicker.
     */
    Spot origin = camera_project(&camera, (Point){0, 0, 0});
    if (camera.distance == 0 && fabs(origin.x) + fabs(origin.y) < 1e6) {
        camera.centre.x += floor(origin.x) + 0.5 - origin.x;
        camera.centre.y += floor(origin.y) + 0.5 - origin.y;
    }
    return camera;
}

/* Shows which way the camera is turned. */
static void draw_compass(const Canvas *canvas, const Camera *camera)
{
    enum { ARM = 7 };
    if (canvas->area.width < 30 || canvas->area.height < 12)
        return;
    const double across[] = {camera->right.x, camera->right.y, camera->right.z};
    const double up[] = {camera->up.x, camera->up.y, camera->up.z};
    Spot hub = {ARM + 4.5, canvas_extent(canvas).y - ARM - 2.5};
    for (int i = 0; i < 3; i++)
        canvas_line(canvas, hub, (Spot){hub.x + ARM * across[i], hub.y - ARM * up[i]}, INK_FAINT);
    for (int i = 0; i < 3; i++) {
        Spot tip = {hub.x + (ARM + 2) * across[i], hub.y - (ARM + 2) * up[i]};
        canvas_mark(canvas, tip, (uint32_t) "xyz"[i], INK_MUTED);
    }
}

void stage_render(Stage *stage, const Canvas *canvas, const Scene *companions,
                  size_t companion_count)
{
    Spot extent = canvas_extent(canvas);
    double radius = fmin(fmax(0.8 + fmin(extent.x, extent.y) / 42, 1.5), 5.5);
    stage->camera = fitted_camera(stage, extent, 1.4 * radius);
    Picture picture = {.canvas = canvas,
                       .camera = &stage->camera,
                       .bob_radius = companion_count > 2 ? fmax(0.6 * radius, 1.5) : radius,
                       .typical = stage->typical,
                       .one_hue = companion_count > 0};

    picture_draw_scenery(&picture, &stage->scene);
    if (companion_count == 0)
        trails_draw(&stage->trails, &stage->scene, &picture, stage->trail_length);
    if (stage->scene.three_dimensional && !stage->scene.has_floor)
        draw_compass(canvas, &stage->camera);
    for (picture.hue = companion_count; picture.hue > 0; picture.hue--)
        picture_draw_mechanism(&picture, &companions[picture.hue - 1]);
    picture_draw_mechanism(&picture, &stage->scene);
}
