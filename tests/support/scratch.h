/* A folder for a test's files. */
#pragma once

/* Its path. It is made at the first call, and removed when the test's process exits. */
const char *scratch_folder(void);
