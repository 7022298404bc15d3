#include "draw/glyphs.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>

#include "core/base/memory.h"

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
