#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "support/suite.h"
#include "term/key_decoder.h"

static void describe(const Heard *heard, Text *out)
{
    static const char *const names[] = {
        "",    "up",  "down", "left", "right", "home", "end",     "pgup",     "pgdn",      "enter",
        "esc", "tab", "bs",   "del",  "press", "drag", "release", "wheel-up", "wheel-down"};
    for (size_t i = 0; i < heard->inputs.count; i++) {
        Input input = heard->inputs.items[i].input;
        text_add(out, heard->inputs.items[i].pasted ? "+" : "");
        text_printf(out, "%s%s%s", input.control ? "C-" : "", input.shift ? "S-" : "",
                    names[input.kind]);
        if (input.kind == INPUT_CHARACTER)
            text_add_character(out, input.character);
        if (input.kind >= INPUT_MOUSE_PRESS)
            text_printf(out, "@%d,%d", input.x, input.y);
        text_add(out, " ");
    }
    for (int i = 0; i < heard->replies; i++)
        text_add(out, "reply ");
    if (heard->background != BACKGROUND_UNKNOWN)
        text_add(out, heard->background == BACKGROUND_DARK ? "dark " : "light ");
}

static const struct {
    const char *bytes, *meaning;
} cases[] = {
    {"a Z?", "a   Z ? "},
    {"θ°", "θ ° "},
    {"\033[A\033OB\033[D\033OC", "up down left right "},
    {"\033[1;2D\033[1;5C\033[Z", "S-left C-right S-tab "},
    {"\033[H\033[F\033[1~\033[4~\033[5~\033[6~\033[3~", "home end home end pgup pgdn del "},
    {"\r\n\t", "enter enter tab "},
    {"\177\b", "bs bs "},
    {"\025\014", "C-u C-l "},
    {"\033Oq\033On\033Ou\033Om\033OM", "1 . 5 - enter "},
    {"\033[<0;12;5M\033[<0;12;5m", "press@11,4 release@11,4 "},
    {"\033[<32;250;60M\033[<32;251;61M", "drag@250,60 "},
    {"\033[<64;3;4M\033[<65;3;4M", "wheel-up@2,3 wheel-down@2,3 "},
    {"\033[M #$\033[M##$", "press@2,3 release@2,3 "},
    {"\033[<2;3;4M\033[<2;3;4m", ""},
    {"\033[0n", "reply "},
    {"a\033[0nb\033[0n", "a b reply reply "},
    {"\033", "esc "},
    {"\033\033[0n", "esc reply "},
    {"\033\033\033[A", "esc esc up "},
    {"\033q", "esc q "},
    {"\033[", "esc [ "},
    {"\033[\033[0n", "esc [ reply "},
    {"\033]]q", "esc ] ] q "},
    {"\033Pq", "esc P q "},
    {"\033]11;rgb:ffff/ffff/dddd\033\\\033[0nq", "q reply light "},
    {"\033]11;rgb:1c/1c/2b\aq", "q dark "},
    {"\033]11;rgba:fdf6/f6f6/e3e3/ffff\033\033[0n", "esc reply light "},
    {"\033]11;rgb:ff\aq", "q "},
    {"\033]10;rgb:ff/ff/ff\a", ""},
    {"a\033[200~θ\r\n\tq\r\033[201~b\r", "a +θ +  +q b enter "},
    {"\033[200~\033[A\025\177\033[0nx\033\033[201~y", "+x y reply "},
    {"\033\033[200~x\033[201~\033[201~y", "esc +x y "},
    {"\033[1;", ""},
    {"\033[12;40R\033OR\033[15~\033[?62;4c\033[I", ""},
    {"\033[1;2;3;4;5;6;7;8;9;1;2;3;4;5;6;7;8;9;1;2xq", "q "},
    {"\033[;;;;;;;;;;;;;;;;;;;xq", "q "},
    {"\033[?P\033[ P\033[<P\033[7$q\033\233?", "q ? "},
    {"\xE9q", "q "},
};

static void expect_meaning(const char *type, const char *bytes, size_t cut, const char *meaning)
{
    Keys *keys = keys_new(type);
    Heard heard = {0};
    keys_feed(keys, bytes, cut, &heard);
    keys_feed(keys, bytes + cut, strlen(bytes) - cut, &heard);
    keys_give_up(keys, &heard);
    Text text = {0};
    describe(&heard, &text);
    ck_assert_str_eq(text_string(&text), meaning);
    text_destroy(&text);
    free(heard.inputs.items);
    keys_free(keys);
}

START_TEST(bytes_mean_the_same_wherever_they_are_cut)
{
    for (size_t cut = 0; cut < strlen(cases[_i].bytes); cut++) {
        expect_meaning("xterm-256color", cases[_i].bytes, cut, cases[_i].meaning);
        expect_meaning("screen", cases[_i].bytes, cut, cases[_i].meaning);
    }
}
END_TEST

START_TEST(a_terminal_keeps_its_own_keys)
{
    /* libtermkey gives up on terminfo if the search starts in a home that it may not enter. */
    unsetenv("HOME");
    expect_meaning("linux", "\033[[A\033[1~\177", 0, "home bs ");
    expect_meaning("rxvt", "\033[7~\033[d", 0, "home S-left ");
    expect_meaning("vt52", "\033A\033D", 0, "up left ");
    expect_meaning("vt100", "\033OA\033[B\b", 0, "up down bs ");
    /* Where this entry is installed, one of its keys starts with another. */
    expect_meaning("hp2392", "q", 0, "q ");
}
END_TEST

START_TEST(escape_is_awaited_briefly_and_a_sequence_longer)
{
    Keys *keys = keys_new("xterm-256color");
    Heard heard = {0};
    ck_assert(isinf(keys_patience(keys, true)));
    keys_feed(keys, "\033", 1, &heard);
    ck_assert_double_le(keys_patience(keys, false), 0.1);
    ck_assert_double_ge(keys_patience(keys, true), 0.5);
    keys_feed(keys, "[0", 2, &heard);
    ck_assert_double_ge(keys_patience(keys, false), 0.5);
    keys_feed(keys, "n", 1, &heard);
    ck_assert(isinf(keys_patience(keys, true)));
    ck_assert_uint_eq(heard.inputs.count, 0);
    keys_free(keys);
}
END_TEST

START_TEST(a_reply_is_heard_after_any_noise)
{
    static const char alphabet[] =
        "\033\033\033[[]];;;019<MmOP\\\a~?$ \x90\x9b\x9d\xc3\xe2\xf0\x80";
    uint64_t seed = 1;
    Keys *keys = keys_new("xterm-256color");
    Heard heard = {0};
    for (int round = 1; round <= 20000; round++) {
        for (int i = 0; i < round % 40; i++)
            keys_feed(keys, &alphabet[(size_t)random_between(&seed, 0, sizeof alphabet)], 1,
                      &heard);
        keys_feed(keys, "\033[0nq", 5, &heard);
        if (heard.replies != round ||
            heard.inputs.items[heard.inputs.count - 1].input.character != 'q')
            ck_abort_msg("lost in round %d", round);
        heard.inputs.count = 0;
    }
    free(heard.inputs.items);
    keys_free(keys);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, bytes_mean_the_same_wherever_they_are_cut, cases);
    tcase_add_test(tests, a_terminal_keeps_its_own_keys);
    tcase_add_test(tests, escape_is_awaited_briefly_and_a_sequence_longer);
    tcase_add_test(tests, a_reply_is_heard_after_any_noise);
}
