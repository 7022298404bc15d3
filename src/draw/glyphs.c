#include "draw/glyphs.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>

#include "core/base/memory.h"

typedef struct {
    uint32_t first, last;
} Range;

static const Range unseen[] = {
    {0xAD, 0xAD},     {0x300, 0x36F},   {0x483, 0x489},   {0x591, 0x5C7},
    {0x610, 0x61C},   {0x64B, 0x65F},   {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF},
    {0x200B, 0x200F}, {0x2060, 0x206F}, {0x20D0, 0x20FF}, {0x3099, 0x309A},
    {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}, {0xFEFF, 0xFEFF}, {0xE0000, 0xE0FFF}};

static const Range wide[] = {{0x1100, 0x115F},   {0x231A, 0x231B},   {0x23E9, 0x23EC},
                             {0x26A1, 0x26A1},   {0x26BD, 0x26BE},   {0x2705, 0x2705},
                             {0x2728, 0x2728},   {0x274C, 0x274C},   {0x2B50, 0x2B50},
                             {0x2E80, 0x303E},   {0x3041, 0xA4CF},   {0xAC00, 0xD7A3},
                             {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},   {0xFF01, 0xFF60},
                             {0xFFE0, 0xFFE6},   {0x1F300, 0x1F64F}, {0x1F680, 0x1F6FF},
                             {0x1F7E0, 0x1F7EB}, {0x1F90C, 0x1FAFF}, {0x20000, 0x3FFFD}};

static bool among(uint32_t character, const Range *ranges, size_t count)
{
    for (size_t i = 0; i < count && ranges[i].first <= character; i++)
        if (character <= ranges[i].last)
            return true;
    return false;
}

int glyph_width(uint32_t character)
{
    if (among(character, unseen, COUNT(unseen)))
        return 0;
    return among(character, wide, COUNT(wide)) ? 2 : 1;
}

/* The letters from U+00C0 to U+017F without their accents. */
static const char latin[] = "AAAAAAACEEEEIIIIDNOOOOOxOUUUUY_saaaaaaaceeeeiiiidnooooo/ouuuuy_y"
                            "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHh__IiIiIiIiIiIiJjKk_LlLlLlL"
                            "lLlNnNnNn___OoOoOoOoRrRrRrSsSsSsSsTtTt__UuUuUuUuUuUuWwYyYZzZzZzs";

static const char *const greek[] = {
    "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",  "theta", "iota",
    "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",   "rho",   "sigma",
    "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega"};

static const struct {
    uint32_t character;
    const char *spelling;
} signs[] = {{0xA0, " "},   {U'°', " deg"}, {U'±', "+-"}, {U'¹', "^1"},  {U'²', "^2"},
             {U'³', "^3"},  {U'⁴', "^4"},   {U'µ', "u"},  {U'·', "."},   {U'½', "1/2"},
             {U'ϕ', "phi"}, {U'–', "-"},    {U'—', "--"}, {U'‘', "'"},   {U'’', "'"},
             {U'“', "\""},  {U'”', "\""},   {U'•', "*"},  {U'…', "..."}, {U'′', "'"},
             {U'″', "''"},  {U'‹', "<"},    {U'›', ">"},  {U'←', "<"},   {U'↑', "^"},
             {U'→', ">"},   {U'↓', "v"},    {U'∂', "d"},  {U'−', "-"},   {U'√', "sqrt"},
             {U'≈', "~"},   {U'≤', "<="},   {U'≥', ">="}, {U'─', "-"},   {U'━', "="},
             {U'│', "|"},   {U'█', "#"},    {U'■', "#"},  {U'▲', "^"},   {U'▸', ">"},
             {U'▼', "v"},   {U'○', "o"},    {U'●', "*"}};

static const char *find_sign(uint32_t character)
{
    for (size_t i = 0; i < COUNT(signs); i++)
        if (signs[i].character == character)
            return signs[i].spelling;
    return character >= U'┌' && character <= U'╰' ? "+" : "?";
}

void glyph_spell(uint32_t character, char spelling[SPELLING_LONGEST])
{
    bool capital = character >= U'Α' && character <= U'Ω';
    if (capital)
        character += U'α' - U'Α';
    if (character >= U'α' && character <= U'ω')
        snprintf(spelling, SPELLING_LONGEST, "%s", greek[character - U'α']);
    else if (character >= U'À' && character - U'À' < sizeof latin - 1)
        snprintf(spelling, SPELLING_LONGEST, "%c", latin[character - U'À']);
    else if (character >= U'₀' && character <= U'₉')
        snprintf(spelling, SPELLING_LONGEST, "%u", character - U'₀');
    else
        snprintf(spelling, SPELLING_LONGEST, "%s", find_sign(character));
    if (capital)
        spelling[0] = (char)toupper(spelling[0]);
}
