// The process in which Assimp runs: its limits, its isolation, and what it may answer.
#include "kit.h"

#include "import/assimp/client.h"
#include "import/installed.h"
#include "support/program.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char *write_triangle(void)
{
    return test_write_text("triangle.raw", "0 0 0 1 0 0 0 1 0\n");
}

// Assimp 5.2 reads on for ever past the end of this.
static const char *write_endless(void)
{
    return test_write_text("endless.lws", "LWSC\n2\n\nAddNullObject a\nObjectMotion (unnamed)\n");
}

// Node 0 holds `first`, and each later one holds the one before it so many times.
static const char *write_instances(const char *first, int levels, int copies)
{
    test_bytes text = {0};
    put_text(&text, "<COLLADA version='1.4.1'><library_nodes><node id='n0'>%s</node>", first);
    for (int level = 1; level <= levels; level++) {
        put_text(&text, "<node id='n%d'>", level);
        for (int i = 0; i < copies; i++)
            put_text(&text, "<instance_node url='#n%d'/>", level - 1);
        put_text(&text, "</node>");
    }
    put_text(&text,
             "</library_nodes><library_visual_scenes><visual_scene id='s'><node>"
             "<instance_node url='#n%d'/></node></visual_scene></library_visual_scenes>"
             "<scene><instance_visual_scene url='#s'/></scene></COLLADA>",
             levels);
    return save("instances.dae", text);
}

static const char *write_cycle(void)
{
    return write_instances("<instance_node url='#n0'/>", 0, 0);
}

static void assert_no_child(void)
{
    ck_assert(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

TEST(a_crash_in_assimp_is_an_error_and_leaves_no_trace)
{
    assert_refused(write_cycle(), CLV_ERROR_FORMAT,
                   "Assimp crashed on it, by running out of stack");
    assert_no_child();
    test_outcome run = test_shell("ulimit -c \"$(ulimit -Hc)\"; cleave info instances.dae");
    ck_assert_int_eq(run.status, 2);
    ck_assert_ptr_eq(strchr(run.err.data, '\n'), run.err.data + run.err.size - 1);
    ck_assert_int_ne(test_shell("ls core*").status, 0);
}

TEST(assimp_has_a_limit_on_memory)
{
    assert_refused(write_instances("", 40, 2), CLV_ERROR_LIMIT, "memory limit of 51");
}

// The caller's own lower limit applies, which spares the test ten seconds.
TEST(assimp_has_a_limit_on_time)
{
    write_endless();
    test_outcome run = test_shell("ulimit -S -t 1; cleave info endless.lws");
    ck_assert_int_eq(run.status, 2);
    ck_assert_ptr_nonnull(strstr(run.err.data, "time limit of 1 s"));
}

TEST(the_limits_grow_with_the_input)
{
    clv_helper_limits least = clv_helper_limits_for(0), more = clv_helper_limits_for(1 << 20);
    ck_assert_uint_eq(least.memory_bytes, 512 << 20);
    ck_assert_uint_eq(more.memory_bytes, 768 << 20);
    ck_assert_uint_eq(least.cpu_seconds, 10);
    ck_assert_uint_eq(more.cpu_seconds, 20);
}

TEST(a_helper_that_only_waits_is_given_up)
{
    clv_path path;
    clv_process process;
    assert_ok(clv_find_installed("cleave-assimp", &path, &test_error));
    assert_ok(clv_process_start(test_context(), path.text, "Assimp", &process, &test_error));
    process.limits.wall_ms = 1;
    char bytes[64];
    for (size_t size; clv_process_receive(&process, bytes, sizeof bytes, &size);)
        ck_assert_uint_gt(size, 0);
    ck_assert_int_eq(test_error.code, CLV_ERROR_LIMIT);
    clv_process_stop(&process);
    assert_no_child();
}

// A helper at work --------------------------------------------------------------------------------

static bool read_proc(pid_t id, const char *name, char text[4096])
{
    snprintf(text, 4096, "/proc/%d/%s", id, name);
    FILE *file = fopen(text, "r");
    size_t size = file ? fread(text, 1, 4095, file) : 0;
    text[size] = 0;
    if (file)
        fclose(file);
    return size > 0;
}

// 0 until a child of ours has its limit on time, which is the last step before its work.
static pid_t find_working_helper(void)
{
    char parent[32], status[4096];
    snprintf(parent, sizeof parent, "PPid:\t%d\n", getpid());
    DIR *all = opendir("/proc");
    ck_assert_ptr_nonnull(all);
    pid_t found = 0;
    for (const struct dirent *entry; !found && (entry = readdir(all));) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        struct rlimit limit;
        if (id && read_proc(id, "status", status) && strstr(status, parent) &&
            prlimit(id, RLIMIT_CPU, NULL, &limit) == 0 && limit.rlim_cur == 10)
            found = id;
    }
    closedir(all);
    return found;
}

typedef struct watcher {
    bool (*visit)(pid_t helper); // False cancels the load.
} watcher;

static bool watch(void *user, const char *task, double done)
{
    (void)task, (void)done;
    pid_t helper = find_working_helper();
    return !helper || ((watcher *)user)->visit(helper);
}

static clv_error load_endless_with(bool (*visit)(pid_t helper))
{
    clv_context_def def = clv_context_def_default();
    def.thread_count = 1;
    def.progress = watch;
    def.user = &(watcher){visit};
    clv_error error = {0};
    clv_context *context = clv_context_create(&def, &error);
    clv_scene *scene = clv_scene_create(context, &error);
    ck_assert(clv_scene_load(scene, CLV_ROOT, write_endless(), NULL, &error) == CLV_NONE);
    clv_scene_destroy(scene);
    clv_context_destroy(context);
    return error;
}

static bool check_isolation(pid_t helper)
{
    char text[4096];
    ck_assert(read_proc(helper, "status", text));
    ck_assert_ptr_nonnull(strstr(text, "Seccomp:\t2"));
    read_proc(helper, "environ", text);
    ck_assert_ptr_null(memmem(text, sizeof text, "SECRET", 6));
    ck_assert_str_eq(test_shell("ls /proc/%d/fd", helper).out.data, "0\n1\n2\n");
    struct rlimit limit;
    ck_assert(prlimit(helper, RLIMIT_NOFILE, NULL, &limit) == 0 && limit.rlim_max == 0);
    return false;
}

TEST(the_helper_has_nothing_of_the_callers_and_can_be_cancelled)
{
    setenv("SECRET", "1", 1);
    ck_assert_int_gt(open(write_triangle(), O_RDONLY), STDERR_FILENO);
    ck_assert_int_eq(load_endless_with(check_isolation).code, CLV_ERROR_CANCELLED);
    assert_no_child();
}

static bool kill_helper(pid_t helper)
{
    kill(helper, SIGKILL);
    return true;
}

TEST(a_helper_that_is_killed_is_an_error)
{
    ck_assert_ptr_nonnull(strstr(load_endless_with(kill_helper).message, "Assimp was killed"));
}

// Only once it computes, since a helper that is reading would see the socket close.
static bool die_if_busy(pid_t helper)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(helper, &clock) == 0 && clock_gettime(clock, &used) == 0 &&
        (used.tv_sec || used.tv_nsec > 100000000))
        raise(SIGKILL);
    return true;
}

