# The library's unit tests again, in a locale with a decimal comma.
localedef -i de_DE -f ISO-8859-1 ./de_DE 2>/dev/null || skip "there is no source for de_DE"
cat >comma.c <<'END'
#include <locale.h>
int main(void) { return !setlocale(LC_ALL, "") || *localeconv()->decimal_point != ','; }
END
$CC comma.c -o comma
LOCPATH=$PWD LC_ALL=de_DE ./comma || skip "this C library has no decimal comma"
assert_status 0 env LOCPATH="$PWD" LC_ALL=de_DE TEST_DECIMAL_MARK=, \
    "$(dirname "$NETC")/tests/unit/library"
