// What the scripts of player.scxml are compiled into.
#ifndef BENCH_ENGINE_PEERS_QT_MODEL_H
#define BENCH_ENGINE_PEERS_QT_MODEL_H

#include "bench/engine/workloads.h"

#include <QScxmlCppDataModel>

class PlayerModel : public QScxmlCppDataModel
{
    Q_OBJECT
    Q_SCXML_DATAMODEL

  public:
    player *hero = nullptr;
};

#endif
