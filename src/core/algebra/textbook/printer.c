#include "core/algebra/textbook/printer.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/algebra/textbook/fraction.h"

typedef struct {
    const char *open, *close, *times;
    const char *surds[SURD_COUNT];
} Style;

static const Style styles[] = {
    [NOTATION_TEXT] = {"(", ")", " ", {"", "pi", "pi^2", "sqrt(2)", "sqrt(3)"}},
    [NOTATION_UNICODE] = {"(", ")", " ", {"", "π", "π²", "√2", "√3"}},
    [NOTATION_LATEX] = {"\\left(",
                        "\\right)",
                        " ",
                        {"", "\\pi", "\\pi^{2}", "\\sqrt{2}", "\\sqrt{3}"}},
    [NOTATION_PYTHON] = {"(", ")", "*", {"", "np.pi", "np.pi**2", "np.sqrt(2)", "np.sqrt(3)"}}};

static const struct {
    const char *text, *latex, *python;
} functions[] = {[OP_SQRT] = {"sqrt", "\\sqrt", "sqrt"},
                 [OP_ABS] = {"abs", "", "abs"},
                 [OP_SIGN] = {"sign", "\\operatorname{sgn}", "sign"},
                 [OP_SIN] = {"sin", "\\sin", "sin"},
                 [OP_COS] = {"cos", "\\cos", "cos"},
                 [OP_TAN] = {"tan", "\\tan", "tan"},
                 [OP_ASIN] = {"asin", "\\arcsin", "arcsin"},
                 [OP_ACOS] = {"acos", "\\arccos", "arccos"},
                 [OP_ATAN] = {"atan", "\\arctan", "arctan"},
                 [OP_SINH] = {"sinh", "\\sinh", "sinh"},
                 [OP_COSH] = {"cosh", "\\cosh", "cosh"},
                 [OP_TANH] = {"tanh", "\\tanh", "tanh"},
                 [OP_EXP] = {"exp", "\\exp", "exp"},
                 [OP_LOG] = {"ln", "\\ln", "log"},
                 [OP_ERF] = {"erf", "\\operatorname{erf}", "erf"},
                 [OP_CBRT] = {"cbrt", "\\sqrt[3]", "cbrt"},
                 [OP_FLOOR] = {"floor", "", "floor"},
                 [OP_WHERE] = {"if", "\\operatorname{if}", ""},
                 [OP_ATAN2] = {"atan2", "\\operatorname{atan2}", "arctan2"},
                 [OP_MIN] = {"min", "\\min", "minimum"},
                 [OP_MAX] = {"max", "\\max", "maximum"}};

static void add_sum(const Printer *printer, const Poly *poly, bool inner, Text *out);

static void add_bracket(const Printer *printer, const Poly *poly, Text *out)
{
    text_add(out, styles[printer->notation].open);
    add_sum(printer, poly, true, out);
    text_add(out, styles[printer->notation].close);
}

static void add_number(Notation notation, double number, Text *out)
{
    size_t start = out->length;
    text_add_number(out, number);
    char *exponent = out->failed ? NULL : strchr(out->bytes + start, 'e');
    if (!exponent)
        return;
    long power = strtol(exponent + 1, NULL, 10);
    out->length = (size_t)(exponent - out->bytes);
    text_printf(out, notation == NOTATION_LATEX ? " \\cdot 10^{%ld}" : "e%ld", power);
}

static void add_power(Notation notation, ptrdiff_t power, Text *out)
{
    if (power == 1)
        return;
    if (notation == NOTATION_UNICODE && power <= 9)
        text_add_character(out, U"⁰¹²³⁴⁵⁶⁷⁸⁹"[power]);
    else
        text_printf(out,
                    notation == NOTATION_LATEX    ? "^{%td}"
                    : notation == NOTATION_PYTHON ? "**%td"
                                                  : "^%td",
                    power);
}

/* Whether the sum is one name or one whole number. */
static bool is_plain(const Printer *printer, const Poly *poly)
{
    if (poly->count != 1)
        return poly->count == 0;
    Term term = poly->terms[0];
    if (term.monomial->count == 0)
        return term.coefficient > 0 && term.coefficient < 1e6 &&
               term.coefficient == round(term.coefficient);
    Factor factor = term.monomial->factors[0];
    return term.coefficient == 1 && term.monomial->count == 1 && factor.power == 1 &&
           (factor.atom->key.op == ATOM_LEAF || printer->parts[factor.atom->id]);
}

static void add_operand(const Printer *printer, const Poly *poly, Text *out)
{
    if (is_plain(printer, poly))
        add_sum(printer, poly, true, out);
    else
        add_bracket(printer, poly, out);
}

