#include "core/derivation/derived.h"

#include <string.h>

Derived derived_open(const char *model, const char *setting)
{
    Derived derived = {0};
    Error *error = &derived.error;
    derived.system = strchr(model, '\n')
                         ? system_from_text("test.mech", model, strlen(model), error)
                         : system_load(model, error);
    ck_assert_msg(derived.system, "line %zu: %s\n%s", error->line, error->message, error->excerpt);
    derived.setup = setup_new(derived.system->model);
    ck_assert_msg((!setting || setup_assign_text(derived.setup, setting, NULL, error)) &&
                      setup_resolve(derived.setup, error),
                  "%s", error->message);
    derived.derivation = derivation_new(derived.system, derived.setup, EFFORT_THOROUGH, error);
    return derived;
}

void derived_close(Derived *derived)
{
    derivation_free(derived->derivation);
    setup_free(derived->setup);
    system_free(derived->system);
}

Sim *derived_in_motion(const Derived *derived)
{
    Error error;
    Sim *sim = sim_new(derived->system, derived->setup, (Stepping){0}, &error);
    ck_assert_msg(sim, "%s", error.message);
    ck_assert_int_eq(sim_advance(sim, 0.125, NULL, NULL), SIM_REACHED);
    return sim;
}

void write_typed_chain(int links, Text *out)
{
    text_add(out, "param g = 9.81\nr0 = (0, 0)\n");
    for (int i = 1; i <= links; i++)
        text_printf(out,
                    "param m%d = 1 + %d/10, l%d = 1\ncoord theta%d = %d/10\n"
                    "r%d = r%d + l%d (sin(theta%d), -cos(theta%d))\n",
                    i, i, i, i, i, i, i - 1, i, i, i);
    text_add(out, "L = 0");
    for (int i = 1; i <= links; i++)
        text_printf(out, " + 1/2 m%d |r%d'|^2 - m%d g r%d.y", i, i, i, i);
    text_add(out, "\n");
}
