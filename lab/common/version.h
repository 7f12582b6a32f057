// The release, as results and `--version` name it.
#ifndef LAB_COMMON_VERSION_H
#define LAB_COMMON_VERSION_H

#define BOTWRIGHT_VERSION "0.2.0"

#endif
