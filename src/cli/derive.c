/* pendula derive: a system's equations, as text, LaTeX or Python. */
#include "cli/command.h"
#include "core/derivation/formats.h"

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
    switch (options->format) {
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

Status command_derive(const Options *options)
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