TEST(the_helper_dies_with_its_parent)
{
    write_endless(); // So that the folder is ours to remove.
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L), 0);
    if (fork() == 0) {
        load_endless_with(die_if_busy);
        _exit(0);
    }
    for (int i = 0, status; i < 2; i++)
        ck_assert(wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

TEST(the_callers_signals_and_closed_streams_do_not_matter)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    signal(SIGCHLD, SIG_IGN);
    signal(SIGSEGV, SIG_IGN);
    int saved[3];
    for (int i = 0; i < 3; i++) {
        saved[i] = fcntl(i, F_DUPFD, 3);
        close(i);
    }
    ck_assert_uint_eq(load(write_triangle()).count, 1);
    assert_refused(write_cycle(), CLV_ERROR_FORMAT, "running out of stack");
    for (int i = 0; i < 3; i++)
        dup2(saved[i], i);
}

// Other helpers -----------------------------------------------------------------------------------

static void put_record(test_bytes *to, uint32_t type, uint32_t index, const void *body, size_t size)
{
    PUT(to, clv_wire_header, {type, index, 1, size});
    PUT(to, uint64_t, 0);
    if (size)
        put_bytes(to, body, size);
    while (to->size % 8)
        PUT(to, char, 0);
}

// Puts in the helper's place a script that sends `answer`, and then runs `command`.
static void stand_in(test_bytes answer, const char *command)
{
    test_bytes script = {0};
    put_text(&script, "#!/bin/sh\ncat '%s' >&0\n%s\n", save("answer", answer), command);
    chmod(save("cleave-assimp", script), 0700);
    setenv("CLEAVE_LIBEXEC", test_path(""), 1);
}

