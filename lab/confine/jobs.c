#include "lab/confine/jobs.h"

#include "base/array.h"
#include "bot/errors.h"
#include "lab/confine/messages.h"
#include "lab/machine/generate.h"
#include "lab/play/player.h"
#include "os/sandbox/sandbox.h"

#include <botwright/fsm/image.h>

#include <errno.h>
#include <sys/prctl.h>
#include <unistd.h>

#define COMPILER_MEMORY (2048UL << 20)

// The process has one job and one bot, and its signal handler has no other way to them.
static struct mailbox mailbox;
static struct packet queue;
static struct player player;

// Talking to the referee. If that is gone, there is nothing left to do.

static _Noreturn void end(int status)
{
    fflush(stdout);
    _exit(status);
}

static void write_all(const char *bytes, size_t size)
{
    while (size) {
        ssize_t written = write(PIPE_FROM_BOT, bytes, size);
        if (written < 0 && errno != EINTR) {
            _exit(EXIT_FAILURE);
        }
        bytes += written > 0 ? written : 0;
        size -= written > 0 ? (size_t)written : 0;
    }
}

static void tell(enum message_kind kind, const void *record)
{
    if (!message_add(&queue, kind, record)) {
        queue.size = 0;
        message_add(&queue, MESSAGE_DONE, &(bot_error){BOT_ERROR_MEMORY, "out of memory"});
    }
    write_all(queue.bytes, queue.size);
    queue.size = 0;
}

/// Ends the process unless all is well.
static void require(bot_status status, bot_error *error, enum message_kind kind)
{
    if (status) {
        error->status = status;
        fflush(stdout);
        tell(kind, error);
        end(EXIT_FAILURE);
    }
}

static void *listen_to_referee(enum message_kind *kind)
{
    while (!mailbox_has_message(&mailbox, SIZE_MAX)) {
        ssize_t got = mailbox_read(&mailbox, PIPE_TO_BOT);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            end(EXIT_FAILURE);
        }
    }
    void *record = mailbox_take(&mailbox, SIZE_MAX, kind);
    if (!record) {
        end(EXIT_FAILURE);
    }
    return record;
}

/// Keeps the latest message in place of one that was kept before.
static void keep_message(void **kept)
{
    free(*kept);
    bot_error error;
    require((*kept = mailbox_keep(&mailbox)) ? BOT_OK : out_of_memory(&error), &error,
            MESSAGE_DONE);
}

/// A forfeit has no pointers, so it is its own packet.
static void tell_whereabouts(void)
{
    static struct {
        struct message_heading heading;
        struct forfeit forfeit;
    } message = {{MESSAGE_WHEREABOUTS, sizeof message.forfeit}};
    player_locate(&player, &message.forfeit);
    write_all((const char *)&message, sizeof message);
}

// Getting ready

static bot_status confine(const struct job *job, bot_error *error)
{
    bool compiles = job->task == JOB_COMPILE;
    struct sandbox sandbox = {
        job->readable,
        job->readable_count,
        job->workshop,
        .memory = compiles ? COMPILER_MEMORY : BOT_MEMORY,
        .file_size = compiles ? MAX_PLUGIN_SIZE : 0,
        .cpu_seconds = job->cpu_seconds,
    };
    if (chdir(job->folder) != 0) {
        (void)!chdir("/");
    }
    struct os_failure failure = sandbox_enter(&sandbox);
    return *failure.message ? bot_fail(error, BOT_ERROR_UNSUPPORTED, "cannot confine %s: %s",
                                       job->name, failure.message)
                            : BOT_OK;
}

static void get_ready(const struct job *job)
{
    static char line[BUFSIZ];
    setvbuf(stdout, line, _IOLBF, sizeof line); // or a crash would take its last words along
    bot_error error = {0};
    bot_status status =
        job->task == JOB_COMPILE ? BOT_OK : bot_copy_lay_out(&player.copy, &job->bot, &error);
    require(status || !job->is_confined ? status : confine(job, &error), &error, MESSAGE_READY);
    tell(MESSAGE_READY, &error);
    forfeit_catch(tell_whereabouts);
}

// Compiling

static _Noreturn void compile(const struct job *job)
{
    bot_error error;
    struct blob image = job->bot.machines->image;
    if (image.bytes) {
        fsm_machine *machine;
        fsm_load_options unbound = {&(fsm_bindings){.partial = true}, .copy = true};
        require(fsm_machine_load(image.bytes, image.size, &unbound, &machine, NULL)
                    ? bot_fail(&error, BOT_ERROR_FORMAT, "its machine is damaged")
                    : generate_c_file(machine, "chart", job->source, &error),
                &error, MESSAGE_DONE);
    }
    execv(*job->command, (char *const *)job->command);
    end(EXIT_FAILURE);
}

// Taking a bot

static bot_status read_machine(const fsm_bindings *bindings, struct taken_machine *taken,
                               fsm_machine **machine, bot_error *error)
{
    bot_status status = loader_read_machine(taken->path, bindings, machine, error);
    if (!status) {
        taken->has_c_scripts = loader_must_compile(*machine, bindings);
        taken->image.bytes = (void *)fsm_machine_image(*machine, &taken->image.size);
    }
    return status;
}

