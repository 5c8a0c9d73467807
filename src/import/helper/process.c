#include "import/helper/process.h"

#include "base/context.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// How often the progress callback gets the chance to cancel.
enum { TICK_MS = 50 };

// docs/models.md states these. Zipped XML sets the rate for memory, and IFC's solids that for time.
clv_helper_limits clv_helper_limits_for(uint64_t input_bytes)
{
    const uint64_t megabyte = 1 << 20;
    uint64_t machine = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t seconds = 10 + 10 * input_bytes / megabyte;
    return (clv_helper_limits){CLV_MIN(512 * megabyte + 256 * input_bytes, machine / 2), seconds,
                               30e3 * (double)seconds};
}

static bool fail_with(clv_error *error, const char *what, int number)
{
    char buffer[128];
    return clv_fail(error, number == ENOMEM ? CLV_ERROR_MEMORY : CLV_ERROR_IO, "%s: %s", what,
                    strerror_r(number, buffer, sizeof buffer));
}

// If the caller has closed its standard streams, a new socket takes their numbers, and would get
// whatever is printed. The result is an errno.
static int open_sockets(int ends[2])
{
    int pair[2], failure = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        return errno;
    for (int i = 0; i < 2; i++) {
        ends[i] = fcntl(pair[i], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        failure = ends[i] < 0 ? errno : failure;
        close(pair[i]);
    }
    return failure;
}

// The helper has the socket as its input, prints to nowhere, and gets no other descriptor.
static int plan_descriptors(posix_spawn_file_actions_t *actions, int socket)
{
    bool ok = !posix_spawn_file_actions_adddup2(actions, socket, STDIN_FILENO) &&
              !posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1) &&
              !posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) &&
              !posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
    return ok ? 0 : ENOMEM;
}

// In a process group of its own, it does not get a Ctrl-C that the caller means to survive.
static void plan_signals(posix_spawnattr_t *attributes)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_setsigmask(attributes, &none);
    posix_spawnattr_setsigdefault(attributes, &all);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                             POSIX_SPAWN_SETPGROUP);
}

// The environment may hold secrets. The helper gets only what it may need to find its libraries.
static char *library_path_entry(void)
{
    static const char start[] = "LD_LIBRARY_PATH=";
    for (char **entry = environ; entry && *entry; entry++)
        if (strncmp(*entry, start, sizeof start - 1) == 0)
            return *entry;
    return NULL;
}

static int spawn(const char *path, int socket, pid_t *id)
{
    char *arguments[] = {(char *)path, NULL}, *environment[] = {library_path_entry(), NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    plan_signals(&attributes);
    int failure = plan_descriptors(&actions, socket);
    if (!failure)
        failure = posix_spawn(id, path, &actions, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool clv_process_start(clv_context *context, const char *path, const char *parser,
                       clv_process *process, clv_error *error)
{
    int ends[2] = {-1, -1};
    pid_t id = 0;
    int failure = open_sockets(ends);
    if (!failure)
        failure = spawn(path, ends[1], &id);
    if (ends[1] >= 0)
        close(ends[1]);
    if (failure) {
        if (ends[0] >= 0)
            close(ends[0]);
        return fail_with(error, "the helper program cannot be started", failure);
    }
    *process = (clv_process){context, error,       parser, id, ends[0], clv_helper_limits_for(0),
                             0,       clv_now_ms()};
    return true;
}

// Only the soft limit is set, since a hard one could not rise with the next file. The helper's
// sandbox keeps it from raising either.
static bool set_limit(pid_t id, int resource, uint64_t *value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        return false;
    *value = limit.rlim_cur = CLV_MIN(*value, limit.rlim_cur);
    return prlimit(id, resource, &limit, NULL) == 0 || errno == ESRCH;
}

bool clv_process_limit(clv_process *process, clv_helper_limits limits)
{
    process->limits = limits;
    return (set_limit(process->id, RLIMIT_AS, &process->limits.memory_bytes) &&
            set_limit(process->id, RLIMIT_CPU, &process->limits.cpu_seconds)) ||
           fail_with(process->error, "the helper program cannot be given its limits", errno);
}

static bool await(clv_process *process, short event)
{
    // A long gap means that we were suspended, which is not the helper's fault.
    double now = clv_now_ms();
    process->waited_ms += CLV_MIN(now - process->last_ms, 1000);
    process->last_ms = now;
    if (process->waited_ms > process->limits.wall_ms)
        return clv_fail(process->error, CLV_ERROR_LIMIT,
                        "%s gave no answer within its time limit of %.0f s", process->parser,
                        process->limits.wall_ms / 1000);
    // The parsers do not tell how far it has come.
    if (!clv_progress(process->context, "reading", 0))
        return clv_fail(process->error, CLV_ERROR_CANCELLED, "reading was cancelled");
    poll(&(struct pollfd){process->socket, event, 0}, 1, TICK_MS);
    return true;
}

static bool should_retry(ssize_t result)
{
    return result < 0 && (errno == EAGAIN || errno == EINTR);
}

bool clv_process_send(clv_process *process, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(process->socket, (const char *)bytes + done, size - done,
                            MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent >= 0)
            done += (size_t)sent;
        else if (!should_retry(sent))
            break;
        else if (!await(process, POLLOUT))
            return false;
    }
    return true;
}

bool clv_process_receive(clv_process *process, void *bytes, size_t room, size_t *size)
{
    ssize_t got;
    do {
        if (!await(process, POLLIN))
            return false;
        got = recv(process->socket, bytes, room, MSG_DONTWAIT);
    } while (should_retry(got));
    *size = (size_t)CLV_MAX(got, 0);
    return true;
}

int clv_process_stop(clv_process *process)
{
    if (!process->id)
        return 0;
    // A caller that ignores SIGCHLD or reaps every child may have freed the id for reuse, so it is
    // signalled only while it is known to be our child's.
    int status = 0;
    if (waitpid(process->id, &status, WNOHANG) == 0) {
        kill(process->id, SIGKILL);
        while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
            continue;
    }
    close(process->socket);
    process->id = 0;
    return status;
}
