/* Files are written whole or not at all, and never over another unless that is asked for. */
#pragma once

#include "core/base/error.h"

bool store_exists(const char *path);

/* Adds "STEM.EXTENSION", or "STEM-2.EXTENSION" and so on: the first that does not exist. */
void store_fresh_name(const char *stem, const char *extension, Text *out);

bool store_write(const char *path, const Text *content, bool replace, Error *error);
