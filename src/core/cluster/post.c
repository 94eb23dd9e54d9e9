#include "core/cluster/post.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "runtime/counts.h"

/* MPI can wait only by spinning, so the thread naps between looks: briefly after any traffic. */
enum { SHORTEST_NAP = 50000, LONGEST_NAP = 2000000, NANOSECONDS = 1000000000, ANY_RANK = -1 };

typedef enum {
    MESSAGE_PARCEL,
    MESSAGE_COUNT, /* a counter's name, and a step */
    MESSAGE_COUNTED,
    MESSAGE_LAST_WORDS,
    MESSAGE_GOODBYE, /* nothing follows it */
} MessageKind;

typedef struct Message {
    struct Message *next;
    Region region; /* that it lies in */
    int rank;      /* at the other end */
    Receipt receipt;
    size_t count;
    uint64_t words[]; /* its kind, and then its contents */
} Message;

static struct {
    const Transport *transport;
    QuitHandler *quit;
    pthread_t thread;
    Message *in_flight; /* the thread's own */
    int goodbyes;       /* those that it has had */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t has_work, has_news;
    int rank, count;
    Message *outbox, *inbox;
    Message *counters; /* the first request of each, with the value in place of the step */
    const Message *last_words;
    bool is_closing;
} post = {.lock = PTHREAD_MUTEX_INITIALIZER, .has_news = PTHREAD_COND_INITIALIZER};

static Message *message_new(int rank, size_t count)
{
    Region region = {0};
    if (count > INT_MAX || !region_take(&region, sizeof(Message) + count * sizeof(uint64_t))) {
        post.quit(memory_failure((char[MEMORY_FAILURE_ROOM]){0}));
        __builtin_unreachable();
    }
    Message *message = region.bytes;
    *message = (Message){.region = region, .rank = rank, .count = count};
    return message;
}

static void message_free(void *message)
{
    Region region = ((Message *)message)->region;
    region_release(&region);
}

static void append(Message **list, Message *message)
{
    while (*list)
        list = &(*list)->next;
    message->next = NULL;
    *list = message;
}

static Message *take_out(Message **link)
{
    Message *message = *link;
    *link = message->next;
    return message;
}

/* The link to the first such message in the inbox, or to its end. */
static Message **find(MessageKind kind, int from)
{
    Message **link = &post.inbox;
    while (*link && ((*link)->words[0] != kind || (from != ANY_RANK && (*link)->rank != from)))
        link = &(*link)->next;
    return link;
}

static Message **find_counter(uint64_t name)
{
    Message **link = &post.counters;
    while (*link && (*link)->words[1] != name)
        link = &(*link)->next;
    return link;
}

/* Needs: the lock. */
static void enqueue(int to, MessageKind kind, const void *bytes, size_t size)
{
    if (post.is_closing)
        return;
    Message *message = message_new(to, 1 + DIVIDE_UP(size, sizeof(uint64_t)));
    message->words[0] = kind;
    memcpy(message->words + 1, bytes, size);
    append(&post.outbox, message);
    pthread_cond_signal(&post.has_work);
}

static void say_goodbye(void)
{
    for (int rank = 0; rank < post.count; rank++)
        enqueue(rank, MESSAGE_GOODBYE, "", 0);
    post.is_closing = true;
}

static void count_for(Message *request)
{
    Message *counter = *find_counter(request->words[1]);
    uint64_t value = counter ? counter->words[2] : 0;
    enqueue(request->rank, MESSAGE_COUNTED, &value, sizeof value);
    if (counter) {
        counter->words[2] += request->words[2];
        message_free(request);
    } else {
        append(&post.counters, request);
    }
}

static void deliver(Message *message)
{
    pthread_mutex_lock(&post.lock);
    if (message->words[0] == MESSAGE_COUNT) {
        count_for(message);
    } else if (message->words[0] == MESSAGE_GOODBYE) {
        post.goodbyes++;
        say_goodbye();
        message_free(message);
    } else {
        append(&post.inbox, message);
        pthread_cond_broadcast(&post.has_news);
    }
    pthread_mutex_unlock(&post.lock);
}

/* False if there was nothing to do. */
static bool exchange(Message *outgoing)
{
    const Transport *transport = post.transport;
    bool is_busy = outgoing || post.in_flight;
    while (outgoing) {
        Message *message = take_out(&outgoing);
        transport->send(message->rank, message->words, message->count, &message->receipt);
        append(&post.in_flight, message);
    }
    for (Message **link = &post.in_flight; *link;) {
        if (transport->is_sent(&(*link)->receipt))
            message_free(take_out(link));
        else
            link = &(*link)->next;
    }
    int from;
    for (size_t count; transport->probe(&from, &count); is_busy = true) {
        Message *message = message_new(from, count);
        transport->receive(from, message->words, count);
        deliver(message);
    }
    return is_busy;
}

