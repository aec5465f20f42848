// A static stand-in for NVIDIA's libcuda, so that a program linked with -lcuda
// starts on a machine that has no driver. Linux on x86-64 only.
//
// Every driver call is a jump through a pointer, which dlopen fills in when the
// program first counts its devices. calls.inc, made by gpu/cuda.mk, holds a
// line CALL(name) for each call but the two defined here.
#include <dlfcn.h>
#include <pthread.h>

#ifndef __x86_64__
#error "the CUDA build supports Linux on x86-64 only"
#endif

// Hidden symbols cannot shadow the real driver's own once it is loaded.
#define HIDDEN __attribute__((visibility("hidden")))

// Values of CUresult.
enum { success = 0, stub_library = 34, not_supported = 801 };

// What the real cuInit said, if there is one.
static int status = stub_library;

static int absent(void) { return status == success ? not_supported : status; }

#define CALL(name)                                         \
  __attribute__((used)) static void* real_##name = absent; \
  __asm__(".pushsection .text\n"                           \
          ".globl " #name "\n"                             \
          ".hidden " #name "\n"                            \
          ".type " #name ", @function\n"                   \
          #name ": jmp *real_" #name "(%rip)\n"            \
          ".popsection");
#include "calls.inc"
#undef CALL

static void* real_count = absent;

static void find(void* driver, const char* name, void** call) {
  void* found = dlsym(driver, name);
  if (found) *call = found;
}

static void load_driver(void) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  int (*init)(unsigned) = driver ? dlsym(driver, "cuInit") : 0;
  if (!init || (status = init(0)) != success) return;
  find(driver, "cuDeviceGetCount", &real_count);
#define CALL(name) find(driver, #name, &real_##name);
#include "calls.inc"
}

// gorgonia.org/cu calls this as the program starts, and exits if it fails.
// Putting the work off also spares runs on the CPU the driver's start-up time.
HIDDEN int cuInit(unsigned flags) {
  (void)flags;
  return success;
}

HIDDEN int cuDeviceGetCount(int* count) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load_driver);
  return ((int (*)(int*))real_count)(count);
}
