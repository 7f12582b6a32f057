#include "lab/inspector/document.h"

#include "base/base64.h"
#include "bot/errors.h"
#include "lab/common/whole_file.h"
#include "lab/inspector/text.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define PIECE ((size_t)1024 * 1024)
#define GZIP_WINDOW (MAX_WBITS + 16)

static const unsigned char frame[] = {
#include "lab/inspector/page/index.html.inc"
    0};
static const unsigned char style[] = {
#include "lab/inspector/page/style.css.inc"
    0};
static const unsigned char script[] = {
#include "lab/inspector/page/scripts.inc"
    0};

/// In one pass, so that nothing that is put in is taken for a mark.
static void fill_frame(const char *nonce, const char *data, FILE *out)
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
    for (const char *at = (const char *)frame; *at;) {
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

void document_write(const char *nonce, FILE *out)
{
    fill_frame(nonce, "", out);
}

static void deflate_piece(z_stream *zip, const struct text *piece, bool is_last, FILE *out)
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
        struct text piece;
        has_more = text_open(&piece) && feed_read(feed, &next, PIECE, piece.out);
        ok = text_close(&piece);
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
    struct text zipped;
    bool is_zipped = text_open(&zipped) && write_gzipped(feed, zipped.out);
    char *data = text_close(&zipped) && is_zipped ? base64_encode(zipped.bytes, zipped.size) : NULL;
    free(zipped.bytes);
    return data;
}

bot_status document_save(struct feed *feed, const char *path, bot_error *error)
{
    char *data = pack(feed);
    struct text page;
    if (text_open(&page) && data) {
        fill_frame(NULL, data, page.out);
    }
    bot_status status = text_close(&page) && data
                            ? write_whole_file(path, page.bytes, page.size, error)
                            : out_of_memory(error);
    free(page.bytes);
    free(data);
    return status;
}
