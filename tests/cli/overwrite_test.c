// Every command that writes, against every kind of file.
#include "lab/common/file_kind.h"
#include "tests/support/results.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/// Runs a script in the test's folder, in which `b` is the command and $P the project.
static struct process shell(int status, const char *script)
{
    static const char start[] = "set -e; P=$PWD B=$(realpath \"$1\"); cd \"$2\"\n"
                                "b() { \"$B\" \"$@\"; }; eval \"$3\"";
    struct process run =
        process_run(ARGS("sh", "-c", start, "sh", BOTWRIGHT, scratch_path("."), script), NULL);
    ck_assert_msg(run.status == status, "`%s` ended with %d, not %d:\n%.1500s", script, run.status,
                  status, run.err);
    return run;
}

/// The names and contents of all in the folder `out`.
static const char *snapshot(void)
{
    return shell(0, "find out -type f -exec cksum {} + -o -print | sort").out;
}

#define SHORT_MATCH "b match guard --opponents fight --seconds 1 --games 2 -q "

static void make_inputs(void)
{
    shell(0, "cp \"$P/examples/01-guard/guard.fsm\" .; mkdir out\n"
             "b run guard --seconds 2 -q --record game.rec; " SHORT_MATCH "--db duel.db");
}

/// Each script makes the file `f`.
static const struct sample {
    const char *script;
    enum file_kind kind;
} samples[] = {
    {": >f", FILE_NOTHING},
    {"cp \"$P/examples/01-guard/guard.c\" f", FILE_FOREIGN},
    {"cp \"$P/tests/samples/version-1.scxml\" f", FILE_FOREIGN},
    {"cp \"$P/tests/samples/version-1.snapshot\" f", FILE_FOREIGN},
    {"printf x >f", FILE_FOREIGN},
    {"echo 'FSMB: what an image begins with' >f", FILE_FOREIGN},
    {"printf '<!DOCTYPE html>\\n<title>Mine</title>\\n' >f", FILE_FOREIGN},
    {"echo notes | gzip >f", FILE_FOREIGN},
    {"zcat <game.rec >f", FILE_FOREIGN},
    {"sqlite3 f 'CREATE TABLE mine (a)'", FILE_FOREIGN_DATABASE},
    {"b gen guard.fsm -o f; echo '// mine' >>f", FILE_EDITED},
    {"b extract game.rec --at 1 -o f; sed -i s/decides_as/acts_as/ f", FILE_EDITED},
    {"b extract game.rec --at 1 >f", FILE_EDITED},

    {"b build guard.fsm -o f", FILE_IMAGE},
    {"cp \"$P/tests/samples/version-1.fsmbin\" f", FILE_IMAGE},
    {"b gen guard.fsm -o f", FILE_MACHINE_IN_C},
    {"echo '// Written by `botwright gen`, which will write over any change. Link' >f",
     FILE_MACHINE_IN_C},
    {"b extract game.rec --at 1 -o f", FILE_TEST},
    {"head -c 400 game.rec >f", FILE_RECORDING},
    {"cp \"$P/tests/samples/version-1.rec\" f", FILE_RECORDING},
    {"b inspect game.rec -o f", FILE_INSPECTOR_PAGE},
    {"b report duel.db --html f", FILE_REPORT_PAGE},
    {"cp duel.db f", FILE_RESULTS},
    {"echo '  0:00 ------------------------------------------------------------' >f",
     FILE_SERVER_LOG},
    {"echo '[submitted] 0/2 games' >f", FILE_SHARD_LOG},
};

// With no Slurm to be found.
#define SLURM "PATH=/nowhere; " SHORT_MATCH "--slurm 1 --db out/d"

static const struct writer {
    const char *script;
    const char *output;
    enum file_kind kind;
    bool fails; ///< Once it is past the guard, for want of a server or of Slurm.
} writers[] = {
    {"b build guard.fsm -o out/f", "out/f", FILE_IMAGE},
    {"b gen guard.fsm -o out/f", "out/f", FILE_MACHINE_IN_C},
    {"b extract game.rec --at 0.5 -o out/f.c", "out/f.c", FILE_TEST},
    {"b extract game.rec --at 0.5 -o out/f.c", "out/f.clip", FILE_RECORDING},
    {"b inspect game.rec -o out/f", "out/f", FILE_INSPECTOR_PAGE},
    {"b report duel.db --html out/f", "out/f", FILE_REPORT_PAGE},
    {"b run guard --seconds 1 -q --record out/f", "out/f", FILE_RECORDING},
    {"b rematch duel.db --game 1 --record out/f", "out/f", FILE_RECORDING},
    {"b merge duel.db --db out/f", "out/f", FILE_RESULTS},
    {SHORT_MATCH "--db out/f", "out/f", FILE_RESULTS},
    {"b run guard --seconds 1 --server-log out/f", "out/f", FILE_SERVER_LOG, true},
    {SHORT_MATCH "--db out/d --server-logs out", "out/game-2.log", FILE_SERVER_LOG, true},
    {SLURM, "out/d.shards/plan", FILE_RESULTS, true},
    {SLURM, "out/d.shards/job.sh", FILE_SHARD_SCRIPT, true},
    {SLURM, "out/d.shards/1.log", FILE_SHARD_LOG, true},
};

