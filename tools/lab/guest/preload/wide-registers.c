// Preloaded into the guest's kernel. It saves a process's vector registers in a buffer that ends before
// those of newer processors (AMX), and the host refuses to restore anything less than the whole set.
// This pads the buffer. Nothing is lost: a process has to ask for those registers, and a guest's cannot.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <elf.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/types.h>
#include <sys/uio.h>

static long (*host_ptrace)(int, pid_t, void *, void *);
static char padded[1 << 16];
static struct iovec whole_set;

__attribute__((constructor)) static void find_host_function(void) {
  host_ptrace = dlsym(RTLD_NEXT, "ptrace");
}

// The C library declares ptrace with variable arguments, hence the other name.
long padding_ptrace(int request, pid_t pid, void *address, void *data) __asm__("ptrace");

long padding_ptrace(int request, pid_t pid, void *address, void *data) {
  if (request != PTRACE_SETREGSET || address != (void *)NT_X86_XSTATE) return host_ptrace(request, pid, address, data);
  if (whole_set.iov_len == 0) {
    // Reading the set gives its length.
    whole_set = (struct iovec){padded, sizeof padded};
    host_ptrace(PTRACE_GETREGSET, pid, address, &whole_set);
  }
  const struct iovec *saved = data;
  memcpy(padded, saved->iov_base, saved->iov_len);
  return host_ptrace(request, pid, address, &whole_set);
}
