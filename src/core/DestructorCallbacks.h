#pragma once

#include <functional>
#include <mutex>
#include <vector>

namespace cruller::core {

/// The application's functions that run when an object goes, the last added first.
class DestructorCallbacks {
public:
  void add(std::function<void()> callback) {
    std::lock_guard lock(mutex_);
    callbacks_.push_back(std::move(callback));
  }

  void run() {
    for (; !callbacks_.empty(); callbacks_.pop_back()) callbacks_.back()();
  }

private:
  std::mutex mutex_;
  std::vector<std::function<void()>> callbacks_;
};

} // namespace cruller::core
