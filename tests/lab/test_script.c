#include <string.h>

#include "lab/commands/script.h"
#include "support/suite.h"

static void describe(const char *bytes, size_t length, Text *out)
{
    Script script = {0};
    Error error;
    if (!script_parse(&script, "demo", bytes, length, &error))
        error_describe(&error, "pendula", "", out);
    else
        for (size_t i = 0; i < script.cues.count; i++) {
            Cue cue = script.cues.items[i];
            bool key = cue_is(&cue, "key") || cue_is(&cue, "type");
            text_printf(out, "%g %s<%s%s%s", cue.time, key ? "key" : cue.command->name, cue.text,
                        cue.key.control ? "C-" : "", cue.key.shift ? "S-" : "");
            if (key && cue.key.kind == INPUT_CHARACTER)
                text_add_character(out, cue.key.character);
            else if (key)
                text_printf(out, "#%d", (int)cue.key.kind);
            text_add(out, "> ");
        }
    script_destroy(&script);
}

static void expect_reading(const char *bytes, size_t length, const char *reading)
{
    Text text = {0};
    describe(bytes, length, &text);
    ck_assert_str_eq(text_string(&text), reading);
    text_destroy(&text);
}

static const char *const readings[][2] = {
    {"", ""},
    {"# only this\n\n  \t\n", ""},
    {"0 system atwood\n2.5 preset smile\n4 end\n# done",
     "0 system<atwood> 2.5 preset<smile> 4 end<> "},
    {"1 marker A\ncaption B\n+2 marker C\n1:05.5 marker D",
     "1 marker<A> 1 caption<B> 3 marker<C> 65.5 marker<D> "},
    {"at 1 s: marker A\n2s marker B\nAT +.5 Marker: C\n3: MARKER D",
     "1 marker<A> 2 marker<B> 2.5 marker<C> 3 marker<D> "},
    {"+0.1 marker A\n+0.2 marker B\n0.3 marker C", "0.1 marker<A> 0.3 marker<B> 0.3 marker<C> "},
    {"5 set m = 2, l=atan2(1, 2) # why\n", "5 set<m = 2> 5 set<l=atan2(1, 2)> "},
    {"key space P , \"#\" + # why", "0 key< > 0 key<P> 0 key<,> 0 key<#> 0 key<+> "},
    {"key Shift+Left, ctrl-U page–up Esc", "0 key<S-#3> 0 key<C-u> 0 key<#7> 0 key<#10> "},
    {"type \"2 π\" # why", "0 key<2> 0 key< > 0 key<π> "},
    {"caption It's #1 — of \"two\"  ", "0 caption<It's #1 — of \"two\"> "},
    {"caption \"Chaos\" is a word", "0 caption<\"Chaos\" is a word> "},
    {"caption “A \"b\" c” # why", "0 caption<A \"b\" c> "},
    {"caption\ncaption \"\"\ncaption # why", "0 caption<> 0 caption<> 0 caption<> "},
    {"2\u00a0system\tdouble–pendulum # why", "2 system<double-pendulum> "},
    {"system ‘my model.mech’", "0 system<my model.mech> "},
    {"\xEF\xBB\xBF"
     "1 marker A\r\n2 marker B\r3 marker caf\xE9",
     "1 marker<A> 2 marker<B> 3 marker<café> "},
};

START_TEST(lines_become_cues)
{
    expect_reading(readings[_i][0], strlen(readings[_i][0]), readings[_i][1]);
}
END_TEST

START_TEST(utf16_reads_the_same)
{
    static const char bytes[] = "\xFF\xFE"
                                "2\0 \0e\0n\0d\0\r\0\n";
    expect_reading(bytes, sizeof bytes, "2 end<> ");
}
END_TEST

START_TEST(a_mistake_is_shown_over_a_caret)
{
    static const char source[] = "0 marker A\n3  captoin Hello\n";
    expect_reading(source, strlen(source),
                   "demo:2:4: 'captoin' is not a command; did you mean 'caption'?\n"
                   "    3  captoin Hello\n"
                   "       ^~~~~~~\n");
}
END_TEST

static const char *const mistakes[][3] = {
    {"2,5 key a", "demo:1:1:", "decimal point"},
    {"set m = 2,5", "demo:1:11:", "decimal point"},
    {"5 key a\n3 key b", "demo:2:1:", "before the line above"},
    {"-1 key a", "demo:1:1:", "expected a time"},
    {"at noon key a", "demo:1:4:", "expected a time"},
    {"1e3 key a", "demo:1:1:", "expected a time"},
    {"1.2.3 key a", "demo:1:1:", "expected a time"},
    {"1:02:03 key a", "demo:1:1:", "expected a time"},
    {"1:75 key a", "demo:1:1:", "60 seconds"},
    {"2 min key a", "demo:1:3:", "not a command"},
    {"99999999999999999999999 end", "demo:1:1:", "24 hours"},
    {"7 # what?", "demo:1:1:", "needs a command"},
    {"1 key", "demo:1:3:", "as in 'key space'"},
    {"1 key down entr", "demo:1:12:", "did you mean 'enter'"},
    {"1 key 2.5", "demo:1:7:", "use 'type'"},
    {"1 set m 2", "demo:1:7:", "NAME = VALUE"},
    {"1 system -", "demo:1:10:", "expected a name"},
    {"1 layout sceen", "demo:1:10:", "takes scene or full"},
    {"1 restart now", "demo:1:11:", "nothing can follow"},
    {"1 ramp", "demo:1:3:", "as in 'ramp l = 4 over 3'"},
    {"end 20", "demo:1:5:", "goes before"},
    {"5 end\n6 key a", "demo:2:1:", "nothing can follow"},
    {"1 \033[2J", "demo:1:3:", "'?[2J' is not a command"},
};

START_TEST(a_mistake_has_its_place_and_cause)
{
    Text text = {0};
    describe(mistakes[_i][0], strlen(mistakes[_i][0]), &text);
    assert_contains(text_string(&text), mistakes[_i][1]);
    assert_contains(text_string(&text), mistakes[_i][2]);
    text_destroy(&text);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, lines_become_cues, readings);
    tcase_add_test(tests, utf16_reads_the_same);
    tcase_add_test(tests, a_mistake_is_shown_over_a_caret);
    ADD_TABLE_TEST(tests, a_mistake_has_its_place_and_cause, mistakes);
}
