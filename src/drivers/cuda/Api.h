// The part of the CUDA driver API that Cruller uses, declared here so that neither building nor
// running needs the CUDA toolkit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace cruller::cuda {

enum class Result { Success = 0, OutOfMemory = 2, NotFound = 500, NotReady = 600 };

using Address = uint64_t;
using Context = struct OpaqueContext*;
using CodeHandle = struct OpaqueModule*;
using EventHandle = struct OpaqueEvent*;
using FunctionHandle = struct OpaqueFunction*;
using GraphHandle = struct OpaqueGraph*;
using GraphExecHandle = struct OpaqueGraphExec*;
using NodeHandle = struct OpaqueNode*;
using LibraryHandle = struct OpaqueLibrary*;
using LinkHandle = struct OpaqueLink*;
using PoolHandle = struct OpaquePool*;
using StreamHandle = struct OpaqueStream*;
using TextureHandle = uint64_t;

enum class DeviceAttribute {
  MaxThreadsPerBlock = 1,
  MaxBlockX = 2,
  MaxBlockY = 3,
  MaxBlockZ = 4,
  SharedMemoryPerBlock = 8,
  ClockKilohertz = 13,
  TextureAlignment = 14,
  Multiprocessors = 16,
  EccEnabled = 32,
  PciBus = 33,
  PciDevice = 34,
  L2CacheSize = 38,
  PciDomain = 50,
  TexturePitchAlignment = 51,
  MaxTexturePitch = 72,
  ComputeMajor = 75,
  ComputeMinor = 76,
  HasMemoryPools = 115,
};
enum class FunctionAttribute { MaxThreadsPerBlock = 0, MaxDynamicSharedBytes = 8 };
enum class PoolAttribute { ReleaseThreshold = 4 };
enum class JitInput { Ptx = 1 };
enum class JitOption {
  MaxRegisters = 0,
  ErrorLog = 5,
  ErrorLogSize = 6,
  OptimizationLevel = 7,
  GenerateDebugInfo = 11,
  /// From CUDA 13 on.
  Threads = 34,
};

inline constexpr unsigned streamNonBlocking = 1;
inline constexpr unsigned eventWithoutTiming = 2;
/// Portable, and mapped into the devices' addresses.
inline constexpr unsigned hostMemoryForAllGpus = 3;

/// CUDA_MEMCPY3D.
struct RegionCopy {
  enum class Memory { Host = 1, Device = 2 };
  struct End {
    size_t x, y, z, level;
    Memory memory;
    Address host, device;
    void *array, *reserved;
    size_t rowPitch, rowsPerSlice;
  };
  End from, to;
  size_t width, height, depth;
};

/// CUmemPoolProps, for memory on one device.
struct PoolProperties {
  int pinnedAllocation = 1;
  int handleTypes = 0;
  int onDevice = 1;
  int device = 0;
  uint64_t reserved[9] = {};
};

enum class ChannelFormat {
  Unsigned8 = 1,
  Unsigned16 = 2,
  Unsigned32 = 3,
  Signed8 = 8,
  Signed16 = 9,
  Signed32 = 10,
  Half = 16,
  Float = 32,
};

/// CUDA_RESOURCE_DESC, for rows of pixels in plain memory.
struct PitchedResource {
  int pitched = 3;
  Address address = 0;
  ChannelFormat format{};
  unsigned channels = 0;
  size_t width = 0, height = 0, pitch = 0;
  uint64_t reserved[12] = {};
};

/// CUDA_TEXTURE_DESC.
struct TextureSampling {
  enum class Addressing { Wrap, Edge, Mirror, Border };
  static constexpr unsigned readAsInteger = 1, normalizedCoordinates = 2;

  Addressing addressing[3] = {};
  int filters = 0;
  unsigned flags = 0;
  /// Mipmaps, the border's colour and reserved words.
  int unused[21] = {};
};

/// CUDA_KERNEL_NODE_PARAMS_v1.
struct KernelCall {
  FunctionHandle function = nullptr;
  unsigned blocks[3] = {}, threads[3] = {};
  unsigned sharedBytes = 0;
  void **parameters = nullptr, **extra = nullptr;
};

