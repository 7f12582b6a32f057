// The player on Qt SCXML, at its fastest: compiled, with the C++ data model.
#include "bench/engine/peers/qt_model.h"
#include "player_chart.h"

#include <QCoreApplication>

namespace
{

struct session {
    int argc = 0;
    QCoreApplication application{argc, nullptr};
    PlayerModel model;
    PlayerChart chart;
};

void *open_player(size_t, player *player)
{
    auto *self = new session;
    self->model.hero = player;
    self->chart.setDataModel(&self->model);
    self->chart.start();
    QCoreApplication::processEvents();
    return self;
}

void close_player(void *self)
{
    delete static_cast<session *>(self);
}

/// Events are queued 64 at a time, to spare it a turn of the event loop for each.
void send_events(void *self, const uint8_t *events, size_t count)
{
    const QString names[] = {"", "damage", "respawn", "speedUp", "stop"};
    for (size_t i = 0; i < count; i++) {
        static_cast<session *>(self)->chart.submitEvent(names[events[i]]);
        if (i % 64 == 63 || i + 1 == count) {
            QCoreApplication::sendPostedEvents();
        }
    }
}

} // namespace

const contender events_qt = {"qt_scxml",  open_player, close_player, nullptr,
                             send_events, false,       true};
