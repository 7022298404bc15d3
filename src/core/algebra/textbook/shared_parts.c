/* The half of printer.h that chooses what to name. */
#include <stdlib.h>

#include "core/algebra/textbook/printer.h"

/* In the units of Monomial.size, which are about three characters. */
enum { PAGE = 600, REPEATED_ON_A_PAGE = 16, REPEATED_ON_MANY = 8, VERY_LONG = 60 };
/* What a user's name takes, and what a line to define it costs the reader. */
enum { NAME = 2, LINE = 4 };

static double written_size(const Poly *poly, const double *sizes)
{
    double size = 0;
    for (size_t i = 0; poly && i < poly->count; i++) {
        const Monomial *monomial = poly->terms[i].monomial;
        size += 1;
        for (size_t j = 0; j < monomial->count; j++)
            size += sizes[monomial->factors[j].atom->id];
    }
    return size;
}

bool printer_choose_parts(const Algebra *algebra, const Poly *const *polys, size_t count,
                          bool *chosen)
{
    size_t *uses = array_new(algebra->atoms.count, sizeof *uses);
    double *sizes = array_new(algebra->atoms.count, sizeof *sizes);
    bool sound = uses && sizes;
    double whole = 0;
    for (size_t i = 0; i < count; i++)
        whole += poly_size(polys[i]);
    if (sound)
        atoms_count_uses(algebra, polys, count, uses);
    for (size_t id = 0; sound && id < algebra->atoms.count; id++) {
        const AtomKey *key = &algebra->atoms.items[id]->key;
        double size =
            (key->op != ATOM_BRACKET) + written_size(key->a, sizes) + written_size(key->b, sizes);
        double repeated = whole < PAGE ? REPEATED_ON_A_PAGE : REPEATED_ON_MANY;
        bool saves = chosen[id] && (double)uses[id] * (size - NAME) > size + NAME + LINE;
        chosen[id] = saves || (uses[id] && size >= (uses[id] > 1 ? repeated : VERY_LONG));
        sizes[id] = chosen[id] ? 1 : size;
    }
    free(uses);
    free(sizes);
    return sound;
}
