#include "drivers/cuda/Launch.h"

#include "drivers/cuda/Grids.h"
#include "support/Error.h"

namespace cruller::cuda {
namespace {

const Function& functionOf(const drivers::Launch& launch) {
  return *static_cast<const Function*>(launch.function);
}

} // namespace

void Launch::forEachCall(auto use) {
  forEachGrid(
      range_, block_, entry_.info->versions[0].ignoresGroups,
      [&](const abi::Grid& grid, const drivers::Size3& blocks, const drivers::Size3& threads) {
        grid_ = grid;
        grid_.launch.printfBuffer = reinterpret_cast<abi::PrintfBuffer*>(printfBuffer_);
        std::ranges::copy(blocks, call_.blocks);
        std::ranges::copy(threads, call_.threads);
        use();
      });
}

Launch::Launch(const drivers::Launch& launch)
    : range_(launch.range), printfBuffer_(launch.printfBuffer),
      arguments_(launch.arguments.data(), std::to_address(launch.arguments.end())),
      block_(functionOf(launch).blockFor(range_)),
      entry_(functionOf(launch).entryFor(launch, block_)),
      parameters_(*entry_.info, {.range = range_,
                                 .arguments = {arguments_.data(), arguments_.size()},
                                 .localMemorySize = launch.localMemorySize}),
      call_{.function = entry_.handle,
            .sharedBytes = static_cast<unsigned>(parameters_.dynamicBytes()),
            .parameters = parameters_.with(grid_)} {
  uint64_t calls = 0;
  forEachCall([&] { ++calls; });
  fitsGraph_ = calls == 1 && entry_.info->versions[0].form == binary::Form::Fast;
}

void Launch::issue(StreamHandle stream) {
  auto launch = [&] {
    const Result result = api().cuLaunchKernel(
        call_.function, call_.blocks[0], call_.blocks[1], call_.blocks[2], call_.threads[0],
        call_.threads[1], call_.threads[2], call_.sharedBytes, stream, call_.parameters, nullptr);
    if (result != Result::Success)
      fail(CL_OUT_OF_RESOURCES, "cannot launch the kernel {}: {}", entry_.info->name,
           describe(result));
  };
  fitsGraph_ ? launch() : forEachCall(launch);
}

} // namespace cruller::cuda
