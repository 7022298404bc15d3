/* The colours of filled shapes: a material in one of a few tones. Lines and text have inks. */
#pragma once

#include <stdbool.h>

#include "draw/ink.h"

typedef enum {
    MATERIAL_NONE,
    MATERIAL_FLOOR,   /* its tones are those of FloorTone */
    MATERIAL_SUPPORT, /* the ground, mounts and whatever else holds still */
    MATERIAL_GHOST,
    MATERIAL_SERIES, /* this and the next are reached through the functions below */
    MATERIAL_LOAD = MATERIAL_SERIES + SERIES_INKS,
    MATERIAL_COUNT = MATERIAL_LOAD + LOAD_INKS
} Material;

typedef enum { TONE_DARKEST, TONE_DARK, TONE_SHADED, TONE_PLAIN, TONE_BRIGHT, TONES } Tone;
typedef enum { FLOOR_SHADOW, FLOOR_TILE, FLOOR_OTHER_TILE } FloorTone;

/* 0 is no paint. */
typedef uint8_t Paint;

static inline Paint paint_of(Material material, int tone)
{
    return (Paint)((int)material * TONES + tone);
}

static inline Material paint_material(Paint paint)
{
    return (Material)(paint / TONES);
}

static inline Tone paint_tone(Paint paint)
{
    return (Tone)(paint % TONES);
}

static inline bool paint_is_body(Paint paint)
{
    return paint_material(paint) >= MATERIAL_SERIES;
}

/* The materials that go with ink_series and ink_load. */
Material material_series(size_t index);
Material material_load(double load);

/* For its outline, and for the dots or characters that stand in for it. */
Ink material_ink(Material material);

/* Whether the look can show it as blocks of colour. Eight colours have no grey. */
bool material_is_solid(Look look, Material material);

/* For a material that is solid in the look. */
Color paint_color(Look look, Paint paint);
