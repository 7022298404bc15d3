#include "lab/stage.h"

#include <math.h>

#include "draw/gauges.h"
#include "lab/key_budget.h"
#include "lab/secrecy.h"

enum { LEAST_ZOOM = -6, MOST_ZOOM = 16 };

static const double usual_yaw = 0.5, usual_pitch = 0.38;

/* A measure (of mass, of a vector, of the frame) that changes by less than this factor is kept, so
 * that the change can be seen. */
static const double tolerable_change = 4;

/* How long a hit shows, in the user's seconds: a few frames. */
static const double impact_seconds = 0.13;

void stage_destroy(Stage *stage)
{
    scene_destroy(&stage->scene);
    trails_destroy(&stage->trails);
    impacts_destroy(&stage->impacts);
    raster_destroy(&stage->raster);
    lookahead_destroy(&stage->lookahead);
}

static bool is_comparable(double before, double after)
{
    return before < tolerable_change * after && after < tolerable_change * before;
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
    framing_glide(&stage->framing, &stage->scene, turned_camera(stage), INFINITY);
}

static void draw_present(Stage *stage, Sim *sim)
{
    draw_for_vectors(sim, stage->vectors, stage->time_scale, &stage->scene);
    impacts_mark(&stage->impacts, sim_time(sim), impact_seconds * stage->time_scale, &stage->scene);
}

static void look_ahead(Stage *stage, Sim *sim)
{
    stage->lookahead.vectors = stage->vectors;
    lookahead_start(&stage->lookahead, sim, &stage->scene, stage->time_scale);
}

/* The scale of the vectors stays while it will do, so that a weaker force looks weaker. */
static void size_vectors(Stage *stage)
{
    static const double longest = 1.5; /* in usual lengths: more would leave the picture */
    double usual = lookahead_usual_vector(&stage->lookahead);
    bool will_do =
        is_comparable(stage->usual_vector, usual) && usual < longest * stage->usual_vector;
    if (stage->lookahead.vectors == stage->vectors && !will_do)
        stage->usual_vector = usual;
}

static void take_lookahead(Stage *stage, size_t budget)
{
    bool known = false;
    if (stage->lookahead.sim) {
        bool arrived = lookahead_advance(&stage->lookahead, &budget);
        known = arrived && (stage->may_close || stage->lookahead.drifts);
        if (known)
            stage->reach = *lookahead_bounds(&stage->lookahead);
        else
            bounds_merge(&stage->reach, lookahead_bounds(&stage->lookahead));
        stage->may_close &= !arrived;
        size_vectors(stage);
    }
    framing_hold(&stage->framing, &stage->scene, &stage->reach.hull, known);
}

void stage_prepare(Stage *stage, size_t budget)
{
    take_lookahead(stage, budget);
    stage_settle(stage);
}

void stage_reconsider(Stage *stage, Sim *sim)
{
    draw_present(stage, sim);
    stage->trails.broken = stage->trails.past.count > 0;
    look_ahead(stage, sim);
    stage->reach = stage->lookahead.all;
    stage->may_close = true;
    stage->framing.after_edit = stage->framing.hull.axes > 0;
    take_lookahead(stage, KEY_BUDGET);
}

void stage_show_vectors(Stage *stage, Sim *sim, Vectors vectors)
{
    stage->vectors = vectors;
    stage->usual_vector = 0;
    draw_present(stage, sim);
    look_ahead(stage, sim);
    take_lookahead(stage, KEY_BUDGET);
}

void stage_start(Stage *stage, Sim *sim, double time_scale, double interval)
{
    bool first = stage->time_scale == 0;
    Hull before = stage->framing.hull;
    stage->time_scale = time_scale;
    stage->hides_lengths = secrecy_hides_lengths(sim);
    stage->hides_vector_scale = secrecy_applies(sim);
    sim_draw(sim, &stage->scene);
    trails_destroy(&stage->trails);
    impacts_destroy(&stage->impacts);
    impacts_init(&stage->impacts, sim, &stage->scene);
    trails_init(&stage->trails, &stage->scene, interval);

    /* Keeping the old measure lets a heavier bob look bigger. */
    double mass = stage->typical.mass;
    stage->typical = census_typical(&stage->scene);
    if (!first && is_comparable(mass, stage->typical.mass))
        stage->typical.mass = mass;

    stage_reconsider(stage, sim);
    if (first || !is_comparable(hull_size(&before), hull_size(&stage->framing.hull)))
        stage_settle(stage);
}

