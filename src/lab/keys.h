/* Which action or command a key gives. */
#pragma once

#include "lab/commands/named_command.h"

/* A view's own keys; none for NULL. */
ActionTable keys_of_view(const ViewKind *kind);

/* Those of the view that has the keys now, which come before any command. */
ActionTable lab_view_keys(const Lab *lab);

/* The command that the key gives now, or NULL; and which of its keys that is. */
const NamedCommand *lab_find_command(const Lab *lab, Input input, int *which);
