/* The names that the program takes for itself are listed in textbook/notation.c. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/derivation/equation_printer.h"
#include "core/derivation/formats.h"

enum { PYTHON_WIDTH = 88 };

typedef struct {
    EquationPrinter equation_printer;
    const Derivation *derivation;
    const Setup *setup;
    Text *out;
    Text formula;
} Program;

static const char *name_of(const Program *program, VariableKind kind, size_t index)
{
    return program->equation_printer.printer.names[kind][index];
}

/* Writes what is in `formula`, in brackets if it needs more than a line, and clears it. */
static void add_formula(Program *program, const char *ending)
{
    bool broken = program->formula.length > PYTHON_WIDTH - 24;
    text_add(program->out, broken ? "(\n        " : "");
    notation_wrap(NOTATION_PYTHON, text_string(&program->formula), PYTHON_WIDTH - 8, "\n        ",
                  program->out);
    text_printf(program->out, "%s%s\n", broken ? ")" : "", ending);
    program->out->failed |= program->formula.failed;
    text_clear(&program->formula);
}

static void add_sum(Program *program, const Poly *poly, const char *ending)
{
    printer_sum(&program->equation_printer.printer, poly, &program->formula);
    add_formula(program, ending);
}

static void add_state_names(Program *program)
{
    size_t n = program->derivation->n;
    for (size_t i = 0; i < 2 * n; i++)
        text_printf(program->out, "%s%s", i ? ", " : "",
                    i < n ? name_of(program, VARIABLE_COORDINATE, i)
                          : name_of(program, VARIABLE_RATE, i - n));
    for (size_t i = 0; i < program->derivation->model->vars.count; i++)
        text_printf(program->out, "%s%s", n + i ? ", " : "", name_of(program, VARIABLE_VAR, i));
}

static void add_multiplier_names(Program *program)
{
    for (size_t k = 0; k < program->derivation->m; k++)
        text_printf(program->out, "%s%s", k ? ", " : "", name_of(program, VARIABLE_MULTIPLIER, k));
}

/* Opens a function of (t, state). */
static void add_heading(Program *program, const char *name, const char *summary)
{
    text_printf(program->out, "\n\ndef %s(t, state):\n    \"\"\"%s\"\"\"\n    ", name, summary);
    add_state_names(program);
    bool lone = program->derivation->n == 0 && program->derivation->model->vars.count == 1;
    text_add(program->out, lone ? ", = state\n" : " = state\n");
}

/* The named parts that the printer's sums from `first` on need. */
static void add_parts(Program *program, size_t first, size_t count)
{
    const Printer *printer = &program->equation_printer.printer;
    size_t *uses = array_new(printer->algebra->atoms.count, sizeof *uses);
    program->out->failed |= !uses;
    if (uses)
        atoms_count_uses(printer->algebra, program->equation_printer.sums.items + first, count,
                         uses);
    for (size_t id = 0; uses && id < printer->algebra->atoms.count; id++) {
        if (uses[id] && printer->parts[id]) {
            text_printf(program->out, "    %s = ", printer->parts[id]);
            printer_part(printer, printer->algebra->atoms.items[id], &program->formula);
            add_formula(program, "");
        }
    }
    free(uses);
}

static void begin_function(Program *program, const char *name, const char *summary, size_t first,
                           size_t count)
{
    add_heading(program, name, summary);
    add_parts(program, first, count);
}

/* A vector if `columns` is 0. */
static void add_array(Program *program, const char *name, const Poly *const *polys, size_t rows,
                      size_t columns)
{
    if (columns)
        text_printf(program->out, "    %s = np.zeros((%zu, %zu))\n", name, rows, columns);
    else
        text_printf(program->out, "    %s = np.zeros(%zu)\n", name, rows);
    for (size_t i = 0; i < rows * (columns ? columns : 1); i++) {
        if (polys[i]->count == 0)
            continue;
        if (columns)
            text_printf(program->out, "    %s[%zu, %zu] = ", name, i / columns, i % columns);
        else
            text_printf(program->out, "    %s[%zu] = ", name, i);
        add_sum(program, polys[i], "");
    }
}

