#include "lab/views/progressive_grid.h"

#include <math.h>
#include <stdlib.h>

#include "draw/must.h"

enum { POINTS = SURVEY_SIDE * SURVEY_SIDE, COORDINATES_IN_ALL = 500 };

typedef struct {
    int i, j, spacing;
    double answer;
} Visit;

struct Survey {
    SurveyRange ranges[2];
    Ensemble *ensemble;
    int finest;
    Visit next, lanes[CONVOY_LANES];
    size_t finished;
    double values[POINTS];
    uint8_t sources[POINTS]; /* the spacing of the point that each value came from; 0 for none */
    uint8_t states[POINTS];
};

double survey_setting(SurveyRange range, int point)
{
    double share = (double)point / (SURVEY_SIDE - 1);
    return range.low * (1 - share) + range.high * share;
}

/* Row by row at each spacing, passing over the points of the coarser ones. */
static void move_on(Visit *visit)
{
    do {
        visit->i += visit->spacing;
        if (visit->i >= SURVEY_SIDE) {
            visit->i = 0;
            visit->j += visit->spacing;
        }
        if (visit->j >= SURVEY_SIDE) {
            visit->j = 0;
            visit->spacing /= 2;
        }
    } while (visit->spacing > 0 && visit->spacing < SURVEY_COARSEST &&
             ((visit->i | visit->j) & visit->spacing) == 0);
}

static bool next_point(void *context, size_t lane, Setup *setup)
{
    Survey *survey = context;
    Visit visit = survey->next;
    if (visit.spacing < survey->finest)
        return false;
    move_on(&survey->next);
    visit.answer = NAN;
    survey->lanes[lane] = visit;
    Problem problem;
    for (int axis = 0; axis < 2; axis++) {
        SurveyRange range = survey->ranges[axis];
        must_succeed(setup_assign_number(
            setup, range.key, survey_setting(range, axis ? visit.j : visit.i), &problem));
    }
    return true;
}

static void take_row(void *context, size_t lane, const double *row)
{
    ((Survey *)context)->lanes[lane].answer = row[0];
}

static void spread(Survey *survey, Visit visit, int i, int j)
{
    if (i < 0 || j < 0 || i >= SURVEY_SIDE || j >= SURVEY_SIDE)
        return;
    int at = i * SURVEY_SIDE + j;
    bool own = i == visit.i && j == visit.j;
    if (own || (survey->states[at] == POINT_WAITING &&
                (survey->sources[at] == 0 || survey->sources[at] > visit.spacing))) {
        survey->values[at] = visit.answer;
        survey->sources[at] = (uint8_t)visit.spacing;
    }
}

/* A coarse point's patch is cut down by the finer ones between it and its neighbours. */
static void finish_point(void *context, size_t lane, TaskState state, const Problem *note)
{
    (void)note;
    Survey *survey = context;
    Visit visit = survey->lanes[lane];
    int before = visit.spacing / 2;
    for (int i = 0; i < visit.spacing; i++)
        for (int j = 0; j < visit.spacing; j++)
            spread(survey, visit, visit.i - before + i, visit.j - before + j);
    survey->states[visit.i * SURVEY_SIDE + visit.j] =
        state == TASK_FAILED ? POINT_FAILED : POINT_MEASURED;
    survey->finished++;
}

Survey *survey_new(const Sim *sim, const Instrument *instrument, const SurveyRange ranges[2],
                   Problem *problem)
{
    Survey *survey = must(calloc(1, sizeof *survey));
    survey->ranges[0] = ranges[0];
    survey->ranges[1] = ranges[1];
    survey->next.spacing = SURVEY_COARSEST;
    for (size_t i = 0; i < POINTS; i++)
        survey->values[i] = NAN;

    Sim *prototype = must(sim_clone(sim));
    if (sim_restart(prototype, NULL, problem)) {
        instrument_tune(instrument, true, prototype);
        size_t lanes = 1 + COORDINATES_IN_ALL / (1 + sim_degrees(sim));
        survey->ensemble = ensemble_new(
            prototype, instrument, lanes < CONVOY_LANES ? lanes : CONVOY_LANES,
            (Feed){survey, .next = next_point, .row = take_row, .finish = finish_point}, problem);
    }
    sim_free(prototype);
    if (survey->ensemble)
        return survey;
    free(survey);
    return NULL;
}

void survey_free(Survey *survey)
{
    if (survey)
        ensemble_free(survey->ensemble);
    free(survey);
}

void survey_advance(Survey *survey, int spacing, size_t budget)
{
    survey->finest = spacing;
    ensemble_advance(survey->ensemble, &budget);
}

double survey_progress(const Survey *survey, int spacing)
{
    int side = (SURVEY_SIDE - 1) / spacing + 1;
    return fmin((double)survey->finished / (side * side), 1);
}

const double *survey_values(const Survey *survey)
{
    return survey->values;
}

PointState survey_state(const Survey *survey, int i, int j)
{
    return survey->states[i * SURVEY_SIDE + j];
}
