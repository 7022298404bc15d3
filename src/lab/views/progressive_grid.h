/* An instrument's answers over a grid of two settings, found from coarse to fine. Each answer
 * stands in for the points around it until they have their own. */
#pragma once

#include "core/study/ensemble.h"

/* Points along each side, and the spacing of the first to be measured. */
enum { SURVEY_SIDE = 129, SURVEY_COARSEST = 16 };

typedef struct {
    SettingKey key;
    double low, high;
} SurveyRange;

double survey_setting(SurveyRange range, int point);

typedef struct Survey Survey;

/* The instrument's strings must outlive it. NULL if the instrument is refused, and why. */
Survey *survey_new(const Sim *sim, const Instrument *instrument, const SurveyRange ranges[2],
                   Problem *problem);
void survey_free(Survey *survey);

/* Goes on until every point at a multiple of `spacing`, a power of two, has been measured. */
void survey_advance(Survey *survey, int spacing, size_t budget);
double survey_progress(const Survey *survey, int spacing); /* 1 when they have */

/* [i * SURVEY_SIDE + j] is at point i of the first range and j of the second; nan for no answer. */
const double *survey_values(const Survey *survey);

typedef enum { POINT_WAITING, POINT_MEASURED, POINT_FAILED } PointState;
PointState survey_state(const Survey *survey, int i, int j);