// clang-format off
#define CRULLER_CUDA_FUNCTIONS(F)                                                                  \
  F(cuInit, , unsigned)                                                                            \
  F(cuDriverGetVersion, , int*)                                                                    \
  F(cuGetErrorString, , Result, const char**)                                                      \
  F(cuDeviceGet, , int*, int)                                                                      \
  F(cuDeviceGetAttribute, , int*, DeviceAttribute, int)                                            \
  F(cuDeviceGetName, , char*, int, int)                                                            \
  F(cuDeviceGetUuid, _v2, void*, int)                                                              \
  F(cuDeviceTotalMem, _v2, size_t*, int)                                                           \
  F(cuCtxCreate, _v2, Context*, unsigned, int)                                                     \
  F(cuCtxPushCurrent, _v2, Context)                                                                \
  F(cuCtxPopCurrent, _v2, Context*)                                                                \
  F(cuMemAlloc, _v2, Address*, size_t)                                                             \
  F(cuMemFree, _v2, Address)                                                                       \
  F(cuMemPoolCreate, , PoolHandle*, const PoolProperties*)                                         \
  F(cuMemPoolSetAttribute, , PoolHandle, PoolAttribute, void*)                                     \
  F(cuMemAllocFromPoolAsync, , Address*, size_t, PoolHandle, StreamHandle)                         \
  F(cuMemFreeAsync, , Address, StreamHandle)                                                       \
  F(cuMemHostAlloc, , void**, size_t, unsigned)                                                    \
  F(cuMemFreeHost, , void*)                                                                        \
  F(cuMemcpyHtoDAsync, _v2, Address, const void*, size_t, StreamHandle)                            \
  F(cuMemcpyDtoHAsync, _v2, void*, Address, size_t, StreamHandle)                                  \
  F(cuMemcpyDtoDAsync, _v2, Address, Address, size_t, StreamHandle)                                \
  F(cuMemcpy3DAsync, _v2, const RegionCopy*, StreamHandle)                                         \
  F(cuMemsetD32Async, , Address, unsigned, size_t, StreamHandle)                                   \
  F(cuTexObjectCreate, , TextureHandle*, const PitchedResource*, const TextureSampling*, void*)    \
  F(cuTexObjectDestroy, , TextureHandle)                                                           \
  F(cuStreamCreate, , StreamHandle*, unsigned)                                                     \
  F(cuStreamDestroy, _v2, StreamHandle)                                                            \
  F(cuStreamSynchronize, , StreamHandle)                                                           \
  F(cuStreamWaitEvent, , StreamHandle, EventHandle, unsigned)                                      \
  F(cuEventCreate, , EventHandle*, unsigned)                                                       \
  F(cuEventDestroy, _v2, EventHandle)                                                              \
  F(cuEventRecord, , EventHandle, StreamHandle)                                                    \
  F(cuEventQuery, , EventHandle)                                                                   \
  F(cuEventSynchronize, , EventHandle)                                                             \
  F(cuEventElapsedTime, , float*, EventHandle, EventHandle)                                        \
  F(cuLinkCreate, _v2, unsigned, JitOption*, void**, LinkHandle*)                                  \
  F(cuLinkAddData, _v2, LinkHandle, JitInput, void*, size_t, const char*, unsigned, JitOption*, void**) \
  F(cuLinkComplete, , LinkHandle, void**, size_t*)                                                 \
  F(cuLinkDestroy, , LinkHandle)                                                                   \
  F(cuModuleLoadDataEx, , CodeHandle*, const void*, unsigned, JitOption*, void**)                  \
  F(cuModuleUnload, , CodeHandle)                                                                  \
  F(cuModuleGetFunction, , FunctionHandle*, CodeHandle, const char*)                               \
  F(cuFuncGetAttribute, , int*, FunctionAttribute, FunctionHandle)                                 \
  F(cuFuncSetAttribute, , FunctionHandle, FunctionAttribute, int)                                  \
  F(cuGraphCreate, , GraphHandle*, unsigned)                                                       \
  F(cuGraphDestroy, , GraphHandle)                                                                 \
  F(cuGraphAddKernelNode, , NodeHandle*, GraphHandle, NodeHandle*, size_t, const KernelCall*)      \
  F(cuGraphInstantiateWithFlags, , GraphExecHandle*, GraphHandle, uint64_t)                        \
  F(cuGraphExecKernelNodeSetParams, , GraphExecHandle, NodeHandle, const KernelCall*)              \
  F(cuGraphExecDestroy, , GraphExecHandle)                                                         \
  F(cuGraphLaunch, , GraphExecHandle, StreamHandle)                                                \
  F(cuLaunchKernel, , FunctionHandle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,  \
    unsigned, StreamHandle, void**, void**)

/// These are null in older drivers: the first before release 515, the others before 525.
#define CRULLER_NEWER_CUDA_FUNCTIONS(F)                                                            \
  F(cuStreamWriteValue32, _v2, StreamHandle, Address, uint32_t, unsigned)                          \
  F(cuLibraryLoadData, , LibraryHandle*, const void*, JitOption*, void**, unsigned, void*, void**, \
    unsigned)                                                                                      \
  F(cuLibraryGetModule, , CodeHandle*, LibraryHandle)                                              \
  F(cuLibraryUnload, , LibraryHandle)
// clang-format on

struct Api {
#define DECLARE(name, suffix, ...) Result (*name)(__VA_ARGS__) = nullptr;
  CRULLER_CUDA_FUNCTIONS(DECLARE)
  CRULLER_NEWER_CUDA_FUNCTIONS(DECLARE)
#undef DECLARE

  /// Why libcuda.so.1 cannot be used. Empty if it can.
  std::string problem;
};

/// The first call opens the library, which does not yet start CUDA.
const Api& api();

/// CUDA's own words.
std::string describe(Result result);

/// Throws CL_OUT_OF_RESOURCES, with a message that says what was being done.
void check(Result result, const char* action);

} // namespace cruller::cuda
