/* From a model's `draw` statements to the shapes of a scene. */
#include "core/engines/lagrangian/program.h"
#include "core/system/point.h"

enum { CURVE_POINTS = 161 };

static Point point_at(const double *numbers)
{
    return (Point){numbers[0], numbers[1], numbers[2]};
}

static bool is_moving(const Model *model, const Drawing *drawing)
{
    unsigned uses = 0;
    for (size_t i = 0; i < 3 * drawing->point_count + drawing->number_count; i++)
        uses |= model->graph.nodes[drawing->exprs[i]].uses;
    return uses & USES_MOTION & ~(unsigned)USES_COLUMN;
}

static void add_drawing(Scene *scene, const Drawing *drawing, bool moves, const double *values)
{
    bool has_vectors = drawing->kind == SHAPE_ARROW || drawing->kind == SHAPE_WHEEL;
    for (size_t i = 0; i < drawing->point_count; i++) {
        Point point = point_at(values + 3 * i);
        if (i == 0 || drawing->kind != SHAPE_FORCE)
            scene_add_point(scene,
                            has_vectors && i > 0 ? point_add(point_at(values), point) : point);
    }
    const double *numbers = values + 3 * drawing->point_count;
    size_t count = drawing->number_count;
    Shape shape = {.kind = drawing->kind,
                   .count = drawing->point_count,
                   .moves = moves,
                   .size = count > 0 ? numbers[0] : 0,
                   .has_turn = count == 2,
                   .turn = count > 1 ? numbers[1] : 0,
                   .end = count > 2 ? numbers[2] : 0,
                   .width = count > 3 ? numbers[3] : 0,
                   .text = drawing->text};
    if (drawing->kind == SHAPE_FORCE) {
        shape.count = 1;
        shape.force = point_at(values + 3);
    }
    scene_add_shape(scene, shape);
}

static void trace_curves(Instance *instance, Scene *scene)
{
    Workspace *work = instance->data;
    size_t along = state_inputs(&work->program->state).first[VARIABLE_COLUMN];
    for (size_t step = 0; step < CURVE_POINTS; step++) {
        work->slots[TAPE_CURVES][along] = (double)step / (CURVE_POINTS - 1);
        const double *values =
            workspace_run(work, TAPE_CURVES, instance->values[0], workspace_sampled_state(work));
        for (size_t i = 0; i < scene->shapes.count; i++)
            if (shape_is_traced(scene->shapes.items[i].kind)) {
                scene->points.items[scene->shapes.items[i].first + step] = point_at(values);
                values += 3;
            }
    }
}

void shapes_draw(Instance *instance, Scene *scene)
{
    Workspace *work = instance->data;
    const Model *model = instance->system->model;
    for (size_t k = 0; k < instance->places.multipliers.count; k++)
        work->multipliers[k] = instance->values[instance->places.multipliers.first + k];
    const double *values =
        workspace_run(work, TAPE_PICTURE, instance->values[0], workspace_sampled_state(work));
    scene->three_dimensional = model->three_dimensional;
    scene->in_metres = model->drawn_in_metres;
    for (size_t i = 0; i < model->drawings.count; i++) {
        const Drawing *drawing = &model->drawings.items[i];
        bool moves = is_moving(model, drawing);
        if (!shape_is_traced(drawing->kind)) {
            add_drawing(scene, drawing, moves, values);
            values += 3 * drawing->point_count + drawing->number_count;
            continue;
        }
        for (size_t step = 0; step < CURVE_POINTS; step++)
            scene_add_point(scene, (Point){0});
        scene_add_shape(
            scene,
            (Shape){.kind = drawing->kind, .count = CURVE_POINTS, .moves = moves, .text = ""});
    }
    if (!scene->failed && work->program->tapes[TAPE_CURVES].output_count > 0)
        trace_curves(instance, scene);
}