static void try_writer(const struct writer *writer, size_t sample)
{
    shell(0, text_format("rm -r out; install -D -m 644 sample-%zu %s", sample, writer->output));
    const char *script = text_format(": sample-%zu; %s", sample, writer->script);
    enum file_kind kind = samples[sample].kind;
    if (kind != FILE_NOTHING && kind != writer->kind) {
        const char *before = snapshot();
        const char *message = shell(2, script).err;
        ASSERT_CONTAINS(message,
                        text_format("%s, which is %s;", writer->output, file_kind_name(kind)));
        ASSERT_CONTAINS(message, "--force");
        ck_assert_str_eq(snapshot(), before);
        script = text_format("%s --force", script);
    }
    shell(writer->fails, script);
    if (writer->fails) {
        shell(0, text_format("cmp sample-%zu %s", sample, writer->output));
    } else {
        ck_assert_int_eq(file_kind_of(scratch_path(writer->output)), writer->kind);
    }
}

FSM_TEST_WITHIN(a_command_replaces_only_its_own_kind_of_file_unless_forced, 200)
{
    make_inputs();
    for (size_t i = 0; i < COUNT(samples); i++) {
        shell(0, text_format("%s; mv f sample-%zu", samples[i].script, i));
        for (size_t j = 0; j < COUNT(writers); j++) {
            try_writer(&writers[j], i);
        }
    }
}

FSM_TEST_WITHIN(not_even_force_replaces_an_input_or_another_output, 60)
{
    static const char *const scripts[] = {
        "b build out/g.fsmbin -o out/g.fsmbin",
        "b build out/g.fsm -o out/link",
        "b gen out/g.fsm -o out/hard",
        "b inspect out/g.clip -o out/./g.clip",
        "b extract out/g.clip --at 1 -o out/g.c",
        "b extract game.rec --at 1 --machine out/g.fsm -o out/g.fsm",
        "b report out/g.db --html out/g.db",
        "b run guard --server replay:out/g.clip --record out/g.clip",
        "b run out/g.so --seconds 1 --record out/g.so",
        "b run guard --seconds 1 --record out/dangling --server-log out/new",
        "b rematch out/g.db --game 1 --record out/g.db",
        "b merge duel.db out/g.db --db out/g.db",
        "b match out/g.so --opponents fight --db out/g.so",
        "b match guard --opponents fight --server arena:out/g.map --db out/g.map",
    };
    make_inputs();
    shell(0, "cd out; cp ../guard.fsm g.fsm; cp ../game.rec g.clip; cp ../duel.db g.db\n"
             "cp \"$(b --home)/bots/follower.so\" g.so; cp \"$P/arena/maps/yard.map\" g.map\n"
             "b build g.fsm -o g.fsmbin; ln -s g.fsm link; ln g.fsm hard; ln -s new dangling");
    const char *before = snapshot();
    for (size_t i = 0; i < COUNT(scripts); i++) {
        ASSERT_CONTAINS(shell(2, text_format("%s --force", scripts[i])).err, "would overwrite");
        ck_assert_str_eq(snapshot(), before);
    }
}

FSM_TEST_WITHIN(a_command_that_fails_leaves_the_old_file_and_nothing_else, 60)
{
    static const char *const scripts[] = {
        "ulimit -f 1; b run guard --seconds 1 -q --record out/old.clip",
        "ulimit -f 1; b extract game.rec --at 1 -o out/old.c",
        "ulimit -f 1; b gen guard.fsm -o out/notes --force",
        "b extract game.rec --at 1 -o out/folder.c",
        "b merge duel.db guard.fsm --db out/notes --force",
        "b match guard:no=1 --opponents fight --db out/notes --force",
        "b new out/project --force",
    };
    make_inputs();
    shell(0,
          "b extract game.rec --at 2 -o out/old.c; cd out; echo mine >notes\n"
          "mkdir -p folder.c project/Makefile; cp old.clip folder.clip; cp notes project/states.c");
    const char *before = snapshot();
    for (size_t i = 0; i < COUNT(scripts); i++) {
        shell(1, scripts[i]);
        ck_assert_str_eq(snapshot(), before);
    }
}

FSM_TEST(a_link_is_followed_and_stays_a_link)
{
    make_inputs();
    shell(0, "ln -s target out/link; b build guard.fsm -o out/link; b build guard.fsm -o out/link\n"
             "test -L out/link");
    ck_assert_int_eq(file_kind_of(scratch_path("out/target")), FILE_IMAGE);
    shell(2, "b gen guard.fsm -o out/link");
    shell(1, "ln -s loop loop; b build guard.fsm -o loop");
}

FSM_TEST(a_pipe_or_a_device_is_simply_written_to)
{
    make_inputs();
    shell(0, "b build guard.fsm -o /dev/stdout | cat >piped; b gen guard.fsm -o /dev/null\n"
             "mkfifo fifo; cat fifo >out/f & b run guard --seconds 1 -q --record fifo; wait");
    ck_assert_int_eq(file_kind_of(scratch_path("piped")), FILE_IMAGE);
    ck_assert_int_eq(file_kind_of(scratch_path("out/f")), FILE_RECORDING);
}

FSM_TEST(new_takes_a_folder_with_files_only_if_forced)
{
    shell(0, "mkdir out; echo mine | tee out/Makefile >out/notes");
    const char *before = snapshot();
    ASSERT_CONTAINS(shell(1, "b new out").err, "--force");
    ck_assert_str_eq(snapshot(), before);
    shell(0, "b new out --force; grep -q mine out/notes; grep -q BOTWRIGHT out/Makefile");
}
