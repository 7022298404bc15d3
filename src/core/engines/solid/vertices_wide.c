#include "core/engines/solid/kernels.h"

#include "core/base/wide.h"

enum { AXIS_Y = 1 };

void WIDE_NAME(vertices_drift)(const Pass *pass)
{
    const Pass p = *pass;
    size_t stride = p.body->stride, rows = 3 * p.body->rod.point_count;
    for (size_t row = 0; row < rows; row++)
        for (size_t i = row * stride + p.first; i < row * stride + p.end; i += WIDE_COUNT) {
            Wide velocity =
                wide_load(p.from.velocity + i) + p.dt / 2 * wide_load(p.from.acceleration + i);
            wide_store(p.to.velocity + i, velocity);
            wide_store(p.to.position + i, wide_load(p.from.position + i) + p.dt * velocity);
        }
}

static inline Wide push_at(const ElasticBody *body, size_t i)
{
    return wide_load(body->pushes[0] + i) + wide_load(body->pushes[1] + i - 1);
}

static inline Wide weight_and_floor(const ElasticBody *body, size_t vertex, Wide height)
{
    Wide depth = wide_select(height < 0, -height, wide_all(0));
    return wide_load(body->floor_stiffness + vertex) * depth -
           wide_load(body->mass + vertex) * body->layout.gravity;
}

void WIDE_NAME(vertices_kick)(const Pass *pass)
{
    const Pass p = *pass;
    const ElasticBody body = *p.body;
    for (size_t row = 0; row < 3 * body.rod.point_count; row++) {
        size_t vertices = row / 3 * body.stride;
        bool vertical = row % 3 == AXIS_Y;
        for (size_t station = p.first; station < p.end; station += WIDE_COUNT) {
            size_t i = row * body.stride + station;
            Wide force = push_at(&body, i);
            if (vertical)
                force += weight_and_floor(&body, vertices + station, wide_load(p.to.position + i));
            Wide acceleration = force * wide_load(body.mobility + vertices + station);
            wide_store(p.to.acceleration + i, acceleration);
            wide_store(p.to.velocity + i, wide_load(p.to.velocity + i) + p.dt / 2 * acceleration);
        }
    }
}

void WIDE_NAME(vertices_damp)(const Pass *pass)
{
    const Pass p = *pass;
    const ElasticBody body = *p.body;
    memset(body.tally + p.first, 0, (p.end - p.first) * sizeof *body.tally);
    for (size_t row = 0; row < 3 * body.rod.point_count; row++)
        for (size_t station = p.first; station < p.end; station += WIDE_COUNT) {
            size_t i = row * body.stride + station;
            Wide impulse = p.dt * push_at(&body, i), before = wide_load(p.to.velocity + i);
            Wide change = impulse * wide_load(body.mobility + row / 3 * body.stride + station);
            wide_store(p.to.velocity + i, before + change);
            wide_store(body.tally + station,
                       wide_load(body.tally + station) + impulse * (before + change / 2));
        }
}
