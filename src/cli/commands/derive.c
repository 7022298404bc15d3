/* pendula derive: a system's equations, as text, LaTeX or Python. */
#include "cli/command.h"
#include "core/derivation/formats.h"

typedef enum { FORMAT_TEXT, FORMAT_LATEX, FORMAT_PYTHON } Format;

static bool read_format(const Option *option, OptionValue *value, Error *error)
{
    static const char *const names[] = {
        [FORMAT_TEXT] = "text", [FORMAT_LATEX] = "latex", [FORMAT_PYTHON] = "python"};
    return option_read_choice(option, names, COUNT(names), value, error);
}

static const Option option_format = {"format", "NAME", "text, latex or python",
                                     .read = read_format};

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
    derivation_as_python(derivation, title, setup, sim ? sim_phase(sim) : NULL, out);
    sim_free(sim);
}

static Status write_equations(const Options *options, const System *system, const Setup *setup)
{
    Error error;
    Derivation *derivation = derivation_new(system, setup, EFFORT_THOROUGH, &error);
    if (!derivation)
        return report(STATUS_FAILED, &error);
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
    .options = OPTIONS(&option_format, &option_preset, OUTPUT_OPTIONS),
    .reserved = true,
    .run = run,
};
