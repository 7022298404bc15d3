/* `pendula --complete LINE`, which completion.bash asks what the last word of LINE could become.
 *
 * The first line of the answer is "words", "stems" (which take no space after them) or "files
 * PATTERN" (which the shell looks for itself). The second is the part of the word that is being
 * completed, without its quotes. Each further line is a name that starts with that part. */
#pragma once

#include "cli/command.h"

Status complete(const char *line);
