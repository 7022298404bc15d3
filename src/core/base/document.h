/* Text files as people save them, turned into UTF-8 with LF line ends. */
#pragma once

#include "core/base/error.h"
#include "core/base/text.h"

enum { DOCUMENT_SIZE_LIMIT = 1 << 20 };

/* Accepts UTF-8 and UTF-16 with or without a byte-order mark, stray Windows-1252 bytes, and CR or
 * CRLF. Refuses what is not text or is past the limit. Adds to `out`; `name` is for messages. */
bool document_decode(const char *name, const char *bytes, size_t length, Text *out, Error *error);

/* Reads and decodes a file; "-" is standard input. */
bool document_read(const char *path, Text *out, Error *error);

/* The same with another limit, in bytes: a whole number of MiB. */
bool document_decode_within(const char *name, const char *bytes, size_t length, size_t limit,
                            Text *out, Error *error);
bool document_read_within(const char *path, size_t limit, Text *out, Error *error);
