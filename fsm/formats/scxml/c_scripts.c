// The C data model.
#include "fsm/formats/scxml/passes.h"

char *write_c_script(const struct chart *chart, xmlNode *element, enum script_role role)
{
    if (role == SCRIPT_PROLOGUE) {
        CHART_FAULT(chart, element, FSM_ERROR_SOURCE, "the data model \"c\" is not supported");
    }
    return NULL;
}
