#include "collect/process/jobs.h"

struct jobs jobs_for(const struct campaign *campaign, const struct settings *settings)
{
    /* Beside the campaign, ./bench may be the work tree's, which would then stand for every commit.
     */
    const char *folder = settings->starts_in_tree ? settings->cwd : campaign->folder;
    struct job measured = {settings->command.words, settings->prefix,     settings->env,
                           .folder = folder,        .cwd = settings->cwd, .cpus = settings->cpus};
    struct jobs jobs = {measured};
    if (settings->server.command.words.count) {
        jobs.server = measured;
        jobs.server.words = settings->server.command.words;
        jobs.command = (struct job){settings->command.words, .env = settings->shared_env,
                                    .folder = folder, .cwd = settings->cwd};
    }
    jobs.command.input = settings->stdin_path;
    jobs.command.timeout = settings->timeout;
    jobs.command.launcher = settings->launcher.kind ? &settings->launcher : NULL;
    jobs.command.ok_exit = settings->ok_exit;
    return jobs;
}

struct job *jobs_measured(struct jobs *jobs)
{
    return jobs->server.words.count ? &jobs->server : &jobs->command;
}

struct job job_for_hook(const struct campaign *campaign, const struct hook *hook,
                        const struct pairs *env)
{
    return (struct job){hook->command.words, .env = *env, .folder = campaign->folder,
                        .cwd = campaign->folder, .timeout = hook->timeout};
}

const struct pairs *hook_variables(const struct settings *settings, enum hook_kind kind)
{
    /* A hook of the whole campaign must not get the variables of whichever target came first. */
    bool is_shared =
        (kind == HOOK_SETUP || kind == HOOK_TEARDOWN) && !settings->hooks[kind].of_target;
    return is_shared ? &settings->shared_env : &settings->env;
}
