/* Every key of the lab and of its views, for the help and the manual. */
#pragma once

#include "lab/action.h"

/* Gives the table of that number, counting from 0. False after the last. */
bool lab_key_table(size_t index, ActionTable *table);