size_t stage_sample(Stage *stage, Sim *sim)
{
    impacts_look(&stage->impacts, sim);
    if (stage->trails.count == 0)
        return 0;
    sim_draw(sim, &stage->scene);
    trails_add(&stage->trails, &stage->scene, sim_time(sim));
    return 20 * stage->scene.points.count;
}

void stage_follow(Stage *stage, Sim *sim, double seconds, size_t budget)
{
    draw_present(stage, sim);
    MotionBounds now = bounds_of(sim, &stage->scene);
    bool foreseen = hull_holds(&stage->reach.hull, &now.hull, framing_slack);
    Hull kept = stage->reach.hull;
    bounds_merge(&stage->reach, &now);
    if (foreseen)
        stage->reach.hull = kept;

    BoundsLookahead *lookahead = &stage->lookahead;
    bool running_out =
        lookahead->drifts && sim_time(sim) > lookahead_soon_until(lookahead) - stage->time_scale;
    /* Where it could not afford to look far, looking again would double the cost of the motion. */
    bool worth_a_look = !foreseen && lookahead->allowance > 0;
    if (!lookahead->sim && (worth_a_look || running_out || lookahead->vectors != stage->vectors))
        look_ahead(stage, sim);
    take_lookahead(stage, budget);
    framing_glide(&stage->framing, &stage->scene, turned_camera(stage), seconds);
}

void stage_turn(Stage *stage, double yaw, double pitch)
{
    stage->yaw = remainder(stage->yaw + yaw, 2 * M_PI);
    stage->pitch = fmin(fmax(usual_pitch + stage->pitch + pitch, 0), M_PI / 2) - usual_pitch;
    stage_settle(stage);
}

void stage_copy_outlook(Stage *stage, const Stage *from)
{
    stage->trail_length = from->trail_length;
    stage->vectors = from->vectors;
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
            return camera_project(&stage->camera, shape_centre(scene, &scene->shapes.items[i]));
    Hull hull = hull_of(scene);
    return camera_project(&stage->camera, hull_window(&hull, stage->camera).target);
}

void stage_zoom(Stage *stage, int steps, const Spot *towards)
{
    if (stage->zoom <= 0 && stage->camera.scale > 0) {
        Spot spot = towards ? *towards : last_body(stage);
        const Window *window = &stage->framing.shown;
        double x = (spot.x - stage->camera.centre.x) / stage->camera.scale - window->middle_x;
        double y = (spot.y - stage->camera.centre.y) / stage->camera.scale - window->middle_y;
        stage->focus = (Spot){fmin(fmax(x / window->half_width, -1), 1),
                              fmin(fmax(y / window->half_height, -1), 1)};
    }
    stage->zoom = (int)fmin(fmax(stage->zoom + steps, LEAST_ZOOM), MOST_ZOOM);
}

/* What ought to lie along the bottom of a row of cells: a level ground, or the beam over a pivot.
 * There no cell has to choose between the edge and a line that ends on it. Failing those, the floor
 * under a box at the origin. */
static Point point_to_align(const Scene *scene, double box_half, bool *is_pivot)
{
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        if (shape->moves || (shape->kind != SHAPE_PIVOT && shape->kind != SHAPE_GROUND))
            continue;
        *is_pivot = shape->kind == SHAPE_PIVOT;
        if (shape_centre(scene, shape).y == shape_tip(scene, shape).y)
            return shape_centre(scene, shape);
    }
    return (Point){0, -box_half, 0};
}

/* Moves a flat picture by less than a cell. With a pivot in the middle of a column, what hangs from
 * it is symmetric; and in ASCII, where it is a character, it is in the middle of its row too. */
