/* Threads that wait to do one job together. */
#pragma once

#include <stddef.h>

typedef struct Crew Crew;

/* Does share number `member`, from 0, of `size`. */
typedef void CrewJob(void *context, size_t member, size_t size);

/* A crew of up to `size`, the caller included: fewer if the system has no more threads to give.
 * NULL, which is a crew of one, if that is all that was asked for or memory ran out. */
Crew *crew_new(size_t size);
void crew_free(Crew *crew);

/* Returns when every member has done its share. */
void crew_run(Crew *crew, CrewJob *job, void *context);
