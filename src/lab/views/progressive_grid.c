#include "lab/views/progressive_grid.h"

#include <math.h>
#include <stdlib.h>

#include "draw/must.h"

enum { POINTS = GRID_SIDE * GRID_SIDE, COORDINATES_IN_ALL = 500 };

typedef struct {
    int i, j, spacing;
    double answer;
} Visit;

struct ProgressiveGrid {
    GridRange ranges[2];
    Ensemble *ensemble;
    int finest;
    Visit next, lanes[BATCH_LANES];
    size_t finished;
    double values[POINTS];
    uint8_t sources[POINTS]; /* the spacing of the point that each value came from; 0 for none */
    uint8_t states[POINTS];
};

double progressive_grid_setting(GridRange range, int point)
{
    double share = (double)point / (GRID_SIDE - 1);
    return range.low * (1 - share) + range.high * share;
}

/* Row by row at each spacing, passing over the points of the coarser ones. */
static void move_on(Visit *visit)
{
    do {
        visit->i += visit->spacing;
        if (visit->i >= GRID_SIDE) {
            visit->i = 0;
            visit->j += visit->spacing;
        }
        if (visit->j >= GRID_SIDE) {
            visit->j = 0;
            visit->spacing /= 2;
        }
    } while (visit->spacing > 0 && visit->spacing < GRID_COARSEST &&
             ((visit->i | visit->j) & visit->spacing) == 0);
}

static bool next_point(void *context, size_t lane, Setup *setup)
{
    ProgressiveGrid *grid = context;
    Visit visit = grid->next;
    if (visit.spacing < grid->finest)
        return false;
    move_on(&grid->next);
    visit.answer = NAN;
    grid->lanes[lane] = visit;
    Error error;
    for (int axis = 0; axis < 2; axis++) {
        GridRange range = grid->ranges[axis];
        must_succeed(setup_assign_number(
            setup, range.key, progressive_grid_setting(range, axis ? visit.j : visit.i), &error));
    }
    return true;
}

static void take_row(void *context, size_t lane, const double *row)
{
    ((ProgressiveGrid *)context)->lanes[lane].answer = row[0];
}

static void spread(ProgressiveGrid *grid, Visit visit, int i, int j)
{
    if (i < 0 || j < 0 || i >= GRID_SIDE || j >= GRID_SIDE)
        return;
    int at = i * GRID_SIDE + j;
    bool own = i == visit.i && j == visit.j;
    if (own || (grid->states[at] == POINT_WAITING &&
                (grid->sources[at] == 0 || grid->sources[at] > visit.spacing))) {
        grid->values[at] = visit.answer;
        grid->sources[at] = (uint8_t)visit.spacing;
    }
}

/* A coarse point's patch is cut down by the finer ones between it and its neighbours. */
static void finish_point(void *context, size_t lane, TaskState state, const Error *note)
{
    (void)note;
    ProgressiveGrid *grid = context;
    Visit visit = grid->lanes[lane];
    int before = visit.spacing / 2;
    for (int i = 0; i < visit.spacing; i++)
        for (int j = 0; j < visit.spacing; j++)
            spread(grid, visit, visit.i - before + i, visit.j - before + j);
    grid->states[visit.i * GRID_SIDE + visit.j] =
        state == TASK_FAILED ? POINT_FAILED : POINT_MEASURED;
    grid->finished++;
}

ProgressiveGrid *progressive_grid_new(const Sim *sim, const Instrument *instrument,
                                      const GridRange ranges[2], Error *error)
{
    ProgressiveGrid *grid = must(calloc(1, sizeof *grid));
    grid->ranges[0] = ranges[0];
    grid->ranges[1] = ranges[1];
    grid->next.spacing = GRID_COARSEST;
    for (size_t i = 0; i < POINTS; i++)
        grid->values[i] = NAN;

    Sim *prototype = must(sim_clone(sim));
    if (sim_restart(prototype, NULL, error)) {
        instrument_tune(instrument, true, prototype);
        size_t lanes = 1 + COORDINATES_IN_ALL / (1 + sim_degrees(sim));
        grid->ensemble = ensemble_new(
            prototype, instrument, lanes < BATCH_LANES ? lanes : BATCH_LANES,
            (Feed){grid, .next = next_point, .row = take_row, .finish = finish_point}, error);
    }
    sim_free(prototype);
    if (grid->ensemble)
        return grid;
    free(grid);
    return NULL;
}

void progressive_grid_free(ProgressiveGrid *grid)
{
    if (grid)
        ensemble_free(grid->ensemble);
    free(grid);
}

void progressive_grid_advance(ProgressiveGrid *grid, int spacing, size_t budget)
{
    grid->finest = spacing;
    ensemble_advance(grid->ensemble, &budget);
}

double progressive_grid_progress(const ProgressiveGrid *grid, int spacing)
{
    int side = (GRID_SIDE - 1) / spacing + 1;
    return fmin((double)grid->finished / (side * side), 1);
}

const double *progressive_grid_values(const ProgressiveGrid *grid)
{
    return grid->values;
}

PointState progressive_grid_state(const ProgressiveGrid *grid, int i, int j)
{
    return grid->states[i * GRID_SIDE + j];
}
