// The release, as results and `--version` name it.
#ifndef LAB_BASE_VERSION_H
#define LAB_BASE_VERSION_H

#define BOTWRIGHT_VERSION "0.2.0~dev"

#endif
