/* pendula derive: a system's equations, as text, LaTeX or Python. */
#include <string.h>

#include "cli/command.h"
#include "core/derivation/formats.h"
#include "core/derivation/hamiltonian.h"
#include "core/derivation/small_motions.h"
#include "core/measure/modes.h"
#include "core/measure/reduction.h"

typedef enum { FORMAT_TEXT, FORMAT_LATEX, FORMAT_PYTHON } Format;

static bool read_format(const Option *option, OptionValue *value, Error *error)
{
    static const char *const names[] = {
        [FORMAT_TEXT] = "text", [FORMAT_LATEX] = "latex", [FORMAT_PYTHON] = "python"};
    return option_read_choice(option, names, COUNT(names), value, error);
}

static const Option option_format = {"format", "NAME", "text, latex or python",
                                     .read = read_format};

static const Option option_hamiltonian = {"hamiltonian",
                                          .help = "H(q, p) and Hamilton's equations instead"};
static const Option option_linear = {"linear",
                                     .help = "the matrices M, C and K at the equilibrium instead"};

/* About the equilibrium that `modes` finds. */
static bool linearise(Derivation *derivation, const System *system, const Setup *setup,
                      Error *error)
{
    Sim *sim = sim_new(system, setup, (Stepping){0}, error);
    Modes modes = {0};
    Reduction reduction = {0};
    bool done =
        sim && modes_find(&modes, sim, error) && reduction_init(&reduction, sim, NULL, error);
    if (done &&
        (reduction.n != derivation->n || derivation->model->multiplier_count > derivation->m))
        done = error_set(error, "the matrices are not written for contacts or friction");
    if (done)
        memcpy(reduction.position, modes.equilibrium, reduction.n * sizeof *reduction.position);
    done = done && reduction_update(&reduction, error);
    if (done) /* which has no rounding where it is 0 */
        reduction.full.position = modes.equilibrium;
    done = done && small_motions_derive(derivation, setup, &reduction.full, EFFORT_THOROUGH, error);
    if (done && modes.at_kink)
        report_note(&(Error){.message = "the force has a kink or a jump at the equilibrium, so K "
                                        "holds on one side at most"});
    reduction_destroy(&reduction);
    modes_destroy(&modes);
    sim_free(sim);
    return done;
}

/* The program starts where a run would: on the constraints. Equations that cannot run are still
 * worth reading, so a failure to start is only a note. */
static void write_python(const Derivation *derivation, const System *system, const Setup *setup,
                         const char *title, Text *out)
{
    Error error;
    Sim *sim = sim_new(system, setup, (Stepping){0}, &error);
    const Error *note = sim ? sim_note(sim) : &error;
    if (note)
        report_note(note);
    derivation_as_python(derivation, title, setup, sim, out);
    sim_free(sim);
}

static Status write_equations(const Options *options, const System *system, const Setup *setup)
{
    Error error;
    Derivation *derivation = derivation_new(system, setup, EFFORT_THOROUGH, &error);
    if (!derivation)
        return report(STATUS_FAILED, &error);
    bool smooth_only = options_have(options, &option_hamiltonian) ||
                       options_value(options, &option_format).choice == FORMAT_PYTHON;
    if ((smooth_only && derivation->reaction_count > 0 &&
         !error_set(&error, "Python and Hamilton's equations are written only for a motion with no "
                            "contact, friction or rule; plain derive shows those")) ||
        (options_have(options, &option_hamiltonian) &&
         !hamiltonian_derive(derivation, EFFORT_THOROUGH, &error)) ||
        (options_have(options, &option_linear) && !linearise(derivation, system, setup, &error))) {
        derivation_free(derivation);
        return report(STATUS_FAILED, &error);
    }
    if (derivation->may_jump)
        report_note(&(Error){.message = DERIVATION_JUMP_CAVEAT});
    const char *title = system->model->title[0] ? system->model->title : system->name;
    Text text = {0};
    switch ((Format)options_value(options, &option_format).choice) {
    case FORMAT_TEXT: derivation_as_text(derivation, title, &text); break;
    case FORMAT_LATEX: derivation_as_latex(derivation, title, &text); break;
    case FORMAT_PYTHON: write_python(derivation, system, setup, title, &text); break;
    }
    error_no_memory(&error);
    Status status = text.failed ? report(STATUS_FAILED, &error) : output_text(options, &text);
    text_destroy(&text);
    derivation_free(derivation);
    return status;
}

static Status run(const Options *options)
{
    if (options_value(options, &option_format).choice == FORMAT_PYTHON &&
        (options_have(options, &option_hamiltonian) || options_have(options, &option_linear)))
        return report_text(STATUS_USAGE, "--hamiltonian and --linear are written as text or latex");
    System *system;
    Setup *setup;
    Status status = load_system(options, &system, &setup);
    if (status != STATUS_OK)
        return status;
    status = write_equations(options, system, setup);
    setup_free(setup);
    system_free(system);
    return status;
}

const Command command_derive = {
    .name = "derive",
    .summary = "print the equations of motion",
    .details = "Prints the Lagrangian, the momenta and the equations of motion as text, as LaTeX, "
               "or as a Python function for SciPy's solve_ivp.",
    .example = "derive double-pendulum --format latex",
    .options = OPTIONS(&option_hamiltonian, &option_linear, &option_format, &option_preset,
                       OUTPUT_OPTIONS),
    .reserved = true,
    .run = run,
};
