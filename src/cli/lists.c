#include "cli/lists.h"

#include <ctype.h>
#include <string.h>

#include "draw/must.h"

static void add_part(const char *start, const char *end, Arena *arena, Words *parts)
{
    start += strspn(start, " ");
    while (end > start && end[-1] == ' ')
        end--;
    size_t length = end > start ? (size_t)(end - start) : 0;
    must_succeed(LIST_ADD(*parts, must(arena_string(arena, start, length))));
}

static bool is_in_comparison(const char *text, const char *at)
{
    return *at == '=' && (at[1] == '=' || (at > text && strchr("<>=!", at[-1])));
}

void split_list(const char *text, char separator, Arena *arena, Words *parts)
{
    const char *start = text;
    const char *at = text;
    for (size_t depth = 0; *at; at++) {
        depth += *at == '(' || *at == '[';
        depth -= depth > 0 && (*at == ')' || *at == ']');
        if (*at == separator && depth == 0 && !is_in_comparison(text, at)) {
            add_part(start, at, arena, parts);
            start = at + 1;
        }
    }
    add_part(start, at, arena, parts);
}

bool has_decimal_comma(const char *text)
{
    size_t depth = 0;
    bool in_name = false;
    for (const char *at = text; *at; at++) {
        bool after_number = at > text && isdigit((unsigned char)at[-1]) && !in_name;
        if (*at == ',' && depth == 0 && after_number && isdigit((unsigned char)at[1]))
            return true;
        depth += *at == '(' || *at == '[';
        depth -= depth > 0 && (*at == ')' || *at == ']');
        in_name = isalpha((unsigned char)*at) || *at == '_' || (*at & 0x80) ||
                  (in_name && isdigit((unsigned char)*at));
    }
    return false;
}
