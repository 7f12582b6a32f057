// What went wrong for a tournament's entrants: games that they forfeited, and entries set aside.
#include "lab/report/tournament_report.h"

bot_status report_read_forfeits(const struct store *store, const char *scheme, json_t *forfeits,
                                bot_error *error)
{
    char sql[1024];
    snprintf(sql, sizeof sql,
             "SELECT game, seed, name AS bot, " FORFEIT_COLUMNS " FROM " SIDES_WITH_FORFEITS
             " JOIN bots USING (bot) WHERE " HAS_FORFEITED " AND " IS_PLAYED_THERE
             " ORDER BY game, side LIMIT %d",
             MAX_LISTED_FORFEITS);
    return store_collect_rows(store, (struct query){sql, scheme}, forfeits, error);
}

bot_status report_read_set_aside(const struct store *store, json_t *report, bot_error *error)
{
    json_t *notes = json_object(), *entries = json_array(), *note;
    bot_status status = store_read_set_aside(store, notes, error);
    const char *name;
    json_object_foreach(notes, name, note) {
        struct phrase reason = last_line(field_text(note, "errors"));
        bot_text_copy(reason.text, sizeof reason.text, reason.text);
        json_array_append_new(entries, json_pack("{ss ss}", "name", name, "reason", reason.text));
    }
    json_object_set_new(report, "set_aside", entries);
    json_decref(notes);
    return status;
}
