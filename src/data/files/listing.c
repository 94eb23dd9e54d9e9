#include "data/files/listing.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "base/file.h"
#include "data/parquet/load.h"
#include "data/table/dictionary.h"

typedef struct {
    Arena *arena;
    FileListing *listing;
    Dictionary *seen; /* the identities of files and folders */
    Strings first_paths;
    Diagnostics *diags;
} Lister;

static bool ends_with(const char *name, const char *ending)
{
    return cell_text_take_last(&(CellText){name, strlen(name)}, ending);
}

/* What lies beside a table's files and is surely none of them.  Any other file is read, so that no
 * rows are left out unawares. */
static bool is_no_table(const char *name)
{
    static const char *const patterns[] = {".*",
                                           "readme",
                                           "readme.txt",
                                           "license",
                                           "license.txt",
                                           "*.crc",
                                           "*.md",
                                           "*.html",
                                           "*.net",
                                           "*.netm",
                                           "*_$folder$",
                                           "_success",
                                           "_temporary",
                                           "_metadata",
                                           "_common_metadata",
                                           "_spark_metadata",
                                           "_started_*",
                                           "_committed_*"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

/* Rows that were read twice would fall on both sides of a split. */
static bool check_is_new(Lister *it, const ListedFile *file)
{
    const uint64_t identity[] = {file->status.st_dev, file->status.st_ino};
    size_t number = dictionary_add(it->seen, (CellText){(const char *)identity, sizeof identity});
    bool is_new = number == it->first_paths.count;
    LIST_PUSH(it->arena, it->first_paths, file->path);
    if (is_new)
        return true;
    const char *first = it->first_paths.items[number];
    if (strcmp(first, file->path) == 0)
        diag_error(it->diags, NO_SPAN, "%s would be read twice", first);
    else
        diag_error(it->diags, NO_SPAN, "%s would be read twice, since it is also %s", first,
                   file->path);
    return false;
}

static bool cannot_read(const Lister *it, const char *path)
{
    diag_error(it->diags, NO_SPAN, "cannot read %s: %s", path, strerror(errno));
    return false;
}

typedef struct {
    struct dirent **items;
    int count;
} FolderEntries;

static void free_entries(void *resource)
{
    FolderEntries *entries = resource;
    for (int i = 0; i < entries->count; i++)
        free(entries->items[i]);
    free((void *)entries->items);
}

static bool add_path(Lister *it, const char *path, bool was_named);

static bool add_folder(Lister *it, const char *path)
{
    FolderEntries *entries = ARENA_NEW(it->arena, FolderEntries);
    arena_defer(it->arena, free_entries, entries);
    entries->count = scandir(path, &entries->items, NULL, versionsort);
    if (entries->count < 0)
        return cannot_read(it, path);
    LIST_PUSH(it->arena, it->listing->folders, path);
    for (int i = 0; i < entries->count; i++) {
        const char *name = entries->items[i]->d_name;
        if (strcmp(name, "_delta_log") == 0 || strcmp(name, ".hoodie") == 0) {
            diag_help(
                diag_error(
                    it->diags, NO_SPAN,
                    "%s is a %s table, whose files may hold rows that were deleted or replaced",
                    path, *name == '_' ? "Delta Lake" : "Hudi"),
                "export its current rows as plain Parquet");
            return false;
        }
        const char *slash = ends_with(path, "/") ? "" : "/";
        if (!is_no_table(name) &&
            !add_path(it, string_format(it->arena, "%s%s%s", path, slash, name), false))
            return false;
    }
    return true;
}

/* A task of Spark or Hive that has no rows to write leaves an empty file, but no empty Parquet. */
static bool add_path(Lister *it, const char *path, bool was_named)
{
    ListedFile file = {path, .was_named = was_named};
    if (!is_standard_stream(path) && stat(path, &file.status) != 0)
        return cannot_read(it, path);
    if (!check_is_new(it, &file))
        return false;
    if (S_ISDIR(file.status.st_mode)) {
        size_t before = it->listing->files.count;
        if (!add_folder(it, path))
            return false;
        if (!was_named || it->listing->files.count > before)
            return true;
        diag_error(it->diags, NO_SPAN, "the folder %s has no table in it", path);
        return false;
    }
    if (was_named ||
        (S_ISREG(file.status.st_mode) && (file.status.st_size || is_named_parquet(path))))
        LIST_PUSH(it->arena, it->listing->files, file);
    return true;
}

/* Of the whole parts that all the paths start with. */
static size_t shared_length(const Strings *paths)
{
    const char *first = paths->items[0];
    size_t length = strlen(first);
    for (size_t i = 1; i < paths->count; i++) {
        size_t same = 0;
        while (same < length && paths->items[i][same] == first[same])
            same++;
        while (same > 0 && first[same - 1] != '/')
            same--;
        length = same;
    }
    return length;
}

const char *table_name(Arena *arena, const Strings *paths)
{
    const char *first = table_file_name(paths->items[0]);
    int length = (int)strlen(first);
    while (length > 1 && first[length - 1] == '/')
        length--;
    return paths->count == 1
               ? string_format(arena, "%.*s", length, first)
               : string_format(arena, "%.*s and %zu more", length, first, paths->count - 1);
}

bool list_files(Arena *arena, const Strings *paths, FileListing *listing, Diagnostics *diags)
{
    *listing = (FileListing){table_name(arena, paths), .base_length = shared_length(paths)};
    Lister lister = {arena, listing, dictionary_new(arena), .diags = diags};
    for (size_t i = 0; i < paths->count; i++)
        if (!add_path(&lister, string_duplicate(arena, paths->items[i]), true))
            return false;
    return true;
}

bool folder_would_list(Arena *arena, const char *folder, const char *path)
{
    const char *name = base_name(path);
    struct stat listed, parent, file;
    return !is_standard_stream(path) && !is_no_table(name) && stat(folder, &listed) == 0 &&
           stat(string_format(arena, "%.*s.", (int)(name - path), path), &parent) == 0 &&
           listed.st_dev == parent.st_dev && listed.st_ino == parent.st_ino &&
           (stat(path, &file) != 0 || S_ISREG(file.st_mode));
}
