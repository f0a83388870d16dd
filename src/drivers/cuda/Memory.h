// The kinds of memory that a GPU's buffers and shared virtual memory are made of.
#pragma once

#include "drivers/Device.h"
#include "drivers/cuda/Staging.h"

namespace cruller::cuda {

/// Plain device memory. All three throw CL_MEM_OBJECT_ALLOCATION_FAILURE.
std::unique_ptr<drivers::Storage> allocateOnDevice(Gpu& gpu, Staging& staging, size_t size);

/// The same, with host memory at its address.
std::unique_ptr<drivers::Storage> allocateMirrored(Gpu& gpu, Staging& staging, size_t size);

/// Host memory that every GPU reaches over its bus.
std::unique_ptr<drivers::Storage> allocatePinned(Gpu& gpu, size_t size);

/// Whether a host address lies in a mirror. CUDA would take it for the device's memory, and so must
/// never be given it.
bool isMirror(uint64_t address);

} // namespace cruller::cuda
