/*
 * The folder STORE.slurm, through which a job array's shards hand in their runs. N is a shard.
 *
 *     job                 the job as sbatch named it, and on a second line its number of shards
 *     shard.sh, counted   what each shard runs, and the tally that it starts from
 *     submission          two lines that say what the array is for, and then the campaign's text
 *     N.*.jsonl           the records of one start of the shard, locked while it runs
 *     N.log, N.ended      what the shard said; and its word that it writes no more
 *     kept.*.jsonl        records of an earlier array's shard that never gave that word
 */
#ifndef PB_CLUSTER_SHARD_FILES_H
#define PB_CLUSTER_SHARD_FILES_H

#include "store/lib/base/error.h"
#include "store/lib/base/strings.h"

#define SUBMISSION_FILE "submission"

/* The contents of one of those files, or "". */
char *shard_files_text(struct arena *arena, const char *folder, const char *name);

bool shard_files_write_job(const char *folder, const char *job, size_t shards, struct error *error);
/* NULL if there is none. */
const char *shard_files_read_job(struct arena *arena, const char *folder);

/* The paths of all files of records. */
struct strings shard_files_records(struct arena *arena, const char *folder);
uint64_t shard_files_count_runs(const char *folder);
/* The shards that are known to run. Without locks across nodes, that is none. */
size_t shard_files_count_writers(const char *folder);
/* The job's shards that have not said that they ended, whether or not they began. */
size_t shard_files_count_unended(const char *folder);
/* An error with which a log ends, after the log's path; or NULL. */
const char *shard_files_last_words(struct arena *arena, const char *folder);

/* Deletes the file `submission`. */
void shard_files_close_submission(const char *folder);

/* These two delete the records of shards that have ended, so gather those first. */

/* Readies the folder for a new array. */
bool shard_files_make_room(const char *folder, struct error *error);
/* Leaves logs that say something, and other shards' records. Returns whether the folder has gone.
 */
bool shard_files_remove(const char *folder);

#endif