static void align_with_cells(Stage *stage, Look look, double bob_radius)
{
    static const double hair = 1e-3, farthest = 1e6; /* in dots */
    Camera *camera = &stage->camera;
    bool is_pivot = false;
    Point point =
        stage->framing.travels
            ? stage->framing.anchor
            : point_to_align(&stage->scene, box_share * bob_radius / camera->scale, &is_pivot);
    Spot spot = camera_project(camera, point);
    if (camera->distance > 0 || !(fabs(spot.x) + fabs(spot.y) < farthest))
        return;
    double lift = is_pivot && look.glyphs == GLYPHS_ASCII ? DOTS_DOWN / 2.0 - hair : hair;
    camera->centre.x += DOTS_ACROSS * (floor(spot.x / DOTS_ACROSS) + 0.5) + hair - spot.x;
    camera->centre.y += DOTS_DOWN * round((spot.y + lift) / DOTS_DOWN) - lift - spot.y;
}

static Camera fitted_camera(const Stage *stage, Spot extent, double margin)
{
    const Window *window = &stage->framing.shown;
    double zoom = stage_magnification(stage), closeness = fmax(1 - 1 / (zoom * zoom), 0);
    Camera camera = turned_camera(stage);
    camera.target = window->target;
    camera.distance = window->distance;
    camera.scale = zoom / (1 + 2 * framing_slack) *
                   fmin(fmax(extent.x / 2 - margin, 1) / window->half_width,
                        fmax(extent.y / 2 - margin, 1) / window->half_height);
    double x = window->middle_x + closeness * stage->focus.x * window->half_width;
    double y = window->middle_y + closeness * stage->focus.y * window->half_height;
    camera.centre = (Spot){extent.x / 2 - x * camera.scale, extent.y / 2 - y * camera.scale};
    return camera;
}

/* What a shape takes beyond the motion's hull, in radii of a bob. */
static double margin_of(ShapeKind kind)
{
    switch (kind) {
    case SHAPE_WALL_SPRING: return 3.5;
    case SHAPE_HALF_PLANE: return 2.2;
    case SHAPE_BOB:
    case SHAPE_BOX: return 0.8;
    default: return 0.5;
    }
}

static double margin_for(const Stage *stage)
{
    static const double for_vectors = 1.7;
    double margin = stage->vectors != VECTORS_NONE ? for_vectors : margin_of(SHAPE_POLYGON);
    for (size_t i = 0; i < stage->scene.shapes.count; i++)
        margin = fmax(margin, margin_of(stage->scene.shapes.items[i].kind));
    return margin;
}

void stage_render(Stage *stage, const Canvas *canvas, const Scene *companions,
                  size_t companion_count)
{
    Spot extent = canvas_extent(canvas);
    /* A bob must be some cells across to look round; beyond that it need grow only slowly. */
    double side = fmin(extent.x, extent.y), radius = fmin(0.8 + 0.07 * side, 4 + 0.03 * side);
    framing_choose(&stage->framing, &stage->scene, &stage->reach.entourage, extent);
    /* The bottom row is left to the scale bar. */
    Spot room = {extent.x, extent.y - (gauges_have_room(canvas) ? DOTS_DOWN : 0)};
    stage->camera = fitted_camera(stage, room, margin_for(stage) * radius);
    align_with_cells(stage, canvas->look, radius);
    raster_begin(&stage->raster, canvas);
    Picture picture = {.raster = &stage->raster,
                       .camera = &stage->camera,
                       .bob_radius = companion_count > 2 ? 0.75 * radius : radius,
                       .typical = stage->typical,
                       .ceiling = stage->reach.hull.along[1].high,
                       .floor = stage->framing.floor,
                       .marks_ground = stage->framing.travels,
                       .hides_lengths = stage->hides_lengths,
                       .hides_vector_scale = stage->hides_vector_scale,
                       .hides_arrows = stage->vectors != VECTORS_NONE,
                       .only = companion_count > 0 ? material_series(0) : MATERIAL_NONE};

    picture_draw_scenery(&picture, &stage->scene);
    if (companion_count == 0)
        trails_draw(&stage->trails, &stage->scene, &picture, stage->trail_length);
    Picture other = picture;
    other.is_copy = true;
    other.only = MATERIAL_GHOST;
    if (stage->ghost)
        picture_draw_mechanism(&other, stage->ghost);
    for (size_t i = companion_count; i > 0; i--) {
        other.only = material_series(i);
        picture_draw_mechanism(&other, &companions[i - 1]);
    }
    picture_draw_mechanism(&picture, &stage->scene);
    vectors_draw(&picture, &stage->scene, stage->vectors, stage->usual_vector);
    raster_finish(&stage->raster);
}
