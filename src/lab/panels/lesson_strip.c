/* The step of a lesson, above the picture. */
#include <string.h>

#include "draw/print.h"
#include "lab/panels/panels.h"

enum { MARGIN = 2, OPTION_GAP = 3 };

/* As print_wrapped, but what stands `between backquotes` is for the student to type: it stands out,
 * and is not broken. */
static int print_marked(const Canvas *page, int y, Ink ink, const char *text)
{
    Text word = {0};
    int x = 0;
    while (*text) {
        int gap = (int)strspn(text, " ");
        if (!*(text += gap))
            break;
        const char *closing = *text == '`' ? strchr(text + 1, '`') : NULL;
        const char *end = closing ? closing : text + 1 + strcspn(text + 1, " `");
        text += closing != NULL;
        text_clear(&word);
        text_add_bytes(&word, text, (size_t)(end - text));
        text = end + (closing != NULL);
        int width = print_width(page->look, text_string(&word));
        bool breaks = x > 0 && x + gap + width > page->area.width;
        x = breaks || x == 0 ? 0 : x + gap;
        y += breaks;
        if (width > page->area.width)
            y = print_wrapped(page, y, closing ? INK_ACCENT : ink, text_string(&word)) - 1;
        else
            print(page, x, y, closing ? INK_ACCENT : ink, text_string(&word));
        x += width;
    }
    text_destroy(&word);
    return y + (x > 0);
}

/* They run on along the question's last row, and break between one and the next. */
static int draw_options(const Canvas *page, int x, int y, const LessonPart *part)
{
    for (size_t i = 0; i < part->option_count; i++) {
        int width = 3 + print_width(page->look, part->options[i]);
        if (x > 0 && x + width > page->area.width) {
            x = 0;
            y++;
        }
        print_format(page, x, y, INK_ACCENT, "%c)", 'a' + (int)i);
        Canvas words = canvas_part(page, (Rect){x + 3, 0, page->area.width, page->area.height});
        int end = print_wrapped(&words, y, INK_TEXT, part->options[i]);
        x = end > y + 1 ? page->area.width : x + width + OPTION_GAP;
        y = end > y ? end - 1 : y;
    }
    return y + 1;
}

static int draw_question(const Canvas *page, int y, const LessonPart *part)
{
    int end = print_wrapped(page, y, INK_STRONG, part->question);
    int x = print_width(page->look, part->question) + OPTION_GAP, all = x;
    for (size_t i = 0; i < part->option_count; i++)
        all += 3 + print_width(page->look, part->options[i]) + (i > 0 ? OPTION_GAP : 0);
    if (part->option_count == 0)
        return end;
    return all <= page->area.width ? draw_options(page, x, y, part)
                                   : draw_options(page, 0, end, part);
}

static int draw_part(const Attempt *attempt, const Canvas *page)
{
    const LessonPart *part = attempt_part(attempt);
    const Response *response = &attempt->responses[attempt->at];
    int y = print_marked(page, 0, INK_TEXT, attempt->lesson->steps.items[part->step - 1]);
    if (part_is_question(part))
        y = draw_question(page, y, part);
    Text words = {0};
    bool settled = part_is_question(part) && attempt_is_settled(attempt, attempt->at);
    if (response->try_count > 0 && (settled || !part_is_marked(part)))
        text_printf(&words, "You answered: %s%s", response->tries[response->try_count - 1],
                    !part_is_marked(part) ? ""
                    : response->right     ? " (right)"
                                          : " (wrong)");
    else if (response->hints_shown > 0)
        text_printf(&words, "Hint: %s", part->hints[response->hints_shown - 1]);
    y = print_marked(page, y, INK_WARNING, text_string(&words));
    text_destroy(&words);
    return y;
}

static int draw_ending(const Overview *lab, const Canvas *page)
{
    Tally tally = attempt_tally(lab->attempt);
    Text words = {0};
    text_printf(&words, "That is the end. You have %zu of %zu right", tally.score, tally.out_of);
    if (tally.unanswered > 0)
        text_printf(&words, ", and left %zu unanswered: B goes back", tally.unanswered);
    text_printf(&words, ".\n%s",
                lab->attempt->up_to_date ? "Your work has been handed in; q quits."
                : lab->can_hand_in       ? "Press A to hand in your work."
                                         : "m picks another lesson.");
    int y = print_wrapped(page, 0, INK_STRONG, text_string(&words));
    text_destroy(&words);
    return y;
}

int draw_lesson_strip(const Overview *lab, const Canvas *canvas)
{
    if (!lab->attempt)
        return 0;
    Canvas page = canvas_part(
        canvas, (Rect){MARGIN, 0, canvas->area.width - MARGIN - 1, canvas->area.height});
    int rows =
        attempt_part(lab->attempt) ? draw_part(lab->attempt, &page) : draw_ending(lab, &page);
    for (int y = 0; y < rows; y++)
        canvas_put(canvas, 0, y, canvas_glyph(canvas, U'┃', '|'), INK_ACCENT);
    return rows;
}
