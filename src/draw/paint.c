#include "draw/paint.h"

enum { RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

/* From dark to bright. A dark background takes the last five, and any other the first five. */
static const Color ramps[MATERIAL_COUNT][TONES + 1] = {
    [MATERIAL_SERIES] = {17, 24, 25, 32, 39, 117},
    {52, 94, 130, 208, 214, 223},
    {22, 22, 28, 35, 78, 157},
    {53, 89, 126, 169, 212, 225},
    {58, 100, 142, 178, 221, 229},
    {54, 55, 61, 99, 141, 183},

    [MATERIAL_LOAD] = {17, 18, 19, 26, 27, 33},
    {17, 24, 25, 32, 33, 39},
    {24, 25, 31, 68, 75, 117},
    {59, 60, 67, 110, 153, 195},
    {237, 240, 244, 248, 252, 255},
    {58, 95, 137, 180, 223, 230},
    {58, 94, 130, 173, 215, 222},
    {52, 94, 130, 166, 208, 214},
    {52, 88, 124, 160, 203, 210},
};

/* Greys go from the background outwards, so that they stay behind the bodies on either. */
static const Color greys[MATERIAL_SERIES][3][TONES] = {
    [MATERIAL_FLOOR] = {[BACKGROUND_UNKNOWN] = {236, 241, 242},
                        [BACKGROUND_DARK] = {232, 236, 237},
                        [BACKGROUND_LIGHT] = {247, 254, 253}},
    [MATERIAL_SUPPORT] = {[BACKGROUND_UNKNOWN] = {240, 241, 242, 244, 246},
                          [BACKGROUND_DARK] = {234, 236, 238, 241, 247},
                          [BACKGROUND_LIGHT] = {255, 253, 251, 248, 242}},
    [MATERIAL_GHOST] = {[BACKGROUND_UNKNOWN] = {242, 242, 244, 244, 244},
                        [BACKGROUND_DARK] = {238, 238, 240, 240, 240},
                        [BACKGROUND_LIGHT] = {252, 252, 250, 250, 250}},
};

/* With eight colours, the dark tones of a hue take its neighbour. */
static const Color basic[MATERIAL_COUNT][2] = {
    [MATERIAL_SERIES] = {BLUE, CYAN},
    {MAGENTA, RED},
    {BLUE, GREEN},
    {BLUE, MAGENTA},
    {RED, YELLOW},
    {MAGENTA, BLUE},

    [MATERIAL_LOAD] = {BLUE, BLUE},
    {BLUE, CYAN},
    {BLUE, CYAN},
    {BLUE, GREEN},
    {BLUE, GREEN},
    {BLUE, GREEN},
    {RED, YELLOW},
    {MAGENTA, RED},
    {MAGENTA, RED},
};

Material material_series(size_t index)
{
    return (Material)(MATERIAL_SERIES + index % SERIES_INKS);
}

Material material_load(double load)
{
    return (Material)(MATERIAL_LOAD + (int)ink_load(load) - (int)INK_LOAD);
}

Ink material_ink(Material material)
{
    if (material >= MATERIAL_LOAD)
        return (Ink)((int)INK_LOAD + (int)material - (int)MATERIAL_LOAD);
    if (material >= MATERIAL_SERIES)
        return ink_series((size_t)material - MATERIAL_SERIES);
    return material == MATERIAL_SUPPORT ? INK_MUTED : INK_FAINT;
}

bool material_is_solid(Look look, Material material)
{
    return look.glyphs == GLYPHS_BLOCKS && material != MATERIAL_NONE &&
           (look.colors == COLORS_256 || (look.colors == COLORS_8 && material >= MATERIAL_SERIES));
}

Color paint_color(Look look, Paint paint)
{
    Material material = paint_material(paint);
    Tone tone = paint_tone(paint);
    if (look.colors == COLORS_8)
        return basic[material][tone >= TONE_SHADED];
    if (material < MATERIAL_SERIES)
        return greys[material][look.background][tone];
    return ramps[material][(int)tone + (look.background == BACKGROUND_DARK)];
}
