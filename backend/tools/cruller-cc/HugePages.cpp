// A small build spends a quarter of its time on page faults and TLB misses in the compiler's own
// code. Asked to, Linux reads and maps that in huge pages, where the file system can.

#include <sys/mman.h>

// The linker defines them.
extern "C" char __ehdr_start[], etext[]; // NOLINT(bugprone-reserved-identifier)

namespace {

/// Runs before LLVM's own constructors.
[[gnu::constructor(101)]] void askForHugePages() {
  madvise(__ehdr_start, etext - __ehdr_start, MADV_HUGEPAGE);
}

} // namespace