/* a^b, where b is a sum; or, if that is NULL, an odd number of halves. */
static void add_raised(const Printer *printer, const Poly *a, const Poly *b, ptrdiff_t halves,
                       Text *out)
{
    bool latex = printer->notation == NOTATION_LATEX;
    add_operand(printer, a, out);
    text_add(out, latex ? "^{" : printer->notation == NOTATION_PYTHON ? "**" : "^");
    if (!b)
        text_printf(out, latex ? "%td/2" : "(%td/2)", halves);
    else if (latex)
        add_sum(printer, b, true, out);
    else
        add_operand(printer, b, out);
    text_add(out, latex ? "}" : "");
}

static void add_arguments(const Printer *printer, const AtomKey *key, Text *out)
{
    const char *open = styles[printer->notation].open, *close = styles[printer->notation].close;
    if (printer->notation == NOTATION_LATEX && !key->b) {
        bool plain = is_plain(printer, key->a);
        open = key->op == OP_SQRT ? "{" : key->op == OP_ABS ? "\\lvert " : plain ? " " : open;
        close = key->op == OP_SQRT ? "}" : key->op == OP_ABS ? "\\rvert" : plain ? "" : close;
        if (key->op == OP_CBRT || key->op == OP_FLOOR) {
            open = key->op == OP_CBRT ? "{" : "\\lfloor ";
            close = key->op == OP_CBRT ? "}" : "\\rfloor";
        }
    }
    text_add(out, open);
    add_sum(printer, key->a, false, out);
    if (key->b) {
        text_add(out, ", ");
        add_sum(printer, key->b, false, out);
    }
    text_add(out, close);
}

/* A model's own `exp` hides the function, which the language then knows as `Exp`. */
static void add_function_name(const Printer *printer, const char *name, Text *out)
{
    char spelling[sizeof "atan2"] = "";
    memcpy(spelling, name, strnlen(name, sizeof spelling - 1));
    for (char *letter = spelling; *letter && printer->is_taken(printer->model, spelling); letter++)
        *letter = (char)toupper((unsigned char)*letter);
    text_add(out, spelling);
}

/* a > 0; or, where a is 1/2 + sign(u) or 1/2 - sign(u), u >= 0 or u <= 0. */
static void add_condition(const Printer *printer, const Poly *a, Text *out)
{
    static const char *const signs[][2] = {[NOTATION_TEXT] = {">=", "<="},
                                           [NOTATION_UNICODE] = {"≥", "≤"},
                                           [NOTATION_LATEX] = {"\\ge", "\\le"},
                                           [NOTATION_PYTHON] = {">=", "<="}};
    const char *sign = ">";
    for (size_t i = 0; i < 2 && a->count == 2; i++) {
        Term half = a->terms[1 - i], other = a->terms[i];
        if (half.monomial->count > 0 || half.coefficient != 0.5 || fabs(other.coefficient) != 1 ||
            other.monomial->count != 1)
            continue;
        Factor factor = other.monomial->factors[0];
        if (factor.power == 1 && factor.atom->key.op == OP_SIGN &&
            !printer->parts[factor.atom->id]) {
            sign = signs[printer->notation][other.coefficient < 0];
            a = factor.atom->key.a;
            break;
        }
    }
    add_sum(printer, a, true, out);
    text_printf(out, " %s 0", sign);
}

static void add_choice(const Printer *printer, const AtomKey *key, Text *out)
{
    const Style *style = &styles[printer->notation];
    bool python = printer->notation == NOTATION_PYTHON;
    if (printer->notation == NOTATION_LATEX)
        text_add(out, functions[OP_WHERE].latex);
    else if (!python)
        add_function_name(printer, functions[OP_WHERE].text, out);
    text_add(out, style->open);
    if (python) {
        add_sum(printer, key->b, false, out);
        text_add(out, " if ");
    }
    add_condition(printer, key->a, out);
    if (!python) {
        text_add(out, ", ");
        add_sum(printer, key->b, false, out);
    }
    text_printf(out, "%s 0%s", python ? " else" : ",", style->close);
}

