// Keeping a parser in bounds, and naming the cause when it fails. The library sets the limits on
// memory and time. The cause goes over the socket, since a program that ignores SIGCHLD never
// learns a child's status.
#include "helper/helper.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// Enough for tens of thousands of levels of nodes, and soon spent by a node that contains itself.
enum { STACK_BYTES = 16 << 20 };

// Assimp catches some failed allocations and goes on without a part of the model, and reports
// others as damage. So these stand in for the C library's, in every library of this process, and
// never return NULL for a lack of memory.
void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *block, size_t size) __asm__("__libc_realloc");

static void *required(void *block)
{
    if (!block)
        channel_fail(CLV_WIRE_OUT_OF_MEMORY, "");
    return block;
}

#pragma GCC visibility push(default)
void *malloc(size_t size)
{
    return required(libc_malloc(size));
}

void *calloc(size_t count, size_t size)
{
    return required(libc_calloc(count, size));
}

void *realloc(void *block, size_t size)
{
    return required(libc_realloc(block, size ? size : 1));
}
#pragma GCC visibility pop

static uintptr_t stack_top;

static void report_signal(int number, siginfo_t *info, void *unused)
{
    (void)unused;
    bool is_in_stack =
        number == SIGSEGV && stack_top - (uintptr_t)info->si_addr < 2 * (uintptr_t)STACK_BYTES;
    channel_fail(number == SIGXCPU ? CLV_WIRE_OUT_OF_TIME
                 : is_in_stack     ? CLV_WIRE_OUT_OF_STACK
                                   : CLV_WIRE_CRASHED,
                 "");
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGXCPU};
    static char spare_stack[1 << 16];
    stack_top = (uintptr_t)__builtin_frame_address(0);
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_sigaction = report_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i], &action, NULL);
}

static void set_limit(int resource, rlim_t value)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = value < limit.rlim_max ? value : limit.rlim_max;
    setrlimit(resource, &limit);
}

#if defined __x86_64__
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined __aarch64__
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

// Leaves only the system calls for memory, the clock and the socket. The rest fail, abort()'s
// signal among them, after which it ends with a fault that is caught just the same.
static void filter_system_calls(void)
{
#ifdef OWN_ARCHITECTURE
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)
#define ALLOW(name) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), RETURN(SECCOMP_RET_ALLOW)
    struct sock_filter rules[] = {
        LOAD(arch),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, OWN_ARCHITECTURE, 1, 0),
        RETURN(SECCOMP_RET_KILL_PROCESS),
        LOAD(nr),
        ALLOW(read),
        ALLOW(write),
        ALLOW(brk),
        ALLOW(mmap),
        ALLOW(mremap),
        ALLOW(munmap),
        ALLOW(futex),
        ALLOW(clock_gettime),
        ALLOW(rt_sigprocmask),
        ALLOW(restart_syscall),
        ALLOW(exit_group),
        RETURN(SECCOMP_RET_ERRNO | EPERM),
    };
    struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
    prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &program, 0L, 0L);
#endif
}

void sandbox_enter(const char *program)
{
    struct stat input;
    if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        fprintf(stderr, "%s is a part of cleave, which runs it when a file needs it.\n", program);
        _exit(2);
    }
    // A parent that died before this line sends no work, and the first read ends the helper.
    prctl(PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L);
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_STACK, STACK_BYTES);
    set_limit(RLIMIT_NOFILE, 0); // This holds where the kernel has no filters.
    catch_signals();
    filter_system_calls();
}
