// The release, as results and `--version` name it.
#ifndef LAB_BASE_VERSION_H
#define LAB_BASE_VERSION_H

#define BOTWRIGHT_VERSION "0.1.0"

#endif
