#include "support/scratch.h"

#include <check.h>
#include <ftw.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static char folder[] = "/tmp/pendula-XXXXXX"; /* short, as the path of a socket must be */

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void)
{
    static bool made;
    if (!made) {
        ck_assert_ptr_nonnull(mkdtemp(folder));
        atexit(remove_folder);
        made = true;
    }
    return folder;
}
