#include "tools/cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace tosim::cli {

void prepare_heap() {
  // More than most runs need. Only the pages that are touched take memory.
  constexpr int kHeapBytes = 32 << 20;
  // Larger blocks get mappings of their own, which go back to the system when they are freed.
  constexpr int kLargestBlockBytes = 4 << 20;
  // Each arena of a further thread takes 64 MiB of addresses, which `ulimit -v` counts.
  constexpr int kMostArenas = 4;
  mallopt(M_ARENA_MAX, kMostArenas);
  mallopt(M_TOP_PAD, kHeapBytes);
  mallopt(M_TRIM_THRESHOLD, 2 * kHeapBytes);
  mallopt(M_MMAP_THRESHOLD, kLargestBlockBytes);

  // The first block makes the heap grow. Enlarged, it fills what lies before the first huge page.
  constexpr uintptr_t kHugePageBytes = 2 << 20;
  auto* const old_end = static_cast<char*>(sbrk(0));
  static void* volatile filler = std::malloc(1);
  madvise(old_end, static_cast<char*>(sbrk(0)) - old_end, MADV_HUGEPAGE);
  const uintptr_t past_boundary = reinterpret_cast<uintptr_t>(filler) % kHugePageBytes;
  filler = std::realloc(filler, kHugePageBytes - past_boundary);
}

}  // namespace tosim::cli
