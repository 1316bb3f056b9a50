// An OpenGL game at 60 fps that plants hitches of about 40 ms, and prints the frame and the kind of
// each. Usage: hitch-game PACING ROUNDS KIND...
//
// PACING is `sleep`, `spin`, `none`, or `fast` for frames with hardly any work.
// `hitch-game no-sampling COMMAND...` runs a command that may not sample, as on Debian and Ubuntu.
#define _GNU_SOURCE
#define GL_GLEXT_PROTOTYPES
#include <GL/glx.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define CHECK(holds) do { if (!(holds)) { fprintf(stderr, "hitch-game: not so: %s\n", #holds); exit(9); } } while (0)
#define IS(name) (!strcmp(kind, name))
#define NAMED __attribute__((noinline))
#define UNTIL_DONE(clock) for (long end = now(clock) + HITCH; now(clock) < end;)

static const long MS = 1000000, HITCH = 40 * 1000000, PERIOD = 16666667;
enum { CHUNK = 1 << 18, CHUNKS = 128 };
static volatile double sink;
static int assets;
static VkDevice device;
static VkPipelineLayout layout;

static long now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000 * MS + time.tv_nsec;
}

NAMED void move_actors(void) {
    for (int step = 0; step < 400000; step++) sink += step;
}

NAMED void find_paths(void) {
    UNTIL_DONE(CLOCK_THREAD_CPUTIME_ID) for (int step = 0; step < 100000; step++) sink += step * 3;
}

// Nearly all of its time is spent in libm.
NAMED void bake_light(void) {
    UNTIL_DONE(CLOCK_THREAD_CPUTIME_ID) for (int step = 0; step < 10000; step++) sink = pow(step, 1.7) + tgamma(step % 9 + 1.5);
}

// And this one's in the clock.
NAMED void poll_pad(void) {
    UNTIL_DONE(CLOCK_MONOTONIC) {}
}

static void read_assets(void) {
    static char chunk[CHUNK];
    UNTIL_DONE(CLOCK_MONOTONIC) {
        off_t place = (off_t)(rand() % CHUNKS) * CHUNK;
        posix_fadvise(assets, 0, 0, POSIX_FADV_DONTNEED);
        CHECK(pread(assets, chunk, CHUNK, place) == CHUNK);
    }
}

static void save_game(void) {
    UNTIL_DONE(CLOCK_MONOTONIC) CHECK(pwrite(assets, "saved", 5, 0) == 5 && !fsync(assets));
}

static void touch_fresh_memory(void) {
    enum { SIZE = 4 << 20 };
    UNTIL_DONE(CLOCK_THREAD_CPUTIME_ID) {
        char *memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        munmap(memset(memory, 1, SIZE), SIZE);
    }
}

// Each program differs from all earlier ones, so that no cache holds it.
static GLuint link_program(int lines) {
    char text[4096], *end = text;
    end += sprintf(end, "void main() { vec4 c = gl_FragCoord;");
    for (int line = 0; line < lines; line++) end += sprintf(end, "c = sin(c * %d.0) + c.yzwx;", rand());
    sprintf(end, "gl_FragColor = c; }");
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER), program = glCreateProgram();
    glShaderSource(shader, 1, &(const char *){text}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glLinkProgram(program);
    return program;
}

static void draw(GLuint program, float size, int times) {
    float corners[] = {-1, -1, size - 1, -1, -1, size - 1};
    glUseProgram(program);
    glVertexPointer(2, GL_FLOAT, 0, corners);
    while (times-- > 0) glDrawArrays(GL_TRIANGLES, 0, 3);
    glUseProgram(0);
}

static void open_vulkan(void) {
    VkInstance instance;
    VkPhysicalDevice gpu;
    CHECK(!vkCreateInstance(&(VkInstanceCreateInfo){.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO}, NULL, &instance));
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu) >= 0);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    CHECK(!vkCreateDevice(gpu, &info, NULL, &device));
    CHECK(!vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO}, NULL, &layout));
}

