#include "support/suite.h"

#include "core/base/document.h"
#include "core/base/spelling.h"

START_TEST(a_users_text_cannot_steer_a_terminal)
{
    Text text = {0};
    /* NOLINTNEXTLINE(misc-misleading-bidirectional): that is what is tested */
    text_add_harmless(&text, "a\x1b[2J\t\xC2\x9B\xE2\x80\xAE\xC0\x9Bé");
    ck_assert_str_eq(text_string(&text), "a?[2J ??\xEF\xBF\xBD\xEF\xBF\xBDé");
    text_destroy(&text);
    Error error;
    error_at(&error, (SourceSpan){"\a.mech", "x\n\x1b y", 4, 1}, "%s", "\r");
    ck_assert_str_eq(error.file, "?.mech");
    ck_assert_str_eq(error.excerpt, "? y");
    ck_assert_str_eq(error.message, "?");
    ck_assert(error.line == 2 && error.column == 3);
}
END_TEST

START_TEST(what_is_not_text_is_refused)
{
    static const char zip[] = "PK\3\4\24\0\6\10word/document.xml";
    Text text = {0};
    Error error;
    ck_assert(!document_decode("a.docx", zip, sizeof zip - 1, &text, &error));
    assert_contains(error.message, "plain text");
    ck_assert(!document_decode("a.rtf", "{\\rtf1 T = 1}", 13, &text, &error));
    ck_assert(!document_read("/", &text, &error));
    assert_contains(error.message, "directory");
    text_destroy(&text);
}
END_TEST

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
    const char *bytes;
    size_t length;
    const char *text;
} encoded[] = {{BYTES("\xEF\xBB\xBFθ\r\ny\rz\x1A"), "θ\ny\nz"},
               {BYTES("\xFF\xFE\xB8\x03\r\0\n\0\x3E\xD8\x90\xDE"), "θ\n🪐"},
               {BYTES("\xFE\xFF\x03\xB8\0x"), "θx"},
               {BYTES("x\0=\0y\0\n"), "x=y"},
               {BYTES("\0x\0=\xDC\0\0y"), "x=\uFFFDy"},
               {BYTES("\x93\x8Akoda\x94 90\xB0 θ \x81 \xE9"), "“Škoda” 90° θ \uFFFD é"},
               {BYTES(""), ""}};

START_TEST(text_is_read_as_people_save_it)
{
    Text text = {0};
    Error error;
    ck_assert(document_decode("a", encoded[_i].bytes, encoded[_i].length, &text, &error));
    ck_assert_str_eq(text_string(&text), encoded[_i].text);
    text_destroy(&text);
}
END_TEST

START_TEST(an_endless_file_is_refused_at_the_limit)
{
    Text text = {0};
    Error error;
    ck_assert(!document_read_within("/dev/zero", 3 << 20, &text, &error));
    assert_contains(error.message, "limit of 3 MiB");
}
END_TEST

START_TEST(the_caret_stands_under_its_word_in_any_script)
{
    const char *source = "振り子 e\u0301 振 x";
    Error error;
    error_at(&error, (SourceSpan){"a.mech", source, 14, 3}, "here");
    ck_assert(error.column == 8 && error.caret == 9 && error.width == 2);
}
END_TEST

START_TEST(only_a_close_name_is_suggested)
{
    static const char *const names[] = {"theta", "theta1", "m", "length"};
    static const char *const cases[][2] = {
        {"tehta", "theta"}, {"M", "m"}, {"lenght", "length"}, {"k", NULL}, {"mass", NULL}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        Guess guess = {.word = cases[i][0]};
        for (size_t k = 0; k < COUNT(names); k++)
            guess_consider(&guess, names[k]);
        ck_assert_pstr_eq(guess.best, cases[i][1]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_users_text_cannot_steer_a_terminal);
    tcase_add_test(tests, what_is_not_text_is_refused);
    ADD_TABLE_TEST(tests, text_is_read_as_people_save_it, encoded);
    tcase_add_test(tests, an_endless_file_is_refused_at_the_limit);
    tcase_add_test(tests, the_caret_stands_under_its_word_in_any_script);
    tcase_add_test(tests, only_a_close_name_is_suggested);
}
