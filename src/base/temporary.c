#include "base/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

bool folder_is_in_memory(const char *folder)
{
    struct statfs system;
    return statfs(folder, &system) == 0 &&
           (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}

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
    int file = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (file >= 0 || (errno != EOPNOTSUPP && errno != EISDIR))
        return file;
    /* On NFS and the like, a file must begin with a name. */
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/netc-XXXXXX", folder);
    file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    return file;
}

/* Returns an `errno`, or 0.  It looks first, since an attempt that fails would fill the disk for a
 * moment, and one past `ulimit -f` would raise a signal. */
static int reserve(int file, size_t size)
{
    struct statfs system;
    struct rlimit limit;
    if (fstatfs(file, &system) == 0 && system.f_blocks > 0 &&
        size / (size_t)system.f_bsize >= system.f_bavail)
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
