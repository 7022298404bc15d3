/* The Tab key in a real bash. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "term/expect.h"

/* What is typed before Tab, and the line after it. */
static const char *const completions[][2] = {
    {"lya", "lyapunov "},
    {"elastic-", "elastic-pendulum "},
    {"run --time 5 ri", "run --time 5 rig.mech "},
    {"show teach", "show teachers-own "},
    {"run my", "run my\\ rig.mech "},
    {"run my\\ rig.mech he", "run my\\ rig.mech heft="},
    {"run 'rig.mech' g=1 --dt 0.1 theta_", "run 'rig.mech' g=1 --dt 0.1 theta_dot="},
    {"run --ev", "run --every "},
    {"--kio", "--kiosk "},
    {"run --kio", "run --kio"},
    {"atwood --preset smi", "atwood --preset smile "},
    {"atwood --method=ga", "atwood --method=gauss "},
    {"derive atwood --format la", "derive atwood --format latex "},
    {"record --script note", "record --script notes.txt "},
    {"run note", "run note"},
    {"lesson plan", "lesson planet "},
    {"lesson min", "lesson mine.lesson "},
    {"lesson planet --hand-in cl", "lesson planet --hand-in class/"},
    {"results cl", "results class/"},
    {"results ri", "results ri"},
    {"fit rig.mech no", "fit rig.mech notes.txt "},
    {"fit rig.mech notes.txt --free g,hef", "fit rig.mech notes.txt --free g,heft"},
    {"help ru", "help run "},
    {"hel", "help "},
    {"period rig.mech --of cl", "period rig.mech --of clock "},
    {"period rig.mech --of th", "period rig.mech --of theta"},
    {"run rig.mech --columns t,kin", "run rig.mech --columns t,kinetic"},
    {"escape rig.mech --when 'theta > he", "escape rig.mech --when 'theta > heft'"},
    {"run chain solver=de", "run chain solver=dense "},
    {"run two", "run two\\ words "},
    {"run two\\ w", "run two\\ words "},
    {"run 'two w", "run 'two words' "},
    {"run 'two words' he", "run 'two words' heft="},
    {"run ~/rig.mech -o not", "run ~/rig.mech -o notes.txt "},
    {"run ~/rig.mech he", "run ~/rig.mech heft="},
};

START_TEST(tab_completes_each_kind_of_word)
{
    if (!has_program("bash"))
        return;
    ck_assert_int_eq(mkdir("class", 0700), 0);
    write_rig("class/teachers-own.mech", "Own");
    write_rig("class/$(>expanded).mech", "Odd");
    write_rig("class/two words.mech", "Spaced");
    write_rig("mine.lesson", "Lesson");
    write_rig("my rig.mech", "Mine");
    write_rig("notes.txt", "Notes");
    Session *session = session_start("PENDULA_PATH=class INPUTRC=/dev/null "
                                     "exec bash --rcfile '" SOURCE_DIR "/src/cli/completion.bash'",
                                     (Link){0});
    session_type(session, "PS1='$((6 * 7)) '\r");
    AWAIT(session, shows(session, "\n42 "));
    for (size_t i = 0; i < COUNT(completions); i++) {
        char keys[128], line[128];
        snprintf(keys, sizeof keys, "\025pendula %s\t|", completions[i][0]);
        snprintf(line, sizeof line, "42 pendula %s| ", completions[i][1]);
        session_type(session, keys);
        AWAIT(session, shows(session, line));
    }
    ck_assert_int_ne(access("expanded", F_OK), 0);
    session_free(session);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, tab_completes_each_kind_of_word);
}
