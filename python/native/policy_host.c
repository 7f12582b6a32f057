// The policy host by which the command, when it runs within Python, plays .py files.
#include "learner.h"

#include <botwright/lab.h>

#include <stdlib.h>

/// Python makes it, and keeps it until it is closed.
struct policy {
    bot_policy public;
    const char *name, *state;
    const bot_param *params;
    size_t param_count;
    learner_policy *tick;
    struct learner *learner;
};

typedef struct policy *policy_opener(const char *path, const char *source, size_t size,
                                     bot_error *error);
typedef void policy_closer(struct policy *policy);

// A process has one Python.
static policy_opener *open_in_python;
static policy_closer *close_in_python;

BOT_API void policy_host_connect(policy_opener *opener, policy_closer *closer);

void policy_host_connect(policy_opener *opener, policy_closer *closer)
{
    open_in_python = opener;
    close_in_python = closer;
}

static bot_status open_policy(const char *path, const char *source, size_t size,
                              bot_policy **policy, bot_error *error)
{
    bot_fail(error, BOT_ERROR_FORMAT, "cannot run %s", path);
    *policy = (bot_policy *)open_in_python(path, source, size, error);
    return *policy ? BOT_OK : BOT_ERROR_FORMAT;
}

static const bot_def *extend(bot_policy *public, const bot_def *base)
{
    struct policy *policy = (struct policy *)public;
    bot_def named = *base;
    named.name = policy->name;
    policy->learner =
        learner_create(&named, policy->state, policy->params, policy->param_count, policy->tick);
    return policy->learner ? learner_bot(policy->learner) : NULL;
}

static void close_policy(bot_policy *public)
{
    struct policy *policy = (struct policy *)public;
    free(policy->learner);
    close_in_python(policy);
}

BOT_API const bot_policy_host botwright_policy_host;
const bot_policy_host botwright_policy_host = {open_policy, extend, close_policy};