static void add_mass_matrix(Program *program)
{
    const Sparsity *sparsity = &program->derivation->free.sparsity;
    text_printf(program->out, "    mass_matrix = np.zeros((%zu, %zu))\n", sparsity->n, sparsity->n);
    for (size_t i = 0; i < sparsity->n; i++)
        for (size_t k = sparsity->starts[i]; k < sparsity->starts[i + 1]; k++) {
            size_t j = sparsity->columns.items[k];
            if (program->derivation->mass[k]->count == 0)
                continue;
            text_printf(program->out, "    mass_matrix[%zu, %zu] = ", i, j);
            if (j < i)
                text_printf(program->out, "mass_matrix[%zu, %zu] = ", j, i);
            add_sum(program, program->derivation->mass[k], "");
        }
}

static void add_forces(Program *program)
{
    const Derivation *derivation = program->derivation;
    add_array(program, "generalized_force", derivation->applied, derivation->n, 0);
    for (size_t i = 0; i < derivation->n; i++) {
        if (derivation->inertial[i]->count) {
            text_printf(program->out, "    generalized_force[%zu] -= ", i);
            add_sum(program, derivation->inertial[i], "");
        }
    }
}

/* With vars, rhs joins their rates to those of the coordinates. */
static const char *name_of_motion(const Derivation *derivation)
{
    return derivation->model->vars.count > 0 ? "phase_rates" : "rhs";
}

static void add_vars(Program *program, size_t first)
{
    const Derivation *derivation = program->derivation;
    size_t count = derivation->model->vars.count;
    begin_function(program, "rhs", "The rate of change of the state, for solve_ivp.", first, count);
    add_array(program, "var_rates", derivation->var_rates, count, 0);
    text_add(program->out, derivation->n > 0
                               ? "    return np.append(phase_rates(t, state), var_rates)\n"
                               : "    return var_rates\n");
}

static void add_motion(Program *program, size_t first)
{
    const Derivation *derivation = program->derivation;
    size_t n = derivation->n, m = derivation->m;
    bool has_vars = derivation->model->vars.count > 0;
    const char *summary = has_vars ? "The rates of change of the coordinates and of their rates."
                                   : "The rate of change of the state, for solve_ivp.";
    char rates[64];
    snprintf(rates, sizeof rates, has_vars ? "state[%zu:%zu]" : "state[%zu:]", n, 2 * n);
    begin_function(program, m ? "solve" : name_of_motion(derivation),
                   m ? "The accelerations, and then the constraints' multipliers." : summary, first,
                   program->equation_printer.sums.count - first);
    add_mass_matrix(program);
    add_forces(program);
    if (m == 0) {
        text_printf(program->out,
                    "    return np.append(%s, "
                    "np.linalg.solve(mass_matrix, generalized_force))\n",
                    rates);
        return;
    }
    add_array(program, "jacobian", derivation->jacobian, m, n);
    add_array(program, "bias", derivation->bias, m, 0);
    text_printf(
        program->out,
        "    return np.linalg.solve(\n"
        "        np.block([[mass_matrix, -jacobian.T], [jacobian, np.zeros((%zu, %zu))]]),\n"
        "        np.append(generalized_force, bias))\n\n\n"
        "def %s(t, state):\n    \"\"\"%s\"\"\"\n"
        "    return np.append(%s, solve(t, state)[:%zu])\n\n\n"
        "def multipliers(t, state):\n    \"\"\"",
        m, m, name_of_motion(derivation), summary, rates, n);
    add_multiplier_names(program);
    text_printf(program->out, "\"\"\"\n    return solve(t, state)[%zu:]\n", n);
}