static _Noreturn void take(const struct job *job)
{
    static struct taken_message taken;
    bot_error error;
    require(bot_copy_load(&player.copy, &job->bot, job->name, &error), &error, MESSAGE_DONE);
    const bot_def *bot = player.copy.def;
    fsm_machine *machines[OWNERS] = {0};
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        struct taken_machine *machine = &taken.machines[owner];
        bot_status status =
            loader_find_machine_file(bot, owner, job->folder, machine->path, &error);
        if (owner == OF_BOT && *job->machine) {
            snprintf(machine->path, sizeof machine->path, "%s", job->machine);
        }
        if (!status && *machine->path) {
            status = read_machine(bindings_for(bot, owner), machine, &machines[owner], &error);
        }
        require(status, &error, MESSAGE_DONE);
    }
    struct tunable *tunables = NULL;
    size_t room = 0, count = 0;
    for (bot_param param;
         (param = bot_tunable(bot, machines[OF_BOT], machines[OF_UNITS], count)).name; count++) {
        require(ARRAY_RESERVE(tunables, room, count + 1) ? BOT_OK : out_of_memory(&error), &error,
                MESSAGE_DONE);
        tunables[count] = (struct tunable){param.name, param.initial, param.min, param.max};
    }
    taken.tunables = tunables;
    taken.tunable_count = count;
    fflush(stdout);
    tell(MESSAGE_TAKEN, &taken);
    end(EXIT_SUCCESS);
}

// Playing

/// The bot's copy of the level, and the messages that it points into.
struct own_level {
    bot_level level;
    void *map, *rules;
    struct geometry geometry; ///< Until the rules have come too.
    bool is_new;
};

static void take_map(struct own_level *own, const struct map_message *map)
{
    geometry_detach(&own->level);
    own->level = map->graph;
    own->geometry = map->geometry;
    own->is_new = true;
    keep_message(&own->map);
}

static void take_rules(struct own_level *own, const bot_level *rules)
{
    for (const struct wire_field *field = wire_level_rules.fields; field->name; field++) {
        memcpy((char *)&own->level + field->offset, (const char *)rules + field->offset,
               field->size);
    }
    own->level.item_count = rules->item_count;
    keep_message(&own->rules);
    bot_error error;
    require(own->is_new ? geometry_attach(&own->geometry, &own->level, &error) : BOT_OK, &error,
            MESSAGE_DONE);
    own->is_new = false;
}

static _Noreturn void give_account(void)
{
    struct account account = {0};
    bot_error error;
    require(account_add_tally(&account, &player.tally) ? BOT_OK : out_of_memory(&error), &error,
            MESSAGE_DONE);
    player_close(&player);
    fflush(stdout);
    tell(MESSAGE_ACCOUNT, &account);
    end(EXIT_SUCCESS);
}

static void answer(struct own_level *own, const struct tick_message *tick)
{
    geometry_set_poses(&own->level, tick->poses, tick->poses_size);
    bot_observation observation = {tick->view.time, tick->round, &own->level,
                                   .over = tick->is_over};
    struct wish wish;
    bot_error error;
    require(player_answer(&player, &observation, &tick->view, &wish, &error), &error, MESSAGE_DONE);
    if (tick->is_over) {
        give_account();
    }
    tell(MESSAGE_WISH, &wish);
}

static void pass_on(const struct line_part *part, void *user)
{
    (void)user;
    tell(MESSAGE_LINE_PART, part);
}

static void open_player(const struct job *job)
{
    bot_error error = {0};
    struct player_options options = {
        .compiled = &job->bot,
        .name = job->name,
        .seat = job->seat,
        .client = {job->seed, job->settings, job->setting_count, .switched_off = job->off},
        .laid_out = &player.copy,
    };
    if (job->is_recorded) {
        require(bot_recorder_open(&(bot_recorder_options){0}, &options.client.recorder, &error),
                &error, MESSAGE_DONE);
        recorder_pass_parts_on(options.client.recorder, pass_on);
    }
    require(player_open(&player, &options, &error), &error, MESSAGE_DONE);
    tell(MESSAGE_DONE, &(bot_error){0});
}

static _Noreturn void play(const struct job *job)
{
    static struct own_level level;
    open_player(job);
    for (;;) {
        enum message_kind kind;
        const void *message = listen_to_referee(&kind);
        if (kind == MESSAGE_MAP) {
            take_map(&level, message);
        } else if (kind == MESSAGE_RULES) {
            take_rules(&level, message);
        } else {
            answer(&level, message);
        }
    }
}

_Noreturn void do_job_for_referee(void)
{
    static void *kept;
    prctl(PR_SET_PDEATHSIG, SIGKILL); // One that has died already is missed as the job is read.
    enum message_kind kind;
    const struct job *job = listen_to_referee(&kind);
    keep_message(&kept);
    get_ready(job);
    if (job->task == JOB_COMPILE) {
        compile(job);
    }
    if (job->task == JOB_TAKE) {
        take(job);
    }
    play(job);
}