static void nap(long nanoseconds)
{
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    end.tv_sec += (end.tv_nsec + nanoseconds) / NANOSECONDS;
    end.tv_nsec = (end.tv_nsec + nanoseconds) % NANOSECONDS;
    pthread_cond_timedwait(&post.has_work, &post.lock, &end);
}

static void *serve(void *unused)
{
    pthread_mutex_lock(&post.lock);
    post.transport->start(&post.rank, &post.count);
    pthread_cond_broadcast(&post.has_news);
    for (long length = 0; post.goodbyes < post.count || post.outbox || post.in_flight;) {
        if (!post.outbox)
            nap(length);
        Message *outgoing = post.outbox;
        post.outbox = NULL;
        pthread_mutex_unlock(&post.lock);
        length = exchange(outgoing) ? SHORTEST_NAP : SMALLER(length + SHORTEST_NAP, LONGEST_NAP);
        pthread_mutex_lock(&post.lock);
    }
    pthread_mutex_unlock(&post.lock);
    post.transport->finish();
    if (post.rank > 0)
        post.quit(NULL);
    return unused;
}

int post_open(const Transport *transport, QuitHandler *quit)
{
    post.transport = transport;
    post.quit = quit;
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&post.has_work, &monotonic);
    pthread_condattr_destroy(&monotonic);
    if (pthread_create(&post.thread, NULL, serve, NULL) != 0)
        arena_out_of_memory();
    pthread_mutex_lock(&post.lock);
    while (post.count == 0)
        pthread_cond_wait(&post.has_news, &post.lock);
    pthread_mutex_unlock(&post.lock);
    return post.count;
}

void post_close(const char *last_words)
{
    pthread_mutex_lock(&post.lock);
    if (post.rank == 0)
        say_goodbye();
    else
        enqueue(0, MESSAGE_LAST_WORDS, last_words, strlen(last_words) + 1);
    pthread_mutex_unlock(&post.lock);
    pthread_join(post.thread, NULL);
}

void post_send(int to, const void *bytes, size_t size)
{
    pthread_mutex_lock(&post.lock);
    enqueue(to, MESSAGE_PARCEL, bytes, size);
    pthread_mutex_unlock(&post.lock);
}

static bool is_owed_in_vain(int first, int end)
{
    for (int rank = first; rank < end && !post.last_words; rank++)
        if (!*find(MESSAGE_PARCEL, rank))
            post.last_words = *find(MESSAGE_LAST_WORDS, rank);
    return post.last_words;
}

const void *post_receive(Arena *arena, int from, int end)
{
    pthread_mutex_lock(&post.lock);
    while (!*find(MESSAGE_PARCEL, from) && !is_owed_in_vain(from, end))
        pthread_cond_wait(&post.has_news, &post.lock);
    Message *parcel = post.last_words ? NULL : take_out(find(MESSAGE_PARCEL, from));
    pthread_mutex_unlock(&post.lock);
    if (!parcel)
        return NULL;
    arena_defer(arena, message_free, parcel);
    return parcel->words + 1;
}

const char *post_last_words(void)
{
    pthread_mutex_lock(&post.lock);
    const Message *message =
        post.last_words ? post.last_words : *find(MESSAGE_LAST_WORDS, ANY_RANK);
    pthread_mutex_unlock(&post.lock);
    return message ? (const char *)(message->words + 1) : NULL;
}

uint64_t post_count(int keeper, uint64_t name, uint64_t step)
{
    const uint64_t request[] = {name, step};
    pthread_mutex_lock(&post.lock);
    enqueue(keeper, MESSAGE_COUNT, request, sizeof request);
    while (!*find(MESSAGE_COUNTED, keeper))
        pthread_cond_wait(&post.has_news, &post.lock);
    Message *answer = take_out(find(MESSAGE_COUNTED, keeper));
    pthread_mutex_unlock(&post.lock);
    uint64_t value = answer->words[1];
    message_free(answer);
    return value;
}

void post_forget_counter(uint64_t name)
{
    pthread_mutex_lock(&post.lock);
    Message **link = find_counter(name);
    if (*link)
        message_free(take_out(link));
    pthread_mutex_unlock(&post.lock);
}