static void add_stops(Program *program, size_t first)
{
    const Derivation *derivation = program->derivation;
    const Model *model = derivation->model;
    add_heading(program, "stop_when",
                "Positive once the motion has ended: an event for solve_ivp.");
    if (derivation->m > 0) {
        text_add(program->out, "    [");
        add_multiplier_names(program);
        text_add(program->out, "] = multipliers(t, state)\n");
    }
    bool accelerates = false;
    for (size_t i = 0; i < model->stops.count; i++)
        accelerates |= graph_uses(&model->graph, model->stops.items[i].margin, USES_ACCELERATION);
    for (size_t i = 0; accelerates && i < derivation->n; i++)
        text_printf(program->out, "%s%s", i ? ", " : "    [",
                    name_of(program, VARIABLE_ACCELERATION, i));
    if (accelerates)
        text_printf(program->out, "] = rhs(t, state)[%zu:%zu]\n", derivation->n, 2 * derivation->n);
    add_parts(program, first, model->stops.count);
    text_add(program->out, "    return np.fmax.reduce([\n");
    for (size_t i = 0; i < model->stops.count; i++) {
        text_add(program->out, "        # ");
        notation_words(NOTATION_PYTHON, model->stops.items[i].text, program->out);
        text_add(program->out, "\n        ");
        add_sum(program, derivation->stops[i], ",");
    }
    text_add(program->out, "    ]) - 1e-300  # a margin of exactly 0 is no stop\n\n\n"
                           "stop_when.terminal = True\n");
}

static void add_value(Program *program, size_t setting, double value)
{
    if (setup_is_hidden(program->setup, setting))
        text_add(program->out, "None");
    else
        text_add_number(&program->formula, value);
    const char *digits = text_string(&program->formula);
    bool whole = digits[0] && digits[strspn(digits, "-0123456789")] == '\0';
    text_printf(program->out, "%s%s", digits, whole ? ".0" : "");
    text_clear(&program->formula);
}

static void add_settings(Program *program, const Sim *start)
{
    const Model *model = program->derivation->model;
    const double *values = setup_values(program->setup);
    text_add(program->out, "\n# Parameters, in SI units and radians\n");
    for (size_t i = 0; i < model->settings.count; i++) {
        if (!derivation_is_parameter(program->derivation, i))
            continue;
        const char *description = model->settings.items[i].description;
        text_printf(program->out, "%s = ", name_of(program, VARIABLE_SETTING, i));
        add_value(program, i, values[i]);
        text_add(program->out, description[0] ? "  # " : "");
        notation_words(NOTATION_PYTHON, description, program->out);
        text_add(program->out, "\n");
    }
    text_add(program->out, "\n# The start: ");
    add_state_names(program);
    size_t n = program->derivation->n;
    for (size_t i = 0; i < 2 * n + model->vars.count; i++) {
        size_t setting = i < n       ? model->coordinates.items[i].start
                         : i < 2 * n ? model->coordinates.items[i - n].rate_start
                                     : model->vars.items[i - 2 * n].start;
        text_add(program->out, i ? ", " : "\nstate0 = [");
        add_value(program, setting,
                  start ? sim_values(start)[column_of_state(sim_places(start), i)]
                        : values[setting]);
    }
    text_add(program->out, "]\n");
}

static void add_main(Program *program)
{
    text_add(program->out, "\n\nif __name__ == \"__main__\":\n");
    bool hides = false;
    for (size_t i = 0; i < program->derivation->model->settings.count; i++) {
        if (!setup_is_hidden(program->setup, i) || !derivation_is_parameter(program->derivation, i))
            continue;
        text_printf(program->out, "%s%s", hides ? ", " : "    if None in [",
                    name_of(program, VARIABLE_SETTING, i));
        hides = true;
    }
    if (hides)
        text_add(program->out,
                 "]:\n        raise SystemExit(\"Put your own value in place of each None.\")\n");
    text_add(program->out, "    from scipy.integrate import solve_ivp\n\n");
    if (program->derivation->model->stops.count > 0)
        text_add(
            program->out,
            "    solution = solve_ivp(rhs, (0, 0 if stop_when(0, state0) > 0 else 10), state0,\n"
            "                         \"DOP853\", events=stop_when, rtol=1e-10, atol=1e-12)\n");
    else
        text_add(
            program->out,
            "    solution = solve_ivp(rhs, (0, 10), state0, \"DOP853\", rtol=1e-10, atol=1e-12)\n");
    text_add(program->out, "    print(solution.t[-1], *solution.y[:, -1])\n");
}

