/* The table of commands. The parser and the help both read it. */
#include <string.h>

#include "cli/command.h"
#include "core/base/spelling.h"
#include "core/measure/lyapunov.h"
#include "core/measure/modes.h"
#include "core/measure/period.h"
#include "core/measure/spectrum.h"

#define STEPPING (WITH(PRESET) | WITH(METHOD) | WITH(TOL) | WITH(DT) | WITH(THREADS))
#define LOOKS (WITH(ASCII) | WITH(BRAILLE) | WITH(COLOR))
#define WRITING (WITH(OUTPUT) | WITH(FORCE))
#define TABLE (STEPPING | WRITING | LOOKS | WITH(PLOT) | WITH(X) | WITH(Y) | WITH(SIZE))
#define TIMED (TABLE | WITH(TIME) | WITH(SKIP))

const Command commands[] = {
    {.name = "",
     .summary = "open the lab; with no system, on the picker",
     .details = "In the lab, ? lists the keys and q quits.",
     .example = "double-pendulum m2=3 theta1=90deg",
     .system = SYSTEM_OPTIONAL,
     .options = STEPPING | LOOKS | WITH(FPS) | WITH(NO_MOUSE) | WITH(PAUSED) | WITH(RECORD) |
                WITH(FORCE) | WITH(KIOSK),
     .run = command_lab},
    {.name = "list",
     .summary = "list the systems, or one system's settings and presets",
     .details = "Lists the built-in systems and those in the folders of PENDULA_PATH, one a line. "
                "Given a system, lists its settings and presets.",
     .example = "list pendulum",
     .system = SYSTEM_OPTIONAL,
     .options = WRITING,
     .run = command_list},
    {.name = "show",
     .summary = "print a system's source, to copy and change",
     .details = "Prints the model file. For the chain and the solid, prints a file that uses the "
                "system and sets every parameter.",
     .example = "show pendulum -o mine.mech",
     .options = WRITING,
     .run = command_show},
    {.name = "run",
     .summary = "tabulate the motion",
     .details = "Writes t, the coordinates, their rates, the energies, the work, the multipliers "
                "and the watches as CSV, every 0.01 s for 10 s unless told otherwise.",
     .example = "run pendulum theta=170deg --time 20 --plot",
     .options = TIMED | WITH(EVERY),
     .instrument = &instrument_trajectory,
     .run = command_measure},
    {.name = "derive",
     .summary = "print the equations of motion",
     .details = "Prints the Lagrangian, the momenta and the equations of motion as text, as LaTeX, "
                "or as a Python function for SciPy's solve_ivp.",
     .example = "derive double-pendulum --format latex",
     .options = WITH(PRESET) | WITH(FORMAT) | WRITING,
     .run = command_derive},
    {.name = "period",
     .summary = "time a swing or a rotation",
     .details = "Writes the period, the amplitude and the kind of motion: swing, rotation, "
                "irregular or none. Without --time it watches for as long as it needs.",
     .example = "period pendulum theta=1deg:179deg:90 --plot",
     .options = TIMED | WITH(OF),
     .instrument = &instrument_period,
     .run = command_measure},
    {.name = "spectrum",
     .summary = "find the frequencies in a motion",
     .details = "Writes the frequency in Hz, omega and the amplitude, from 200 s of motion unless "
                "told otherwise.",
     .example = "spectrum double-pendulum theta1=5deg theta2=0 --peaks",
     .options = TIMED | WITH(OF) | WITH(EVERY) | WITH(PEAKS),
     .instrument = &instrument_spectrum,
     .run = command_measure},
    {.name = "modes",
     .summary = "find the normal modes about the nearest equilibrium",
     .details = "Writes each mode's omega_squared, omega (empty if it is unstable) and shape, the "
                "lowest first.",
     .example = "modes double-pendulum theta1=0 theta2=0",
     .options = TABLE,
     .instrument = &instrument_modes,
     .run = command_measure},
    {.name = "section",
     .summary = "take a Poincare section, by crossing or by strobe",
     .details = "Writes the columns of run at each rising crossing or each flash of the strobe, "
                "for 200 s unless told otherwise.",
     .example = "section double-pendulum --at 'theta1=0' --time 2000 --plot",
     .options = TIMED | WITH(AT) | WITH(STROBE),
     .needs = WITH(AT) | WITH(STROBE),
     .instrument = &instrument_section,
     .run = command_measure},
    {.name = "lyapunov",
     .summary = "measure how fast neighbouring motions part",
     .details = "Writes the largest Lyapunov exponent in 1/s, over 200 s unless told otherwise.",
     .example = "lyapunov double-pendulum --time 1000",
     .options = TIMED,
     .instrument = &instrument_lyapunov,
     .run = command_measure},
    {.name = "escape",
     .summary = "find when a condition first holds",
     .details = "Writes that time, or an empty cell if it does not come within 100 s or --time.",
     .example = "escape double-pendulum --when 'abs(theta2) > pi'",
     .options = TABLE | WITH(TIME) | WITH(WHEN),
     .needs = WITH(WHEN),
     .instrument = &instrument_escape,
     .run = command_measure},
    {.name = "record",
     .summary = "render the lab to an asciicast, with no terminal",
     .details = "Writes the same cast on every run, in braille and 256 colours unless told "
                "otherwise.",
     .example = "record double-pendulum -o chaos.cast --time 20",
     .system = SYSTEM_OPTIONAL,
     .options = STEPPING | LOOKS | WRITING | WITH(TIME) | WITH(SIZE) | WITH(FPS) | WITH(SCRIPT) |
                WITH(PAUSED),
     .needs = WITH(OUTPUT),
     .run = command_record},
};

const size_t command_count = COUNT(commands);

const Command *command_find(const char *name)
{
    for (size_t i = 1; i < command_count; i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

const char *command_guess(const char *word)
{
    Guess guess = {.word = word};
    for (size_t i = 1; i < command_count; i++)
        guess_consider(&guess, commands[i].name);
    return guess.best;
}
