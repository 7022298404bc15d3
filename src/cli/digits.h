/* Numbers for tables, where printf and strtod would take longer than the physics. */
#pragma once

#include "core/base/text.h"

/* Adds the same bytes as text_add_number, about ten times as fast for everyday sizes. */
void digits_add(Text *text, double number);