static void add_function(const Printer *printer, const AtomKey *key, ptrdiff_t power, Text *out)
{
    Notation notation = printer->notation;
    if (key->op == OP_WHERE) {
        add_choice(printer, key, out);
        add_power(notation, power, out);
        return;
    }
    /* Bars around more than a name could be misread, where they nest. */
    if (key->op == OP_ABS && (notation == NOTATION_TEXT || notation == NOTATION_UNICODE) &&
        is_plain(printer, key->a)) {
        text_add(out, "|");
        add_sum(printer, key->a, false, out);
        text_add(out, "|");
        add_power(notation, power, out);
        return;
    }
    if (notation == NOTATION_PYTHON)
        text_printf(out, "%s.%s", key->op == OP_ERF ? "math" : "np", functions[key->op].python);
    else if (notation == NOTATION_UNICODE && key->op == OP_SQRT)
        text_add(out, "√");
    else if (notation == NOTATION_LATEX)
        text_add(out, functions[key->op].latex);
    else
        add_function_name(printer, functions[key->op].text, out);
    bool power_first = (notation == NOTATION_LATEX || notation == NOTATION_UNICODE) &&
                       key->op != OP_SQRT && key->op != OP_ABS && key->op != OP_CBRT &&
                       key->op != OP_FLOOR;
    add_power(notation, power_first ? power : 1, out);
    add_arguments(printer, key, out);
    add_power(notation, power_first ? 1 : power, out);
}

static const char *leaf_name(const Printer *printer, const Atom *atom)
{
    const Node *node = &printer->algebra->graph->nodes[atom->key.leaf];
    return printer->names[node->kind][node->index];
}

/* An atom written out, to a positive power. */
static void add_contents(const Printer *printer, const Atom *atom, ptrdiff_t power, Text *out)
{
    const AtomKey *key = &atom->key;
    if (key->op == ATOM_LEAF) {
        text_add(out, leaf_name(printer, atom));
    } else if (key->op == ATOM_BRACKET) {
        add_bracket(printer, key->a, out);
    } else if (key->op == OP_POW) {
        text_add(out, power > 1 ? styles[printer->notation].open : "");
        add_raised(printer, key->a, key->b, 0, out);
        text_add(out, power > 1 ? styles[printer->notation].close : "");
    } else {
        if (key->op == OP_SQRT && power > 1 && power % 2)
            add_raised(printer, key->a, NULL, power, out);
        else
            add_function(printer, key, power, out);
        return;
    }
    add_power(printer->notation, power, out);
}

/* m g l, then coordinates, rates and accelerations, and functions last: m r^2 phi' sin(theta). */
static uint64_t place_in_product(const Printer *printer, const Atom *atom)
{
    static const uint64_t groups[] = {
        [TIER_NUMBER] = 0,     [TIER_SETTING] = 0, [TIER_MULTIPLIER] = 1,  [TIER_TIME] = 2,
        [TIER_COORDINATE] = 3, [TIER_RATE] = 5,    [TIER_ACCELERATION] = 7};
    bool leaf = atom->key.op == ATOM_LEAF;
    uint64_t group = groups[atom->lead >> TIER_SHIFT] + (!leaf && (atom->uses & USES_MOTION));
    if (!leaf && atom->key.op != ATOM_BRACKET && !printer->parts[atom->id])
        group = 8;
    return group << 56 | (uint64_t)atom->lead << 8 | atom->key.op;
}

/* What stands above or below a fraction's line. */
typedef struct {
    double number;
    Surd surd;
    Factor factors[FACTOR_LIMIT];
    size_t count;
} Product;

static void product_insert(const Printer *printer, Product *product, Factor factor)
{
    size_t at = product->count++;
    uint64_t place = place_in_product(printer, factor.atom);
    for (; at > 0 && place_in_product(printer, product->factors[at - 1].atom) > place; at--)
        product->factors[at] = product->factors[at - 1];
    product->factors[at] = factor;
}

static size_t product_length(const Product *product)
{
    return product->count + (product->number != 1) + (product->surd != SURD_NONE);
}

/* LaTeX would run a name of several letters into its neighbours. */
static bool needs_gap(const Printer *printer, const Product *product, size_t at)
{
    const Atom *atom = product->factors[at].atom;
    return printer->notation == NOTATION_LATEX && atom->key.op == ATOM_LEAF &&
           strstr(leaf_name(printer, atom), "\\mathit");
}

static void add_product(const Printer *printer, const Product *product, Text *out)
{
    const Style *style = &styles[printer->notation];
    const char *between = "";
    if (product->number != 1 || product_length(product) == 0) {
        add_number(printer->notation, product->number, out);
        between = style->times;
    }
    if (product->surd != SURD_NONE) {
        text_printf(out, "%s%s", between, style->surds[product->surd]);
        between = style->times;
    }
    for (size_t i = 0; i < product->count; i++, between = style->times) {
        Factor factor = product->factors[i];
        const char *name = printer->parts[factor.atom->id];
        bool gap = i > 0 && (needs_gap(printer, product, i - 1) || needs_gap(printer, product, i));
        text_printf(out, "%s%s%s", gap ? "\\," : "", between, name ? name : "");
        if (name)
            add_power(printer->notation, factor.power, out);
        else
            add_contents(printer, factor.atom, factor.power, out);
    }
}

