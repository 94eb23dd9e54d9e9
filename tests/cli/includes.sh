# Includes point one way, up the table of folders in docs/architecture.md, which lists them all.
cd "$TESTS_DIR/.."
# shellcheck disable=SC2046
awk '
    function complain(text) { print text; failed = 1 }
    function folder_of(path) { sub(/\/[^\/]*$/, "", path); return path }

    FILENAME ~ /\.md$/ {
        if (/^## /)
            in_table = $2 == "Folders"
        if (in_table && split($0, cells, "|") > 2)
            for (count = split(cells[2], names, "`"); count > 1; count -= 2)
                row[names[count - 1]] = FNR
        next
    }
    FNR == 1 && !((folder = folder_of(FILENAME)) in row) {
        complain(folder " is not in the table")
    }
    /^#include "/ {
        other = folder_of(substr($2, 2))
        other = other in row ? other : "src/" other
        if (other in row && row[other] > row[folder])
            complain(FILENAME " includes " $2 ", from further down the table")
    }
    END { exit failed }
' docs/architecture.md runtime/*.[ch] runtime/*.inc grammar/*.[ly] $(find src -name '*.[ch]')
