// The page as one HTML document, put together from the embedded files of page/.
#include "base/base64.h"
#include "bot/errors.h"
#include "lab/common/blob.h"
#include "lab/common/write_file.h"
#include "lab/inspector/inspector.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define PIECE ((size_t)1024 * 1024)
#define GZIP_WINDOW (MAX_WBITS + 16)

static const unsigned char template[] = {
#include "lab/inspector/page/index.html.inc"
    0};
static const unsigned char style[] = {
#include "lab/inspector/page/style.css.inc"
    0};
static const unsigned char script[] = {
#include "lab/inspector/page/scripts.inc"
    0};

/// In one pass, so that nothing that is put in is taken for a mark.
static void fill_template(const char *nonce, const char *data, FILE *out)
{
    const struct blank {
        const char *mark;
        const char *filling; ///< NULL for a tag, which stays and gets the nonce.
    } blanks[] = {
        {"/*STYLE*/", (const char *)style},
        {"/*SCRIPT*/", (const char *)script},
        {"/*DATA*/", data},
        {"<style"},
        {"<script"},
        {0},
    };
    for (const char *at = (const char *)template; *at;) {
        const struct blank *blank = blanks;
        while (blank->mark && strncmp(at, blank->mark, strlen(blank->mark)) != 0) {
            blank++;
        }
        if (!blank->mark) {
            fputc(*at++, out);
            continue;
        }
        fputs(blank->filling ? blank->filling : blank->mark, out);
        if (!blank->filling && nonce) {
            fprintf(out, " nonce=\"%s\"", nonce);
        }
        at += strlen(blank->mark);
    }
}

void page_write(const char *nonce, const char *run, FILE *out)
{
    char data[BOT_TEXT_SIZE];
    snprintf(data, sizeof data, "run=%s", run);
    fill_template(nonce, data, out);
}

static void deflate_piece(z_stream *zip, const struct blob_stream *piece, bool is_last, FILE *out)
{
    unsigned char buffer[BUFSIZ];
    zip->next_in = (unsigned char *)piece->bytes;
    zip->avail_in = (uInt)piece->size;
    do {
        zip->next_out = buffer;
        zip->avail_out = sizeof buffer;
        deflate(zip, is_last ? Z_FINISH : Z_NO_FLUSH);
        fwrite(buffer, 1, sizeof buffer - zip->avail_out, out);
    } while (!zip->avail_out);
}

static bool write_gzipped(struct feed *feed, FILE *out)
{
    z_stream zip = {0};
    bool ok = deflateInit2(&zip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
                           Z_DEFAULT_STRATEGY) == Z_OK;
    uint64_t next = 0;
    for (bool has_more = true; ok && has_more;) {
        struct blob_stream piece;
        has_more = blob_stream_open(&piece) && feed_read(feed, &next, PIECE, piece.out);
        ok = blob_stream_close(&piece);
        if (ok) {
            deflate_piece(&zip, &piece, !has_more, out);
        }
        free(piece.bytes);
    }
    deflateEnd(&zip);
    return ok;
}

/// The feed, gzipped and in base64, for the caller to free; NULL when out of memory.
static char *pack(struct feed *feed)
{
    struct blob_stream zipped;
    bool is_zipped = blob_stream_open(&zipped) && write_gzipped(feed, zipped.out);
    char *data =
        blob_stream_close(&zipped) && is_zipped ? base64_encode(zipped.bytes, zipped.size) : NULL;
    free(zipped.bytes);
    return data;
}

bot_status page_save(struct feed *feed, const char *path, bot_error *error)
{
    char *data = pack(feed);
    struct blob_stream page;
    if (blob_stream_open(&page) && data) {
        fill_template(NULL, data, page.out);
    }
    bot_status status = blob_stream_close(&page) && data
                            ? write_whole_file(path, page.bytes, page.size, error)
                            : out_of_memory(error);
    free(page.bytes);
    free(data);
    return status;
}
