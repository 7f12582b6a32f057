//     probe build IMAGE
//     probe play|resume IMAGE SEED SNAPSHOTS TRACE
//     probe check REPORT
#include "probe.h"

// A game may have names that the engine uses inside.
int text_add, pool_create, fsm_fail;

void give_up(const char *file, int line, const char *why)
{
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, why);
    exit(EXIT_FAILURE);
}

fsm_machine *finish(fsm_builder *builder)
{
    fsm_machine *machine;
    fsm_error error;
    if (fsm_builder_finish(builder, &machine, &error) != FSM_OK) {
        give_up(__FILE__, __LINE__, error.message);
    }
    fsm_builder_destroy(builder);
    return machine;
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file) {
        give_up(path, 0, "cannot open it");
    }
    return file;
}

static void write_image(FILE *file)
{
    fsm_machine *machine = build_sentry();
    size_t size;
    const void *image = fsm_machine_image(machine, &size);
    REQUIRE(fwrite(image, size, 1, file) == 1);
    fsm_machine_release(machine);
}

static void write_trace(bool resumes, const char *image, const char *seed, const char *saved,
                        FILE *trace)
{
    fsm_machine *machine;
    fsm_error error;
    if (fsm_machine_load_file(image, &(fsm_load_options){&sentry_bindings}, &machine, &error)) {
        give_up(__FILE__, __LINE__, error.message);
    }
    FILE *snapshots = open_file(saved, resumes ? "rb" : "wb");
    (resumes ? resume : play)(machine, strtoull(seed, NULL, 10), snapshots, trace);
    REQUIRE(fclose(snapshots) == 0);
    fsm_machine_release(machine);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 3 || argc == 6);
    FILE *out = open_file(argv[argc - 1], "wb");
    if (argc == 6) {
        write_trace(strcmp(argv[1], "resume") == 0, argv[2], argv[3], argv[4], out);
    } else if (strcmp(argv[1], "build") == 0) {
        write_image(out);
    } else {
        check_layouts();
        compare_crowds(out);
    }
    REQUIRE(fclose(out) == 0);
}