/* The fraction that leads 1/2 m v^2. */
static void add_leading_fraction(Notation notation, double above, double below, Text *out)
{
    if (notation == NOTATION_UNICODE && above == 1 && (below == 2 || below == 4))
        text_add(out, below == 2 ? "½" : "¼");
    else
        text_printf(out, notation == NOTATION_LATEX ? "\\tfrac{%g}{%g}" : "%g/%g", above, below);
    text_add(out, styles[notation].times);
}

static void add_quotient(const Printer *printer, const Product *above, const Product *below,
                         Text *out)
{
    bool latex = printer->notation == NOTATION_LATEX, several = product_length(below) > 1;
    const Product *sides[] = {above, below};
    for (size_t i = 0; i < COUNT(sides); i++) {
        const Factor *only = sides[i]->factors;
        if (latex)
            text_add(out, i ? "}{" : "\\frac{");
        else if (i)
            text_add(out, several ? "/(" : "/");
        if (latex && sides[i]->count == 1 && product_length(sides[i]) == 1 && only->power == 1 &&
            only->atom->key.op == ATOM_BRACKET && !printer->parts[only->atom->id])
            add_sum(printer, only->atom->key.a, true, out);
        else
            add_product(printer, sides[i], out);
    }
    text_add(out, latex ? "}" : several ? ")" : "");
}

/* Without its sign. */
static void add_term(const Printer *printer, Term term, Text *out)
{
    Fraction fraction =
        fraction_of(fabs(term.coefficient), printer->plain_numbers ? SURD_NONE : SURD_COUNT - 1);
    Product above = {.number = fraction.numerator, .surd = fraction.surd};
    Product below = {.number = fraction.denominator};
    for (size_t i = 0; i < term.monomial->count; i++) {
        Factor factor = term.monomial->factors[i];
        product_insert(printer, factor.power > 0 ? &above : &below,
                       (Factor){factor.atom, labs(factor.power)});
    }
    if (below.count == 0 && below.number != 1 && above.count > 0) {
        add_leading_fraction(printer->notation, above.number, below.number, out);
        above.number = below.number = 1;
    }
    if (product_length(&below))
        add_quotient(printer, &above, &below, out);
    else
        add_product(printer, &above, out);
}

static int by_place(const void *left, const void *right)
{
    return monomial_compare(((const Term *)left)->monomial, ((const Term *)right)->monomial);
}

/* In brackets, sines and cosines come last: psi' + phi' cos(theta). */
static int by_place_in_bracket(const void *left, const void *right)
{
    int order = ((const Term *)left)->monomial->swings - ((const Term *)right)->monomial->swings;
    return order ? order : by_place(left, right);
}

/* Which term to open with: in brackets a positive constant, as in 1 + x^2 or M + m x^2;
 * otherwise the first that is positive, unless that would displace an acceleration. */
static size_t opening_term(const Term *terms, size_t count, bool inner)
{
    size_t positive = NOT_FOUND;
    for (size_t i = 0; i < count && !(terms[0].monomial->uses & USES_ACCELERATION); i++) {
        if (terms[i].coefficient < 0)
            continue;
        if (inner && terms[i].monomial->count == 0)
            return i;
        if (inner && !(terms[i].monomial->uses & USES_MOTION) &&
            (terms[0].monomial->uses & USES_MOTION) && terms[0].monomial->count > 1)
            return i;
        positive = positive == NOT_FOUND ? i : positive;
    }
    return positive == NOT_FOUND ? 0 : positive;
}

static void add_sum(const Printer *printer, const Poly *poly, bool inner, Text *out)
{
    Term *terms = array_new(poly->count, sizeof *terms);
    if (!terms) {
        out->failed = true;
        return;
    }
    memcpy(terms, poly->terms, poly->count * sizeof *terms);
    qsort(terms, poly->count, sizeof *terms, inner ? by_place_in_bracket : by_place);
    size_t first = opening_term(terms, poly->count, inner);
    for (size_t i = 0; i < poly->count; i++) {
        Term term = terms[i == 0 ? first : i <= first ? i - 1 : i];
        if (term.coefficient < 0)
            text_add(out, i ? " - " : "-");
        else if (i)
            text_add(out, " + ");
        add_term(printer, term, out);
    }
    text_add(out, poly->count ? "" : "0");
    free(terms);
}

void printer_sum(const Printer *printer, const Poly *poly, Text *out)
{
    add_sum(printer, poly, false, out);
}

void printer_part(const Printer *printer, const Atom *atom, Text *out)
{
    if (atom->key.op == ATOM_BRACKET)
        add_sum(printer, atom->key.a, true, out);
    else
        add_contents(printer, atom, 1, out);
}
