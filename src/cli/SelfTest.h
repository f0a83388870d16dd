// Runs a kernel as an application would: through the ICD loader, which is opened at run time so
// that `cruller` works without one.
#pragma once

#include <CL/cl.h>

#include <string>
#include <vector>

namespace cruller::cli {

/// Each function throws an exception that says what failed.
class SelfTest {
public:
  SelfTest();

  std::string loaderPath() const;
  /// Those that are available.
  std::vector<cl_device_id> devices() const;
  std::string nameOf(cl_device_id device) const;
  void run(cl_device_id device) const;

private:
  void* loader_;
};

} // namespace cruller::cli
