#include "check/Calls.h"

namespace cruller::check {
namespace {

constinit std::mutex mutex;
/// Never destroyed: the application's static objects may release theirs late.
constinit std::map<std::string_view, int64_t>* references = nullptr;

/// Later than the destructors of those objects.
[[gnu::destructor]] void noteLeaks() {
  // In the child of a fork, a thread that is gone may hold it.
  const std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock || !references) return;
  for (auto [typeName, count] : *references)
    if (count > 0)
      report({.kind = "never-released",
              .what = {fmt::format("{} {} handle{}", count, typeName, count == 1 ? "" : "s")},
              .isNote = true,
              .site = std::string(typeName)});
}

} // namespace

void countReference(std::string_view typeName, int change) {
  const std::scoped_lock lock(mutex);
  if (!references) references = new std::map<std::string_view, int64_t>;
  (*references)[typeName] += change;
}

void callFailed(const char* function, cl_int code, const std::string& message) {
  // That is how programs and loaders find out what there is.
  if (code == CL_DEVICE_NOT_FOUND) return;
  const bool isReleased = (code == CL_INVALID_KERNEL_ARGS || code == CL_INVALID_MEM_OBJECT) &&
                          message.find("released") != message.npos;
  report({.kind = isReleased ? "released-buffer" : "failed-call",
          .what = {message},
          .isNote = std::string_view(function).starts_with("clGet") && code == CL_INVALID_VALUE,
          .site = fmt::format("{} {}", function, code)});
}

void usedAfterRelease(std::string_view command) {
  report({.kind = "released-buffer",
          .what = {fmt::format("{} is enqueued with a memory object that has been released, and "
                               "that only an earlier command or a view keeps alive",
                               command)},
          .site = std::string(command)});
}

} // namespace cruller::check
