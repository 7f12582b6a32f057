// A test for each target, which must accept all its seeds: a harness whose seeds are turned away
// at the door fuzzes only the door.
//
// If $FUZZ_FOLDER is set, the seeds are also saved in its NAME/seeds and the dictionary as
// NAME/words.
#include "tests/fuzz/target.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const struct fuzz_target *target;
static const char *folder;
static int seed_count;

static FILE *create(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/%s", folder, target->name, name);
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot write %s", path);
    return file;
}

static void save_seed(struct fuzz_input seed)
{
    char name[32];
    snprintf(name, sizeof name, "seeds/%d", seed_count++);
    if (folder) {
        FILE *file = create(name);
        fwrite(seed.bytes, 1, seed.size, file);
        ck_assert_int_eq(fclose(file), 0);
    }
}

static void try_seed(struct fuzz_input seed)
{
    save_seed(seed);
    ck_assert_msg(target->run(seed), "%s refuses its seed %d", target->name, seed_count - 1);
}

static size_t pass_files(const char *pattern, void (*keep)(struct fuzz_input seed))
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++) {
        struct fuzz_input seed;
        seed.bytes = (const uint8_t *)scratch_read(found.gl_pathv[i], &seed.size);
        keep(seed);
    }
    globfree(&found);
    return count;
}

static void for_each_word(const char *list, void (*use)(const char *word, void *user), void *user)
{
    char *copy = strdup(list ? list : "");
    char *rest;
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        use(word, user);
    }
    free(copy);
}

static void try_files(const char *pattern, void *user)
{
    (void)user;
    ck_assert_msg(pass_files(pattern, try_seed) > 0, "no file matches %s", pattern);
}

static void save_word(const char *word, void *file)
{
    fputc('"', file);
    for (; *word; word++) {
        fprintf(file, "\\x%02x", (unsigned char)*word);
    }
    fputs("\"\n", file);
}

static void save_extras(void)
{
    FILE *file = create("words");
    save_word("\r\n", file); // libFuzzer refuses an empty dictionary
    for_each_word(target->words, save_word, file);
    ck_assert_int_eq(fclose(file), 0);
    if (target->extra && getenv("CORPUS")) {
        char pattern[PATH_MAX];
        snprintf(pattern, sizeof pattern, "%s/%s", getenv("CORPUS"), target->extra);
        pass_files(pattern, save_seed);
    }
}

static void accepts_its_seeds(int iteration)
{
    (void)iteration;
    target = fuzz_find(tcase_name());
    folder = getenv("FUZZ_FOLDER");
    seed_count = 0;
    for_each_word(target->files, try_files, NULL);
    if (target->sow) {
        target->sow(try_seed);
    }
    ck_assert_int_gt(seed_count, 0);
    if (folder) {
        save_extras();
    }
}

__attribute__((constructor)) static void enlist_tests(void)
{
    for (const struct fuzz_target *each = fuzz_targets; each; each = each->next) {
        TTest *test = malloc(sizeof *test); // Check keeps the pointer
        FUZZ_REQUIRE(test);
        *test = (TTest){each->name, accepts_its_seeds, __FILE__, __LINE__};
        fsm_check_add(test, 60);
    }
}