static test_bytes hello(uint32_t version)
{
    test_bytes answer = {0};
    put_record(&answer, CLV_WIRE_HELLO, version, NULL, 0);
    return answer;
}

TEST(a_missing_or_foreign_helper_is_named)
{
    setenv("CLEAVE_LIBEXEC", test_path(""), 1);
    assert_refused(write_triangle(), CLV_ERROR_UNSUPPORTED, "needs the program cleave-assimp");
    stand_in(hello(CLV_WIRE_VERSION + 1), "");
    assert_refused(write_triangle(), CLV_ERROR_UNSUPPORTED, "another version of cleave");
    test_write_text("cleave-assimp", "#!/bin/sh\nexit 127\n");
    assert_refused(write_triangle(), CLV_ERROR_UNSUPPORTED, "ended as it started");
}

TEST(the_current_folder_is_not_searched)
{
    write_triangle();
    stand_in(hello(CLV_WIRE_VERSION + 1), "");
    unsetenv("CLEAVE_LIBEXEC");
    ck_assert_int_eq(test_shell("PATH=.:$PATH cleave info triangle.raw").status, 0);
    test_outcome run = test_shell("CLEAVE_LIBEXEC=. cleave info triangle.raw");
    ck_assert_ptr_nonnull(strstr(run.err.data, "not the full path"));
}

TEST(a_helper_that_ends_before_it_has_the_input_raises_no_sigpipe)
{
    static char large[1 << 22];
    memset(large, ' ', sizeof large);
    stand_in(hello(CLV_WIRE_VERSION), "");
    assert_refused(test_write("a.raw", large, sizeof large), CLV_ERROR_FORMAT, "Assimp crashed");
}

static const uint32_t zeros[64] = {0}, mesh_1[25] = {[24] = 1}, three[] = {3}, far[] = {0, 1, 3};

// What follows a sound mesh of three vertices and one face, and the fault.
static const struct {
    uint32_t type, index;
    const void *body;
    size_t size;
    const char *fault;
} answers[] = {
    {99, 0, NULL, 0, "no sense"},
    {CLV_WIRE_SUMMARY, 0, zeros, 4, "no sense"},
    {CLV_WIRE_IMAGE, 3, zeros, 16, "no sense"},
    {CLV_WIRE_PROPERTY, 0, zeros, 48, "no sense"},
    {CLV_WIRE_MESH, 0, NULL, 0, "no sense"},
    {CLV_WIRE_POSITIONS, 0, zeros, 96, "no sense"},
    {CLV_WIRE_NORMALS, 0, zeros, 24, "no sense"},
    {CLV_WIRE_UVS, CLV_WIRE_SETS, zeros, 24, "no sense"},
    {CLV_WIRE_CORNERS, 0, zeros, 8, "face 1"},
    {CLV_WIRE_CORNERS, 0, zeros, 16, "no sense"},
    {CLV_WIRE_CORNERS, 0, far, sizeof far, "face 1"},
    {CLV_WIRE_NODE, 0, zeros, sizeof(clv_affine), "no sense"},
    {CLV_WIRE_NODE, CLV_NONE, zeros, 8, "no sense"},
    {CLV_WIRE_NODE, CLV_NONE, mesh_1, sizeof mesh_1, "there is no mesh 1"},
    {CLV_WIRE_CAMERA, 0, zeros, 8, "no sense"},
    {CLV_WIRE_LIGHT, 0, zeros, 8, "no sense"},
};

LOOP_TEST(a_false_answer_is_refused, COUNT(answers))
{
    test_bytes answer = {0};
    put_record(&answer, CLV_WIRE_MESH, CLV_NONE, NULL, 0);
    put_record(&answer, CLV_WIRE_POSITIONS, 0, zeros, 3 * sizeof(clv_vec3));
    put_record(&answer, CLV_WIRE_FACE_SIZES, 0, three, sizeof three);
    put_record(&answer, CLV_WIRE_CORNERS, 0, zeros, 3 * sizeof(uint32_t));
    clv_assimp_model sound = {0}, false_one = {0};
    clv_context *context = test_context();
    assert_ok(
        clv_assimp_decode(context, (clv_bytes){answer.data, answer.size}, &sound, &test_error));
    put_record(&answer, answers[_i].type, answers[_i].index, answers[_i].body, answers[_i].size);
    ck_assert(!clv_assimp_decode(context, (clv_bytes){answer.data, answer.size}, &false_one,
                                 &test_error));
    ck_assert_ptr_nonnull(strstr(test_error.message, answers[_i].fault));
    clv_assimp_model_free(context, &sound);
    clv_assimp_model_free(context, &false_one);
}
