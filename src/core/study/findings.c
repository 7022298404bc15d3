/* What the samples of a search come to, once it has nothing more to try. */
#include "core/study/samples.h"

/* A closed bracket holds a jump if its values keep this share of those a scan's step away. Even a
 * cube root falls below it. */
static const double JUMP = 1e-3;
/* A turning point that keeps less than this share of them, when it is closed, touches 0. */
static const double TOUCH = 1e-9;
/* An optimum within this share of the range from an end, and no better than it, is that end. */
static const double NEAR_END = 1e-5;

/* The largest change of the value between a sample and those about a scan's step to either side. */
static double change_nearby(const Bracketing *search, const Sample *sample)
{
    double step = scan_step(search, sample);
    const Sample *first = search->samples.items;
    const Sample *last = first + search->samples.count - 1;
    const Sample *left = sample;
    const Sample *right = sample;
    while (left > first && isfinite(left[-1].value) && sample->at - left->at < step / 2)
        left--;
    while (right < last && isfinite(right[1].value) && right->at - sample->at < step / 2)
        right++;
    return fmax(fabs(left->value - sample->value), fabs(right->value - sample->value));
}

static bool is_jump(const Bracketing *search, const Sample *a, const Sample *b)
{
    return fmin(fabs(a->value), fabs(b->value)) >
           JUMP * fmin(change_nearby(search, a), change_nearby(search, b));
}

static bool touches_zero(const Bracketing *search, const Sample *sample)
{
    Triple triple = triple_at(search, sample);
    return is_dip(search, triple) && is_closed(search, triple.before, sample) &&
           is_closed(search, sample, triple.after) &&
           fabs(sample->value) <= TOUCH * change_nearby(search, sample);
}

static bool add_root(const Bracketing *search, Findings *findings, const Sample *root)
{
    if (findings->count == 0)
        return LIST_ADD(*findings, (Finding){FOUND_PLAIN, *root, *root});
    const Finding *last = &findings->items[findings->count - 1];
    return (last->kind == FOUND_PLAIN && are_within(search, &last->sample, root, SAME_PLACE)) ||
           LIST_ADD(*findings, (Finding){FOUND_PLAIN, *root, *root});
}

/* Neighbours that are all within the noise of 0 are one root. */
static bool conclude_roots(const Bracketing *search, Findings *findings)
{
    const Sample *end = search->samples.items + search->samples.count;
    bool added = true;
    for (const Sample *a = search->samples.items; added && a < end; a++) {
        const Sample *b = a + 1;
        if (is_zero(search, a)) {
            const Sample *first = a;
            const Sample *best = a;
            for (; a + 1 < end && is_zero(search, a + 1); a++)
                best = cost(search, a + 1) < cost(search, best) ? a + 1 : best;
            added = a->at - first->at > (search->high - search->low) / SCAN_POINTS
                        ? LIST_ADD(*findings, (Finding){FOUND_STRETCH, *first, *a})
                        : add_root(search, findings, best);
        } else if (b < end && changes_sign(a, b) && !is_zero(search, b) &&
                   is_closed(search, a, b)) {
            added = is_jump(search, a, b)
                        ? LIST_ADD(*findings, (Finding){FOUND_NO_ROOT, *a, *b})
                        : add_root(search, findings, cost(search, a) < cost(search, b) ? a : b);
        } else if (touches_zero(search, a)) {
            added = add_root(search, findings, a);
        }
    }
    return added;
}

static Finding judge_optimum(const Bracketing *search, const Sample *best)
{
    const Sample *first = search->samples.items;
    const Sample *last = first + search->samples.count - 1;
    double range = search->high - search->low;
    double equal = cost(search, best) + noise(search, best);
    const Sample *left = best;
    const Sample *right = best;
    while (left > first && cost(search, left - 1) <= equal)
        left--;
    while (right < last && cost(search, right + 1) <= equal)
        right++;
    if (right->at - left->at > 2 * range / SCAN_POINTS)
        return (Finding){FOUND_STRETCH, *left, *right};
    if (left == first && best->at - first->at <= fmax(NEAR_END * range, right->at - best->at))
        return (Finding){FOUND_AT_END, *first, *first};
    if (right == last && last->at - best->at <= fmax(NEAR_END * range, best->at - left->at))
        return (Finding){FOUND_AT_END, *last, *last};
    if (left > first && !isfinite(left[-1].value))
        return (Finding){FOUND_AT_EDGE, *best, left[-1]};
    if (right < last && !isfinite(right[1].value))
        return (Finding){FOUND_AT_EDGE, *best, right[1]};
    double depth = depth_of(search, triple_at(search, best));
    bool abrupt = depth > noise(search, best) && depth > JUMP * change_nearby(search, best);
    return (Finding){abrupt ? FOUND_AT_JUMP : FOUND_PLAIN, *best, *best};
}

/* An end of the range that is alone in having no answer, as rest has no period, is no threshold. */
static bool conclude_thresholds(const Bracketing *search, Findings *findings)
{
    for (size_t i = 0; i + 1 < search->samples.count; i++) {
        const Sample *a = &search->samples.items[i];
        const Sample *b = a + 1;
        bool vanishes = isfinite(a->value);
        bool is_inside = i > 0 && i + 2 < search->samples.count;
        bool is_new =
            findings->count == 0 ||
            !are_within(search, &findings->items[findings->count - 1].sample, b, SAME_PLACE);
        if (is_edge(search, a, b) && is_closed(search, a, b) && is_new && is_inside &&
            !LIST_ADD(*findings, (Finding){FOUND_AT_EDGE, vanishes ? *a : *b, vanishes ? *b : *a}))
            return false;
    }
    return true;
}

bool bracketing_conclude(const Bracketing *search, Findings *findings)
{
    if (search->goal == GOAL_ROOTS)
        return conclude_roots(search, findings);
    if (search->goal == GOAL_THRESHOLDS)
        return conclude_thresholds(search, findings);
    const Sample *best = next_candidate(search, NULL, 0);
    return !best || LIST_ADD(*findings, judge_optimum(search, best));
}
