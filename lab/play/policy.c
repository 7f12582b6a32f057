#define _GNU_SOURCE // NOLINT: for RTLD_DEFAULT
#include "lab/play/policy.h"

#include "bot/errors.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DIGEST_LENGTH 16

static const bot_policy_host *host(void)
{
    return dlsym(RTLD_DEFAULT, BOT_POLICY_HOST);
}

static bot_status run(const struct policy_text *text, bot_policy **policy,
                      char digest[static DIGEST_LENGTH + 1], bot_error *error)
{
    const char *path = text->path.bytes;
    *policy = NULL;
    if (!path || !memchr(path, '\0', text->path.size)) {
        return bot_fail(error, BOT_ERROR_FORMAT, "the path of a Python bot is damaged");
    }
    bot_error fault = {BOT_ERROR_UNSUPPORTED, "this program cannot run a bot in Python"};
    if (!host() || host()->open(path, text->source.bytes, text->source.size, policy, &fault)) {
        return bot_fail(error, fault.status, "%s", fault.message);
    }
    snprintf(digest, DIGEST_LENGTH + 1, "%016" PRIx64, (*policy)->digest);
    return BOT_OK;
}

bot_status policy_read(const char *path, struct policy_text *text, bot_policy **policy,
                       bot_error *error)
{
    char digest[DIGEST_LENGTH + 1];
    bot_status status = blob_read(path, &text->source, error);
    status = status ? status : blob_copy(path, strlen(path) + 1, &text->path, error);
    status = status ? status : run(text, policy, digest, error);
    return status ? status : blob_copy(digest, DIGEST_LENGTH, &text->digest, error);
}

bot_status policy_open(const struct policy_text *text, bot_policy **policy, bot_error *error)
{
    char digest[DIGEST_LENGTH + 1];
    bot_status status = run(text, policy, digest, error);
    if (!status && (text->digest.size != DIGEST_LENGTH ||
                    memcmp(digest, text->digest.bytes, DIGEST_LENGTH) != 0)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "a file that %s reads has changed since the bot was taken",
                        (const char *)text->path.bytes);
    }
    return status;
}

bot_status policy_extend(bot_policy *policy, const bot_def **bot, bot_error *error)
{
    return (*bot = host()->extend(policy, *bot)) ? BOT_OK : out_of_memory(error);
}

void policy_close(bot_policy *policy)
{
    if (policy) {
        host()->close(policy);
    }
}

void policy_text_free(struct policy_text *text)
{
    free(text->source.bytes);
    free(text->path.bytes);
    free(text->digest.bytes);
    *text = (struct policy_text){0};
}
