// Preloaded into the guest's kernel, which is an ordinary program. A guest works about ten times slower
// than its host, so probes and deadlines would expire. Its clock therefore slows down by as much while
// it works, and keeps the host's pace while it is idle, so that a sleep takes no longer than it says.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <time.h>

enum { BUSY_SLOWDOWN = 10, IDLE_SLOWDOWN = 1, NANOSECONDS = 1000000000 };

static int (*host_clock_gettime)(clockid_t, struct timespec *);
static int (*host_timer_settime)(timer_t, int, const struct itimerspec *, struct itimerspec *);
static int (*host_sigsuspend)(const sigset_t *);

// The present pace, and both clocks' readings when it began.
static int64_t slowdown = BUSY_SLOWDOWN, host_start, guest_start;
// The kernel's only timer, in the guest's time. A deadline of zero means that it is not set.
static timer_t timer;
static int64_t deadline, interval;

__attribute__((constructor)) static void find_host_functions(void) {
  host_clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
  host_timer_settime = dlsym(RTLD_NEXT, "timer_settime");
  host_sigsuspend = dlsym(RTLD_NEXT, "sigsuspend");
}

static int64_t to_nanoseconds(struct timespec time) {
  return time.tv_sec * NANOSECONDS + time.tv_nsec;
}

static struct timespec to_timespec(int64_t nanoseconds) {
  return (struct timespec){nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS};
}

static int64_t host_now(void) {
  struct timespec time;
  host_clock_gettime(CLOCK_MONOTONIC, &time);
  return to_nanoseconds(time);
}

static int64_t guest_time(int64_t host_time) {
  return guest_start + (host_time - host_start) / slowdown;
}

static int set_timer(int64_t delay, struct itimerspec *old) {
  struct itimerspec value = {.it_value = to_timespec(delay * slowdown), .it_interval = to_timespec(interval * slowdown)};
  return host_timer_settime(timer, 0, &value, old);
}

static void change_pace(int64_t new_slowdown) {
  int64_t now = host_now();
  guest_start = guest_time(now);
  host_start = now;
  slowdown = new_slowdown;
  if (deadline > guest_start) set_timer(deadline - guest_start, NULL);
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  if (clock != CLOCK_MONOTONIC) return host_clock_gettime(clock, time);
  *time = to_timespec(guest_time(host_now()));
  return 0;
}

// The kernel only ever gives a delay, not a point in time.
int timer_settime(timer_t id, int flags, const struct itimerspec *value, struct itimerspec *old) {
  int64_t delay = to_nanoseconds(value->it_value);
  timer = id;
  interval = to_nanoseconds(value->it_interval);
  deadline = delay ? guest_time(host_now()) + delay : 0;
  return set_timer(delay, old);
}

// The kernel calls this when it is idle. Interrupts are signals, and must not see a change of pace half made.
int sigsuspend(const sigset_t *while_idle) {
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  change_pace(IDLE_SLOWDOWN);
  int status = host_sigsuspend(while_idle);
  change_pace(BUSY_SLOWDOWN);
  sigprocmask(SIG_SETMASK, &before, NULL);
  return status;
}
