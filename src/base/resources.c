#include "base/resources.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The number at that place on a file's first line.  No file, "max" and -1 all give INFINITY. */
static double read_number(const char *folder, const char *name, int place)
{
    char path[PATH_MAX], line[256];
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
    FILE *file = fits ? fopen(path, "re") : NULL;
    if (!file)
        return INFINITY;
    long long number = 0;
    for (char *at = fgets(line, sizeof line, file); at && place-- >= 0;)
        number = strtoll(at, &at, 10);
    fclose(file);
    return number > 0 ? (double)number : INFINITY;
}

static void read_version_2(const char *folder, CgroupLimits *limits)
{
    limits->bytes = fmin(limits->bytes, read_number(folder, "memory.max", 0));
    limits->bytes = fmin(limits->bytes, read_number(folder, "memory.high", 0));
    double quota = read_number(folder, "cpu.max", 0);
    if (isfinite(quota))
        limits->cores = fmin(limits->cores, quota / read_number(folder, "cpu.max", 1));
}

static void read_memory_controller(const char *folder, CgroupLimits *limits)
{
    limits->bytes = fmin(limits->bytes, read_number(folder, "memory.limit_in_bytes", 0));
}

static void read_cpu_controller(const char *folder, CgroupLimits *limits)
{
    double quota = read_number(folder, "cpu.cfs_quota_us", 0);
    if (isfinite(quota))
        limits->cores = fmin(limits->cores, quota / read_number(folder, "cpu.cfs_period_us", 0));
}

/* A container often has its own group mounted as the top one, under the path that the host knows it
 * by.  The way up ends there too. */
static void read_upwards(const char *root, const char *mount, const char *group,
                         void (*read_group)(const char *, CgroupLimits *), CgroupLimits *limits)
{
    char folder[PATH_MAX];
    int length = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, mount,
                          strcmp(group, "/") == 0 ? "" : group);
    if (length >= (int)sizeof folder)
        return;
    const char *top = folder + strlen(root) + strlen("/sys/fs/cgroup") + strlen(mount);
    for (char *end = folder + length; end >= top; end = strrchr(folder, '/')) {
        *end = 0;
        read_group(folder, limits);
    }
}

CgroupLimits cgroup_limits(const char *root)
{
    CgroupLimits limits = {INFINITY, INFINITY};
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    if (!file)
        return limits;
    while (fgets(line, sizeof line, file)) { /* NUMBER:CONTROLLER,...:GROUP */
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        for (const char *name; group && (name = strsep(&controllers, ","));) {
            if (*name == 0)
                read_upwards(root, "", group, read_version_2, &limits);
            else if (strcmp(name, "memory") == 0)
                read_upwards(root, "/memory", group, read_memory_controller, &limits);
            else if (strcmp(name, "cpu") == 0)
                read_upwards(root, "/cpu", group, read_cpu_controller, &limits);
        }
    }
    fclose(file);
    return limits;
}

static double ulimit_of(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
               ? (double)limit.rlim_cur
               : INFINITY;
}

/* What the processes on the machine have between them. */
static CgroupLimits machine;
static int processes_on_machine = 1, processes_on_own_cores = 1;

static void read_machine(void)
{
    machine = cgroup_limits("");
    machine.bytes =
        fmin(machine.bytes, (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE));
}

static CgroupLimits own_share(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_machine);
    return (CgroupLimits){machine.bytes / processes_on_machine,
                          machine.cores / processes_on_machine};
}

void resources_share(int on_machine, int on_own_cores)
{
    processes_on_machine = on_machine;
    processes_on_own_cores = on_own_cores;
}

/* `ulimit -v` has no say, since it counts mapped files too. */
size_t available_memory(void)
{
    double bytes = fmin(own_share().bytes, fmin(ulimit_of(RLIMIT_DATA), ulimit_of(RLIMIT_RSS)));
    return (size_t)fmin(bytes, (double)(SIZE_MAX / 2));
}

size_t unused_data_allowance(void)
{
    enum { DATA_PAGES = 5 };
    double limit = ulimit_of(RLIMIT_DATA);
    double pages = isfinite(limit) ? read_number("/proc/self", "statm", DATA_PAGES) : INFINITY;
    return isfinite(pages) ? (size_t)fmax(0, limit - pages * (double)sysconf(_SC_PAGESIZE))
                           : SIZE_MAX;
}

/* A thread's whole stack counts against these ulimits, and OpenMP ends the process if it can't
 * start one.  So stacks may take a quarter. */
static double affordable_threads(void)
{
    enum { STACK_IF_UNLIMITED = 2 << 20 };
    double stack = ulimit_of(RLIMIT_STACK);
    return fmin(ulimit_of(RLIMIT_DATA), ulimit_of(RLIMIT_AS)) / 4 /
           (isfinite(stack) ? stack : STACK_IF_UNLIMITED);
}

static int most_threads;

static void read_most_threads(void)
{
    most_threads = getenv("OMP_NUM_THREADS") ? 0 : (int)fmin(1 + affordable_threads(), INT_MAX);
}

int available_threads(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_most_threads);
    if (most_threads == 0)
        return omp_get_max_threads();
    int cores = omp_get_max_threads() / processes_on_own_cores; /* it heeds the affinity */
    return (int)fmax(1, fmin(fmin(cores, most_threads), round(own_share().cores)));
}
