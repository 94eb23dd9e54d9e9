# The library in a host that forks, or that holds much memory.
build=$(dirname "$NETC")
export LD_LIBRARY_PATH="$build/.libs"
awk 'BEGIN { print "a,b,y"; for (i = 0; i < 6000; i++) print i % 97 "," i % 13 "," i % 97 * (i % 13) }' >data.csv

cat >host.c <<'END'
#define _DEFAULT_SOURCE
#include <netc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "not %s\n", #condition), _exit(1)))

static netc_options options = {.threads = 2};

/* Writes NAME.netm and NAME.csv.  Each width needs kernels of its own. */
static void train_and_predict(const char *name, int width)
{
    char text[200];
    netc_program *program;
    netc_model *model;
    sprintf(text, "outputs { y }; network { dense(%d) | tanh }\n"
                  "train { epochs = 1; optimizer = adam(0.01); ensemble = 2 }", width);
    CHECK(netc_compile(text, NULL, &program, NULL) == NETC_OK);
    CHECK(netc_train_file(program, "data.csv", &options, &model, NULL) == NETC_OK);
    sprintf(text, "%s.netm", name);
    CHECK(netc_save(model, text, NULL) == NETC_OK);
    sprintf(text, "%s.csv", name);
    CHECK(netc_predict_file(model, "data.csv", text, &options, NULL) == NETC_OK);
    netc_model_free(model);
    netc_program_free(program);
}

static void in_child(const char *name)
{
    int status;
    if (fork() == 0) {
        alarm(120); /* turns a hang into a failure */
        train_and_predict(name, 8);
        _exit(0);
    }
    CHECK(wait(&status) > 0 && status == 0);
}

static void fork_after_threads(void)
{
    atomic_int workers = 0;
#pragma omp parallel num_threads(2)
    workers++;
    CHECK(workers == 2);
    in_child("first");
    train_and_predict("parent", 8);
    in_child("second");
    train_and_predict("third", 8);
}

static atomic_int forks_left = 4;

static void *keep_compiling(void *unused)
{
    for (int width = 9; forks_left > 0; width++)
        train_and_predict("busy", width);
    return unused;
}

static void fork_beside_a_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, keep_compiling, NULL);
    for (; forks_left > 0; forks_left--)
        in_child("beside");
    pthread_join(thread, NULL);
}

static char *reserve(size_t size)
{
    char *start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(start != MAP_FAILED);
    return start;
}

/* Leaves only a small hole on the near side of 8 GB that are never touched, so that a model's code
 * and its constants fall on different sides. */
static void spread_out(void)
{
    size_t page = (size_t)getpagesize();
    size_t far = (size_t)(UINT64_C(8) << 30); /* 0 with 32-bit addresses, where nothing is far */
    options.threads = 1;
    train_and_predict("spread", 3);
    for (int pages = 1; pages <= 5; pages++) {
        if (far) {
            char *wall = reserve(far);
            while (reserve(page) > wall)
                continue;
            munmap(wall + far - pages * page, pages * page);
        }
        train_and_predict("spread", 3 + pages);
    }
}

int main(int count, char **arguments)
{
    options.engine = strcmp(arguments[1], "jit") == 0 ? NETC_ENGINE_JIT : NETC_ENGINE_INTERP;
    const char *what = arguments[count - 1];
    if (strcmp(what, "after") == 0)
        fork_after_threads();
    else if (strcmp(what, "beside") == 0)
        fork_beside_a_thread();
    else
        spread_out();
    return 0;
}
END
# shellcheck disable=SC2086
$CC $CFLAGS -fopenmp -pthread -I"$TESTS_DIR/../src/library" host.c -L"$build/.libs" -lnetc -o host

for engine in $ENGINES; do
    results='first second third spread'
    assert_status 0 ./host "$engine" after
    assert_status 0 ./host "$engine" spread
    # A sanitizer's own allocator does not survive a fork beside a busy thread.
    case $CFLAGS in *-fsanitize=*) ;; *)
        assert_status 0 ./host "$engine" beside
        results="$results beside" ;;
    esac
    for name in $results; do
        assert_same "$name.netm" parent.netm
        assert_same "$name.csv" parent.csv
    done
done

# These take a lock of the whole process, which a fork could copy while another thread holds it.
# They come from `omp critical`, and from a reduction of several variables.
nm -D "$build/.libs/libnetc.so" >symbols
assert_lacks symbols GOMP_critical
assert_lacks symbols GOMP_atomic

# The JIT's module uses the library's OpenMP runtime, and no other.
runtimes() {
    readelf -d "$1" | grep -o 'lib[a-z]*omp[^]]*'
}
[ "$ENGINES" = interp ] ||
    assert_equal "$(runtimes "$NETC_JIT_MODULE")" "$(runtimes "$build/.libs/libnetc.so")"
