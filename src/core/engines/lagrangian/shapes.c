/* From a model's `draw` statements to the shapes of a scene. */
#include "core/engines/lagrangian/program.h"

enum { CURVE_POINTS = 161 };

static Point point_at(const double *numbers)
{
    return (Point){numbers[0], numbers[1], numbers[2]};
}

static void add_drawing(Scene *scene, const Drawing *drawing, const double *values)
{
    for (size_t i = 0; i < drawing->point_count; i++) {
        Point point = point_at(values + 3 * i);
        if (drawing->kind == SHAPE_ARROW && i == 1)
            point = (Point){values[0] + point.x, values[1] + point.y, values[2] + point.z};
        scene_add_point(scene, point);
    }
    const double *numbers = values + 3 * drawing->point_count;
    size_t count = drawing->number_count;
    scene_add_shape(scene, (Shape){.kind = drawing->kind,
                                   .count = drawing->point_count,
                                   .size = count > 0 ? numbers[0] : 0,
                                   .has_turn = count == 2,
                                   .turn = count > 1 ? numbers[1] : 0,
                                   .end = count > 2 ? numbers[2] : 0,
                                   .text = drawing->text});
}

static void trace_curves(Instance *instance, Scene *scene)
{
    Workspace *work = instance->data;
    size_t along = state_inputs(&work->program->state).first[VARIABLE_COLUMN];
    for (size_t step = 0; step < CURVE_POINTS; step++) {
        work->slots[TAPE_CURVES][along] = (double)step / (CURVE_POINTS - 1);
        const double *values = workspace_run(work, TAPE_CURVES, instance->values[0],
                                             instance->values + instance->places.q.first);
        for (size_t i = 0; i < scene->shapes.count; i++)
            if (scene->shapes.items[i].kind == SHAPE_CURVE) {
                scene->points.items[scene->shapes.items[i].first + step] = point_at(values);
                values += 3;
            }
    }
}

void shapes_draw(Instance *instance, Scene *scene)
{
    Workspace *work = instance->data;
    const Model *model = instance->system->model;
    for (size_t k = 0; k < work->m; k++)
        work->multipliers[k] = instance->values[instance->places.multipliers.first + k];
    const double *values = workspace_run(work, TAPE_PICTURE, instance->values[0],
                                         instance->values + instance->places.q.first);
    scene->three_dimensional = model->three_dimensional;
    for (size_t i = 0; i < model->drawings.count; i++) {
        const Drawing *drawing = &model->drawings.items[i];
        if (drawing->kind != SHAPE_CURVE) {
            add_drawing(scene, drawing, values);
            values += 3 * drawing->point_count + drawing->number_count;
            continue;
        }
        for (size_t step = 0; step < CURVE_POINTS; step++)
            scene_add_point(scene, (Point){0});
        scene_add_shape(scene, (Shape){.kind = SHAPE_CURVE, .count = CURVE_POINTS, .text = ""});
    }
    if (!scene->failed && work->program->tapes[TAPE_CURVES].output_count > 0)
        trace_curves(instance, scene);
}