static void create_pipelines(void) {
    // The SPIR-V of a compute shader whose `main` only returns.
    static const uint32_t code[] = {
        0x07230203, 0x10000, 0, 5, 0, 2 << 16 | 17, 1, 3 << 16 | 14, 0, 1, 5 << 16 | 15, 5, 1, 0x6e69616d, 0,
        6 << 16 | 16, 1, 17, 1, 1, 1, 2 << 16 | 19, 2, 3 << 16 | 33, 3, 2, 5 << 16 | 54, 2, 1, 0, 3,
        2 << 16 | 248, 4, 1 << 16 | 253, 1 << 16 | 56};
    VkComputePipelineCreateInfo infos[64] = {{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"}}};
    VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = sizeof code, .pCode = code};
    CHECK(!vkCreateShaderModule(device, &module, NULL, &infos[0].stage.module));
    for (int at = 1; at < 64; at++) infos[at] = infos[0];
    UNTIL_DONE(CLOCK_THREAD_CPUTIME_ID) {
        VkPipeline made[64];
        CHECK(!vkCreateComputePipelines(device, NULL, 64, infos, NULL, made));
        for (int at = 0; at < 64; at++) vkDestroyPipeline(device, made[at], NULL);
    }
}

static void doze(void) {
    usleep(HITCH / 1000);
}

static sem_t job_given, job_done;
static void (*job)(void);

static void *work_on_jobs(void *unused) {
    prctl(PR_SET_NAME, "loader");
    while (!sem_wait(&job_given)) job(), sem_post(&job_done);
    return unused;
}

static void wait_for_job(void (*given)(void)) {
    job = given;
    sem_post(&job_given);
    while (sem_wait(&job_done)) {}
}

// Every game has a thread that is always a little busy, and is never the cause.
static void *mix_sound(void *unused) {
    prctl(PR_SET_NAME, "audio");
    while (usleep(10000), 1) for (int step = 0; step < 50000; step++) sink += step;
    return unused;
}

static void pause_from_outside(void) {
    pid_t game = getpid();
    if (fork()) return (void)usleep(2000);
    kill(game, SIGSTOP);
    doze();
    kill(game, SIGCONT);
    _exit(0);
}

static void plant(const char *kind, GLuint heavy) {
    static GLuint unseen[256];
    static int count;
    if (IS("link")) UNTIL_DONE(CLOCK_THREAD_CPUTIME_ID) link_program(1);
    else if (IS("prepare")) while (count < 256) unseen[count++] = link_program(1);
    else if (IS("first-draw")) UNTIL_DONE(CLOCK_THREAD_CPUTIME_ID) draw(unseen[--count & 255], 0.1, 1);
    else if (IS("pipeline")) create_pipelines();
    else if (IS("thread-pipeline")) wait_for_job(create_pipelines);
    else if (IS("read")) read_assets();
    else if (IS("save")) save_game();
    else if (IS("fresh-memory")) touch_fresh_memory();
    else if (IS("thread-work")) wait_for_job(find_paths);
    else if (IS("thread-read")) wait_for_job(read_assets);
    else if (IS("thread-sleep")) wait_for_job(doze);
    else if (IS("function")) find_paths();
    else if (IS("maths")) bake_light();
    else if (IS("busy-wait")) poll_pad();
    else if (IS("sleep")) doze();
    else if (IS("overdraw")) UNTIL_DONE(CLOCK_MONOTONIC) draw(heavy, 4, 8), glFinish();
    else if (IS("pause")) pause_from_outside();
    else CHECK(IS("nothing"));
}

static void forbid_sampling(void) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    CHECK(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    CHECK(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, steps}));
}

// The file has no name, so it goes with the game. It must lie on a disk.
static void write_assets(void) {
    static char chunk[CHUNK];
    CHECK((assets = open(".", O_TMPFILE | O_RDWR, 0600)) >= 0);
    for (int at = 0; at < CHUNKS; at++) CHECK(write(assets, memset(chunk, at + 1, CHUNK), CHUNK) == CHUNK);
    CHECK(!fsync(assets));
}

int main(int count, char **words) {
    CHECK(count >= 4);
    const char *pacing = words[1];
    if (!strcmp(pacing, "no-sampling")) return forbid_sampling(), execvp(words[2], words + 2);
    Display *display = XOpenDisplay(NULL);
    CHECK(display);
    XVisualInfo *visual = glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes look = {.colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(display, root, 0, 0, 160, 120, 0, visual->depth, InputOutput, visual->visual, CWColormap, &look);
    XMapWindow(display, window);
    CHECK(glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True)));
    glEnableClientState(GL_VERTEX_ARRAY);
    srand(now(CLOCK_REALTIME));
    signal(SIGCHLD, SIG_IGN);
    pthread_t thread;
    CHECK(!sem_init(&job_given, 0, 0) && !sem_init(&job_done, 0, 0));
    CHECK(!pthread_create(&thread, NULL, work_on_jobs, NULL) && !pthread_create(&thread, NULL, mix_sound, NULL));
    GLuint heavy = link_program(8);
    draw(heavy, 4, 1);
    write_assets();
    open_vulkan();
    plant("prepare", heavy);
    int apart = strcmp(pacing, "fast") ? 20 : 600;
    int kinds = count - 3, frames = (atoi(words[2]) * kinds + 3) * apart;
    for (int frame = 0; frame < frames; frame++) {
        long started = now(CLOCK_MONOTONIC);
        int turn = frame / apart - 2;
        if (strcmp(pacing, "fast")) move_actors();
        glClear(GL_COLOR_BUFFER_BIT);
        draw(0, 1, 1);
        if (frame % apart == 0 && turn >= 0 && frame < frames - apart) {
            plant(words[3 + turn % kinds], heavy);
            // The first present begins the recording's frame 0.
            printf("%d %s\n", frame - 1, words[3 + turn % kinds]);
        }
        glXSwapBuffers(display, window);
        long left = started + PERIOD - now(CLOCK_MONOTONIC);
        if (!strcmp(pacing, "sleep") && left > 0) usleep(left / 1000);
        while (!strcmp(pacing, "spin") && now(CLOCK_MONOTONIC) < started + PERIOD) {}
    }
}