static void add_energies(Program *program)
{
    const Derivation *derivation = program->derivation;
    Text *out = program->out;
    begin_function(program, "lagrangian", "L", 0, 1);
    text_add(out, "    return ");
    add_sum(program, derivation->lagrangian, "");
    begin_function(program, "energy", "sum(q' dL/dq') - L", 1, 1);
    text_add(out, "    return ");
    add_sum(program, derivation->laws.items[0].quantity, "");
    begin_function(program, "momenta", "dL/dq' for each coordinate", 2, derivation->n);
    text_add(out, "    return np.array([\n");
    for (size_t i = 0; i < derivation->n; i++) {
        text_add(out, "        ");
        add_sum(program, derivation->momentum[i], ",");
    }
    text_add(out, "    ])\n");
}

static void add_program(Program *program, const char *title, const Sim *start)
{
    const Derivation *derivation = program->derivation;
    Text *out = program->out;
    /* Python would take a comment in the first two lines as a choice of encoding. */
    text_add(out, "\"\"\"Equations of motion for scipy.integrate.solve_ivp.\"\"\"\n");
    bool has_erf = false;
    for (size_t id = 0; id < derivation->algebra.atoms.count; id++)
        has_erf |= derivation->algebra.atoms.items[id]->key.op == OP_ERF;
    text_printf(out, "%simport numpy as np\n\n# ", has_erf ? "import math\n\n" : "");
    notation_words(NOTATION_PYTHON, title, out);
    for (size_t i = 0; derivation->n > 0 && i < derivation->laws.count; i++) {
        text_add(out, "\n# ");
        equation_printer_explain(&program->equation_printer, &derivation->laws.items[i], out);
    }
    text_add(out, derivation->may_jump ? "\n# " DERIVATION_JUMP_CAVEAT "\n" : "\n");
    add_settings(program, start);
    size_t stops = derivation->model->stops.count;
    size_t vars = derivation->model->vars.count;
    if (derivation->n > 0)
        add_motion(program, 2 + derivation->n + stops + vars);
    if (vars > 0)
        add_vars(program, 2 + derivation->n + stops);
    if (stops > 0)
        add_stops(program, 2 + derivation->n);
    if (derivation->n > 0)
        add_energies(program);
    add_main(program);
}

void derivation_as_python(const Derivation *derivation, const char *title, const Setup *setup,
                          const Sim *start, Text *out)
{
    Program program = {.derivation = derivation, .setup = setup, .out = out};
    EquationPrinter *equation_printer = &program.equation_printer;
    size_t n = derivation->n, m = derivation->m;
    equation_printer_init(equation_printer, derivation, NOTATION_PYTHON);
    /* add_program counts on this order. */
    equation_printer_expect(equation_printer, &derivation->lagrangian, 1);
    equation_printer_expect(equation_printer, &derivation->laws.items[0].quantity, 1);
    equation_printer_expect(equation_printer, derivation->momentum, n);
    equation_printer_expect(equation_printer, derivation->stops, derivation->model->stops.count);
    equation_printer_expect(equation_printer, derivation->var_rates, derivation->model->vars.count);
    equation_printer_expect(equation_printer, derivation->mass,
                            derivation->free.sparsity.columns.count);
    equation_printer_expect(equation_printer, derivation->inertial, n);
    equation_printer_expect(equation_printer, derivation->applied, n);
    equation_printer_expect(equation_printer, derivation->jacobian, m * n);
    equation_printer_expect(equation_printer, derivation->bias, m);
    if (equation_printer_name_parts(equation_printer))
        add_program(&program, title, start);
    else
        out->failed = true;
    equation_printer_destroy(equation_printer);
    text_destroy(&program.formula);
}
