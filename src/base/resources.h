/* What the machine, the process's container and its ulimits let it use. */
#ifndef NETC_BASE_RESOURCES_H
#define NETC_BASE_RESOURCES_H

#include <stddef.h>

/* In bytes. */
size_t available_memory(void);

/* What `ulimit -d` still allows, whoever has taken the rest. */
size_t unused_data_allowance(void);

/* One for each core that it may keep busy, unless OMP_NUM_THREADS gives another count. */
int available_threads(void);

/* From now on it has only its share of both, since so many processes do one job on this machine,
 * and so many of them, itself included, may run on its cores. */
void resources_share(int on_machine, int on_own_cores);

/* Each is INFINITY if there is none. */
typedef struct {
    double bytes, cores;
} CgroupLimits;

/* The least of those of the process's cgroups and their ancestors, in either version.  `root` goes
 * before each path under /proc and /sys. */
CgroupLimits cgroup_limits(const char *root);

#endif
