#include "core/engines/solid/pose.h"

#include "core/base/trig.h"
#include "core/system/point.h"

static Point posed(const Rod *rod, size_t point, size_t station, double stretch, SineCosine tilt)
{
    Point rest = rod_rest_position(rod, point, station);
    double along = stretch * (rest.y - rod->length / 2);
    return (Point){rest.x * tilt.cosine + along * tilt.sine,
                   along * tilt.cosine - rest.x * tilt.sine, rest.z};
}

void body_pose(ElasticBody *body, Kinematics kinematics, Pose pose)
{
    const Rod *rod = &body->rod;
    SineCosine tilt = trig_sincos(pose.tilt);
    double lowest = INFINITY;
    for (size_t point = 0; point < rod->point_count; point++)
        for (size_t end = 0; end <= rod->slices; end += rod->slices)
            lowest = fmin(lowest, posed(rod, point, end, pose.stretch, tilt).y);

    for (size_t point = 0; point < rod->point_count; point++)
        for (size_t station = 0; station <= rod->slices; station++) {
            Point position = posed(rod, point, station, pose.stretch, tilt);
            position.y = position.y - lowest + pose.height;
            body_set(body, kinematics.position, point, station, position);
        }

    Point centre = body_totals(body, kinematics).centre;
    for (size_t point = 0; point < rod->point_count; point++)
        for (size_t station = 0; station <= rod->slices; station++) {
            Point arm = point_subtract(body_get(body, kinematics.position, point, station), centre);
            body_set(body, kinematics.velocity, point, station,
                     (Point){-pose.spin * arm.y, pose.spin * arm.x - pose.speed, 0});
        }
}

void body_hold(const ElasticBody *body, Kinematics kinematics)
{
    const Rod *rod = &body->rod;
    for (size_t point = 0; point < rod->point_count; point++)
        for (size_t end = 0; end <= rod->slices; end += rod->slices)
            if (body->mobility[point * body->stride + end] == 0)
                body_set(body, kinematics.velocity, point, end, (Point){0});
}

void body_squeeze(const ElasticBody *body, Kinematics kinematics, double distance)
{
    const Rod *rod = &body->rod;
    Point axis = point_unit(point_subtract(body_get(body, kinematics.position, 0, rod->slices),
                                           body_get(body, kinematics.position, 0, 0)));
    for (size_t point = 0; point < rod->point_count; point++)
        for (size_t station = 0; station <= rod->slices; station++) {
            double shift = distance * (0.5 - (double)station / (double)rod->slices);
            Point position = body_get(body, kinematics.position, point, station);
            body_set(body, kinematics.position, point, station, point_step(position, shift, axis));
        }
}
