// What core promises to a device that has memory of its own and works asynchronously.
#include "FakeGpu.h"

#include "core/Scheduler.h"
#include "core/Transfers.h"
#include "drivers/cpu/CpuDevice.h"
#include "support/Error.h"

#include <gmock/gmock.h>

#include <random>

namespace cruller::test {
namespace {

using namespace core;

/// Two fake GPUs, and then the CPU.
Platform& platform() {
  static Platform& instance = *[] {
    std::vector<std::unique_ptr<drivers::Device>> devices;
    devices.push_back(std::make_unique<FakeGpu>());
    devices.push_back(std::make_unique<FakeGpu>());
    devices.push_back(cpu::createDevice());
    return new Platform(std::move(devices));
  }();
  return instance;
}

class Gpus : public testing::Test {
protected:
  static constexpr size_t size = 16;

  Gpus() {
    for (const Ref<Device>& device : context->devices())
      queues.push_back(makeRef<Queue>(*context, *device, 0, std::vector<cl_queue_properties>()));
    gpu.commandsIssued = gpu.bytesMigrated = 0;
  }

  Ref<Command> submit(Ref<Command> command, std::vector<Event*> waits = {}) {
    scheduler().submit(*command, waits, false);
    return command;
  }
  Ref<Command> fill(int device, size_t offset, size_t count, char letter,
                    std::vector<Event*> waits = {}) {
    return submit(makeRef<Fill>(*queues[device], CL_COMMAND_FILL_BUFFER,
                                Window(*buffer, {offset, count, count}),
                                std::as_bytes(std::span(&letter, 1)), Size3{count, 1, 1}),
                  std::move(waits));
  }
  std::string read(int device) {
    std::string text(size, '?');
    const Layout whole{0, size, size};
    scheduler().wait(
        *submit(makeRef<Copy>(*queues[device], CL_COMMAND_READ_BUFFER, Window(text.data(), whole),
                              Window(*buffer, whole), Size3{size, 1, 1})));
    return text;
  }

  FakeGpu& gpu = static_cast<FakeGpu&>(platform().devices()[0]->driver());
  Ref<Context> context =
      makeRef<Context>(std::vector(platform().devices().begin(), platform().devices().end()),
                       std::vector<cl_context_properties>(), nullptr, nullptr);
  std::vector<Ref<Queue>> queues;
  std::string initial = std::string(size, '.');
  Ref<Buffer> buffer =
      makeRef<Buffer>(*context, MemoryRequest{CL_MEM_COPY_HOST_PTR, {}, initial.data()}, size);
};

TEST_F(Gpus, MayWriteDifferentPartsOfABufferAtOnce) {
  const Ref<Command> fills[] = {fill(0, 0, 4, 'a'), fill(1, 4, 4, 'b'), fill(2, 12, 2, 'c')};
  for (const auto& command : fills) scheduler().wait(*command);
  for (int device : {1, 0, 2}) EXPECT_EQ(read(device), "aaaabbbb....cc..");
}

TEST_F(Gpus, AreSentOnlyTheBytesThatTheyLack) {
  fill(0, 0, 10, 'a');
  read(0);
  read(0);
  EXPECT_EQ(gpu.bytesMigrated, 6U);
}

TEST_F(Gpus, SeeTheLatestBytesWhereverTheyWereWritten) {
  std::minstd_rand random;
  std::string expected = initial;
  for (int i = 0; i < 300; ++i) {
    const size_t offset = random() % size, count = random() % (size - offset + 1);
    const char letter = static_cast<char>('a' + i % 26);
    scheduler().wait(*fill(static_cast<int>(random() % 3), offset, count, letter));
    expected.replace(offset, count, count, letter);
    if (i % 3 == 0) ASSERT_EQ(read(static_cast<int>(random() % 3)), expected);
  }
}

TEST_F(Gpus, AreIssuedAQueuesCommandsAheadButNotThoseOfOthers) {
  gpu.paused = true;
  fill(0, 0, 8, 'a');
  const Ref<Command> second = fill(0, 4, 8, 'b');
  const Ref<Command> marker = submit(makeRef<Marker>(*queues[0], CL_COMMAND_MARKER));
  const Ref<Command> elsewhere = fill(1, 6, 1, 'c', {second.get()});
  EXPECT_EQ(gpu.commandsIssued, 2U);
  EXPECT_EQ(marker->status(), CL_QUEUED);
  EXPECT_EQ(elsewhere->status(), CL_QUEUED);
  gpu.paused = false;
  EXPECT_EQ(read(1), "aaaabbcbbbbb....");
  scheduler().finish(*queues[0]);
}

TEST_F(Gpus, PassAFaultOnToTheEventItsDependantsAndTheQueue) {
  gpu.nextStatus = CL_OUT_OF_RESOURCES;
  const Ref<Command> faulty = fill(0, 0, 1, 'a');
  const Ref<Command> dependant = fill(1, 1, 1, 'b', {faulty.get()});
  scheduler().wait(*dependant);
  EXPECT_EQ(faulty->status(), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(dependant->status(), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_THROW(queues[0]->throwKeptFailure(), Error);
}

} // namespace
} // namespace cruller::test
