// Gathering all that a self-contained chart may invoke. Paths count from that chart's folder.
//
// Files are kept as they are, faults and all, and a missing one as the reason why. So each is built
// when it is invoked, and fails then, just as one from the disk does.
#include "base/c_locale.h"
#include "fsm/formats/path.h"
#include "fsm/formats/scxml/passes.h"
#include "fsm/formats/scxml/scripts_in_image.h"

#include <libxml/uri.h>

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_FOLDER_ENTRIES 10000

struct packer {
    const struct chart *outermost;
    struct files files;
    xmlNode *charts;  ///< A <file> for each that may be invoked, in the order of their finding.
    xmlNode *folders; ///< And for each folder that a srcexpr may reach.
    long entry_count;
    bool failed;
};

#define REFUSE(packer, ...)   \
    ((packer)->failed = true, \
     CHART_FAULT((packer)->outermost, (packer)->outermost->root, __VA_ARGS__))

/// Adds a path to a list, unless it is there. Returns whether it did.
static bool add_once(struct packer *packer, xmlNode *list, const char *path)
{
    bool is_new = !files_find(list, path);
    if (is_new && !files_list(list, path, NULL)) {
        REFUSE(packer, FSM_ERROR_MEMORY, "out of memory");
    }
    return is_new;
}

/// Follows an attempt to read a file.
static void took(struct packer *packer, struct file *file, bool is_chart)
{
    if (!file->text && errno == ENOMEM) {
        REFUSE(packer, FSM_ERROR_MEMORY, "out of memory");
    } else if (packer->files.packed_size > (size_t)STORED_MAX_MIB << 20) {
        REFUSE(packer, FSM_ERROR_LIMIT, "the charts that this one may invoke have more than %d MiB",
               STORED_MAX_MIB);
    } else if (file->text && is_chart) {
        add_once(packer, packer->charts, file->path);
    }
    packer->files.size = 0; // The limit is for each chart.
    free(file->text);
}

/// Not alphasort(), which follows the locale.
static int by_name(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

static int is_visible(const struct dirent *entry)
{
    return *entry->d_name != '.';
}

static bool is_chart_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && c_strcasecmp(dot, ".scxml") == 0;
}

static void pack_entry(struct packer *packer, const char *folder, const char *name)
{
    struct file file;
    char on_disk[2 * PATH_MAX];
    struct stat info;
    int length = snprintf(file.path, sizeof file.path, "%s%s/", folder, name);
    if (length >= PATH_MAX) {
        return;
    }
    file.path[length - 1] = '\0';
    files_on_disk(&packer->files, file.path, on_disk);
    if (lstat(on_disk, &info) == 0 && S_ISDIR(info.st_mode)) {
        file.path[length - 1] = '/';
        add_once(packer, packer->folders, file.path);
    } else if (is_chart_name(name)) {
        files_read_path(&packer->files, &file);
        took(packer, &file, true);
    }
}

/// Takes the charts in a folder, and lists the folders in it to be taken later.
static void search_folder(struct packer *packer, const xmlNode *listed)
{
    char folder[PATH_MAX];
    char on_disk[2 * PATH_MAX];
    xmlURIUnescapeString(attribute(listed, "path"), 0, folder);
    files_on_disk(&packer->files, *folder ? folder : ".", on_disk);
    struct dirent **entries = NULL;
    int count = scandir(on_disk, &entries, is_visible, by_name);
    packer->entry_count += count > 0 ? count : 0;
    if (count < 0 && errno == ENOMEM) {
        REFUSE(packer, FSM_ERROR_MEMORY, "out of memory");
    } else if (packer->entry_count > MAX_FOLDER_ENTRIES) {
        REFUSE(packer, FSM_ERROR_LIMIT,
               "srcexpr may name any chart in this one's folder and below, where there are more "
               "than %d files; give the charts a folder of their own",
               MAX_FOLDER_ENTRIES);
    }
    for (int i = 0; i < count; i++) {
        if (!packer->failed) {
            pack_entry(packer, folder, entries[i]->d_name);
        }
        free(entries[i]);
    }
    free(entries);
}

/// Nobody knows what a srcexpr will name, so this takes each chart beside `chart` and below.
static void pack_folder(struct packer *packer, const char *chart)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", folder_length(chart), chart);
    xmlNode *listed = add_once(packer, packer->folders, folder) ? packer->folders->last : NULL;
    for (; listed && !packer->failed; listed = listed->next) {
        search_folder(packer, listed);
    }
}

/// It looks into inline data too, which may hold a chart for <content expr>.
static void pack_named(struct packer *packer, const char *chart, xmlNode *root)
{
    for (xmlNode *element = root; element && !packer->failed;
         element = next_of_all(root, element)) {
        const char *src = attribute(element, "src");
        if (!is_blank(src) && element_is(element, "invoke script data")) {
            struct file file;
            files_read(&packer->files, chart, src, &file);
            took(packer, &file, element_is(element, "invoke"));
        } else if (element_is(element, "invoke") && !is_blank(attribute(element, "srcexpr"))) {
            pack_folder(packer, chart);
        }
    }
}

static void look_into(struct packer *packer, const xmlNode *listed)
{
    struct file file;
    xmlURIUnescapeString(attribute(listed, "path"), 0, file.path);
    struct files packed = {.carried = packer->files.packed};
    files_read_path(&packed, &file);
    fsm_builder *unheard = fsm_builder_create(NULL);
    xmlDoc *document = file.text ? parse_xml(unheard, file.path, file.text, file.size) : NULL;
    struct chart chart = {unheard, file.path, xmlDocGetRootElement(document), &packer->files};
    if (document && include_xml(&chart)) {
        pack_named(packer, file.path, chart.root);
    } else if (!file.text || !unheard ||
               fsm_builder_finish(unheard, &(fsm_machine *){0}, NULL) == FSM_ERROR_MEMORY) {
        REFUSE(packer, FSM_ERROR_MEMORY, "out of memory");
    }
    packer->files.size = 0;
    files_free_inclusions(&packer->files);
    xmlFreeDoc(document);
    fsm_builder_destroy(unheard);
    free(file.text);
}

xmlNode *pack_invoked(const struct chart *chart)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", folder_length(chart->file), chart->file);
    struct packer packer = {
        .outermost = chart,
        .files = {.packed = xmlNewNode(NULL, BAD_CAST "files"), .folder = folder},
        .charts = xmlNewNode(NULL, BAD_CAST "files"),
        .folders = xmlNewNode(NULL, BAD_CAST "files"),
    };
    if (packer.files.packed && packer.charts && packer.folders) {
        pack_named(&packer, "", chart->root);
    } else {
        REFUSE(&packer, FSM_ERROR_MEMORY, "out of memory");
    }
    FOR_EACH_ELEMENT(listed, packer.charts) {
        if (!packer.failed) {
            look_into(&packer, listed);
        }
    }
    xmlFreeNode(packer.folders);
    xmlFreeNode(packer.charts);
    if (packer.failed) {
        xmlFreeNode(packer.files.packed);
        return NULL;
    }
    return packer.files.packed;
}
