#include "base/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/vfs.h>

bool folder_is_in_memory(const char *folder)
{
    const uint32_t tmpfs = 0x01021994, ramfs = 0x858458f6; /* as statfs(2) lists them */
    struct statfs system;
    return statfs(folder, &system) == 0 &&
           ((uint32_t)system.f_type == tmpfs || (uint32_t)system.f_type == ramfs);
}

#else

bool folder_is_in_memory(const char *folder)
{
    (void)folder;
    return false;
}

#endif

const char *temporary_folder(void)
{
    const char *chosen = secure_getenv("TMPDIR");
    if (chosen && *chosen)
        return chosen;
    return folder_is_in_memory("/tmp") && !folder_is_in_memory("/var/tmp") &&
                   access("/var/tmp", W_OK) == 0
               ? "/var/tmp"
               : "/tmp";
}

int temporary_open(void)
{
    const char *folder = temporary_folder();
#ifdef O_TMPFILE
    int unnamed = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (unnamed >= 0 || (errno != EOPNOTSUPP && errno != EISDIR))
        return unnamed;
#endif
    /* On NFS and the like, a file must begin with a name. */
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/netc-XXXXXX", folder);
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    return file;
}

/* Returns an `errno`, or 0.  It looks first, since an attempt that fails would fill the disk for a
 * moment, and one past `ulimit -f` would raise a signal. */
static int reserve(int file, size_t size)
{
    struct statvfs system;
    struct rlimit limit;
    if (fstatvfs(file, &system) == 0 && system.f_blocks > 0 &&
        size / system.f_frsize >= system.f_bavail)
        return ENOSPC;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur)
        return EFBIG;
    int error = EINTR;
    while (error == EINTR)
        error = posix_fallocate(file, 0, (off_t)size);
    return error;
}

void *temporary_map(size_t size)
{
    int file = temporary_open();
    if (file < 0)
        return NULL;
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    int error = bytes == MAP_FAILED ? errno : reserve(file, size);
    close(file);
    if (error && bytes != MAP_FAILED)
        munmap(bytes, size);
    errno = error;
    return error ? NULL : bytes;
}
