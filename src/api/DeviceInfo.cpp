// clGetDeviceInfo, by topic. Each function answers the queries that it knows, and hands the rest
// on.
#include "api/Call.h"
#include "api/Info.h"
#include "api/Platform.h"
#include "binary/SubGroups.h"
#include "core/Image.h"
#include "core/Pipe.h"
#include "enqueue/Limits.h"
#include "support/SpirvTranslator.h"
#include "support/Text.h"

using namespace cruller;
using api::InfoWriter;
using core::Device;
using core::Image;
using drivers::Capabilities;

namespace {

/// No device has any.
void writeBuiltInKernels(InfoWriter& out, cl_device_info name) {
  switch (name) {
  case CL_DEVICE_BUILT_IN_KERNELS: return out.write("");
  case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: return out.writeList<cl_name_version>({});
  default: out.unknown(name);
  }
}

/// cl_khr_pci_bus_info and cl_khr_device_uuid.
void writeIdentity(InfoWriter& out, const Capabilities& device, cl_device_info name) {
  if (name == CL_DEVICE_PCI_BUS_INFO_KHR && device.pciAddress)
    return out.writeList<cl_uint>(*device.pciAddress);
  if (!device.uuid) return writeBuiltInKernels(out, name);
  switch (name) {
  case CL_DEVICE_UUID_KHR: return out.writeList<cl_uchar>(*device.uuid);
  case CL_DRIVER_UUID_KHR:
    return out.writeList<char>({binary::hashOf(api::openClVersion()).data(), CL_UUID_SIZE_KHR});
  // Only Windows has these.
  case CL_DEVICE_LUID_VALID_KHR: return out.write<cl_bool>(false);
  case CL_DEVICE_LUID_KHR: return out.write<std::array<cl_uchar, CL_LUID_SIZE_KHR>>({});
  case CL_DEVICE_NODE_MASK_KHR: return out.write<cl_uint>(0);
  default: return writeBuiltInKernels(out, name);
  }
}

void writeImages(InfoWriter& out, const Capabilities& device, cl_device_info name) {
  auto limit = [&](size_t value) { return device.hasImages() ? value : 0; };
  switch (name) {
  case CL_DEVICE_IMAGE_SUPPORT: return out.write<cl_bool>(device.hasImages());
  case CL_DEVICE_MAX_READ_IMAGE_ARGS:
  case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
  case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
  case CL_DEVICE_MAX_SAMPLERS: return out.write<cl_uint>(limit(128));
  case CL_DEVICE_IMAGE2D_MAX_WIDTH:
  case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return out.write<size_t>(limit(Image::maxSide2d));
  case CL_DEVICE_IMAGE3D_MAX_WIDTH:
  case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
  case CL_DEVICE_IMAGE3D_MAX_DEPTH: return out.write<size_t>(limit(Image::maxSide3d));
  case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
    return out.write<size_t>(limit(Image::maxBufferWidth(device)));
  case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return out.write<size_t>(limit(Image::maxArraySize));
  case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
  case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: return out.write<cl_uint>(limit(1));
  default: return writeIdentity(out, device, name);
  }
}

void writeArithmetic(InfoWriter& out, const Capabilities& device, cl_device_info name) {
  // Work-items are what is vectorised, so a kernel gains nothing from vector types of its own.
  const cl_uint hasFp16 = device.has("cl_khr_fp16"), hasFp64 = device.has("cl_khr_fp64");
  auto native = [&](cl_uint size) { return std::max(device.vectorBytes / size, 1U); };
  constexpr cl_device_fp_config ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                                       CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;
  switch (name) {
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT: return out.write<cl_uint>(1);
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: return out.write<cl_uint>(hasFp64);
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF: return out.write<cl_uint>(hasFp16);
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR: return out.write<cl_uint>(std::min(native(1), 16U));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT: return out.write<cl_uint>(std::min(native(2), 16U));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return out.write<cl_uint>(native(4));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG: return out.write<cl_uint>(native(8));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return out.write<cl_uint>(hasFp64 * native(8));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: return out.write<cl_uint>(hasFp16 * native(4));
  case CL_DEVICE_SINGLE_FP_CONFIG:
    return out.write<cl_device_fp_config>(ieee | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  case CL_DEVICE_DOUBLE_FP_CONFIG: return out.write<cl_device_fp_config>(hasFp64 * ieee);
  case CL_DEVICE_HALF_FP_CONFIG: return out.write<cl_device_fp_config>(hasFp16 * ieee);
  case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
    return out.write<cl_device_integer_dot_product_capabilities_khr>(
        CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
        CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR);
  // They are no faster than the same sums written out.
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
    return out.write<cl_device_integer_dot_product_acceleration_properties_khr>({});
  default: return writeImages(out, device, name);
  }
}

void writeMemory(InfoWriter& out, const Capabilities& device, cl_device_info name) {
  constexpr size_t largestVariable = size_t{64} << 20;
  switch (name) {
  case CL_DEVICE_ADDRESS_BITS: return out.write<cl_uint>(64);
  case CL_DEVICE_ENDIAN_LITTLE: return out.write<cl_bool>(true);
  case CL_DEVICE_ERROR_CORRECTION_SUPPORT: return out.write<cl_bool>(device.correctsErrors);
  case CL_DEVICE_HOST_UNIFIED_MEMORY: return out.write<cl_bool>(device.sharesHostMemory);
  case CL_DEVICE_GLOBAL_MEM_SIZE: return out.write<cl_ulong>(device.globalMemorySize);
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return out.write<cl_ulong>(device.maxAllocationSize);
  case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return out.write<cl_uint>(abi::memoryAlignment * 8);
  case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return out.write<cl_uint>(abi::memoryAlignment);
  case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
    return out.write<cl_device_mem_cache_type>(CL_READ_WRITE_CACHE);
  case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return out.write<cl_ulong>(device.cacheSize);
  case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return out.write<cl_uint>(device.cacheLineSize);
  case CL_DEVICE_LOCAL_MEM_TYPE:
    return out.write<cl_device_local_mem_type>(device.hasDedicatedLocalMemory ? CL_LOCAL
                                                                              : CL_GLOBAL);
  case CL_DEVICE_LOCAL_MEM_SIZE: return out.write<cl_ulong>(device.localMemorySize);
  case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return out.write<cl_ulong>(device.maxConstantBufferSize);
  case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
  case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
    return out.write<size_t>(
        device.has("__opencl_c_program_scope_global_variables") ? largestVariable : 0);
  case CL_DEVICE_SVM_CAPABILITIES: return out.write<cl_device_svm_capabilities>(device.svm);
  case CL_DEVICE_MAX_CONSTANT_ARGS: return out.write<cl_uint>(64);
  case CL_DEVICE_MAX_PARAMETER_SIZE: return out.write<size_t>(device.maxParameterSize);
  case CL_DEVICE_PRINTF_BUFFER_SIZE: return out.write<size_t>(device.printfBufferSize);
  case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: return out.write<cl_uint>(0);
  default: return writeArithmetic(out, device, name);
  }
}

cl_device_atomic_capabilities atomicCapabilities(const Capabilities& device) {
  cl_device_atomic_capabilities bits =
      CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
  if (device.has("__opencl_c_atomic_order_acq_rel")) bits |= CL_DEVICE_ATOMIC_ORDER_ACQ_REL;
  if (device.has("__opencl_c_atomic_order_seq_cst")) bits |= CL_DEVICE_ATOMIC_ORDER_SEQ_CST;
  if (device.has("__opencl_c_atomic_scope_device")) bits |= CL_DEVICE_ATOMIC_SCOPE_DEVICE;
  if (device.has("__opencl_c_atomic_scope_all_devices")) bits |= CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
  return bits;
}

std::vector<cl_name_version> languageVersions(const Capabilities& device) {
  std::vector<cl_name_version> versions;
  for (cl_version version :
       {CL_MAKE_VERSION(1, 0, 0), CL_MAKE_VERSION(1, 1, 0), CL_MAKE_VERSION(1, 2, 0),
        CL_MAKE_VERSION(2, 0, 0), CL_MAKE_VERSION(3, 0, 0)})
    if (CL_VERSION_MAJOR(version) != 2 || device.hasOpenClC2())
      versions.push_back({version, "OpenCL C"});
  return versions;
}

void writeOtherLanguages(InfoWriter& out, const Capabilities& device, cl_device_info name) {
  std::vector<cl_name_version> versions;
  std::vector<std::string> names;
  for (unsigned minor = 0; spirvTranslator() && minor <= spirvTranslator()->minorVersion();
       ++minor) {
    versions.push_back({CL_MAKE_VERSION(1, minor, 0), "SPIR-V"});
    names.push_back(fmt::format("SPIR-V_1.{}", minor));
  }
  if (name == CL_DEVICE_IL_VERSION) return out.write(join(names, " "));
  if (name == CL_DEVICE_ILS_WITH_VERSION) return out.writeList<cl_name_version>(versions);
  if (!device.has("__opencl_c_generic_address_space")) out.unknown(name);
  // That of -cl-std=CLC++. The numbers of later versions do not fit.
  out.write<cl_version>(CL_MAKE_VERSION(1, 0, 0));
}

void writeLanguage(InfoWriter& out, const Capabilities& device, cl_device_info name) {
  switch (name) {
  case CL_DEVICE_COMPILER_AVAILABLE:
  case CL_DEVICE_LINKER_AVAILABLE: return out.write<cl_bool>(true);
  case CL_DEVICE_OPENCL_C_VERSION:
    return out.write(device.hasOpenClC2() ? "OpenCL C 3.0 Cruller" : "OpenCL C 1.2 Cruller");
  case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
    return out.writeList<cl_name_version>(languageVersions(device));
  case CL_DEVICE_OPENCL_C_FEATURES:
    return out.writeList<cl_name_version>(
        api::withVersion(device.features(), CL_MAKE_VERSION(3, 0, 0)));
  case CL_DEVICE_IL_VERSION:
  case CL_DEVICE_ILS_WITH_VERSION:
  case CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT: return writeOtherLanguages(out, device, name);
  case CL_DEVICE_EXTENSIONS: return out.write(join(device.extensions(), " "));
  case CL_DEVICE_EXTENSIONS_WITH_VERSION:
    return out.writeList<cl_name_version>(
        api::withVersion(device.extensions(), CL_MAKE_VERSION(1, 0, 0)));
  case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
    return out.write<cl_device_atomic_capabilities>(atomicCapabilities(device));
  case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
    return out.write<cl_device_atomic_capabilities>(atomicCapabilities(device) |
                                                    CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                                    CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
  case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    return out.write<cl_bool>(device.has("__opencl_c_generic_address_space"));
  case CL_DEVICE_MAX_NUM_SUB_GROUPS: {
    const size_t smallest = binary::subGroupSizes(device.profile.target.architecture).least;
    return out.write<cl_uint>(
        device.has("__opencl_c_subgroups") ? device.maxWorkGroupSize / smallest : 0);
  }
  case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
    return out.write<cl_bool>(device.has("cl_khr_subgroups"));
  case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    return out.write<cl_bool>(device.has("__opencl_c_work_group_collective_functions"));
  default: return writeMemory(out, device, name);
  }
}

void writePipesAndQueues(InfoWriter& out, const Capabilities& device, cl_device_info name) {
  const cl_uint hasPipes = device.has("__opencl_c_pipes");
  const cl_uint hasQueues = device.has("__opencl_c_device_enqueue");
  switch (name) {
  case CL_DEVICE_PIPE_SUPPORT: return out.write<cl_bool>(hasPipes);
  // Nothing limits these two.
  case CL_DEVICE_MAX_PIPE_ARGS:
  case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS: return out.write<cl_uint>(hasPipes * 128);
  case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
    return out.write<cl_uint>(hasPipes * core::Pipe::maxPacketSize);
  case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
    return out.write<cl_device_device_enqueue_capabilities>(
        hasQueues ? CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT : 0);
  case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
    return out.write<cl_command_queue_properties>(
        hasQueues ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE : 0);
  case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
    return out.write<cl_uint>(hasQueues * enqueue::preferredQueueSize);
  case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
    return out.write<cl_uint>(hasQueues * enqueue::maxQueueSize);
  case CL_DEVICE_MAX_ON_DEVICE_QUEUES: return out.write<cl_uint>(hasQueues * enqueue::maxQueues);
  case CL_DEVICE_MAX_ON_DEVICE_EVENTS: return out.write<cl_uint>(hasQueues * enqueue::maxEvents);
  default: return writeLanguage(out, device, name);
  }
}

void writeExecution(InfoWriter& out, const Capabilities& device, cl_device_info name) {
  switch (name) {
  case CL_DEVICE_MAX_COMPUTE_UNITS: return out.write<cl_uint>(device.computeUnits);
  case CL_DEVICE_MAX_CLOCK_FREQUENCY: return out.write<cl_uint>(device.clockMegahertz);
  case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
    return out.write<cl_uint>(device.maxWorkItemSizes.size());
  case CL_DEVICE_MAX_WORK_ITEM_SIZES: return out.writeList<size_t>(device.maxWorkItemSizes);
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: return out.write<size_t>(device.maxWorkGroupSize);
  case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    return out.write<size_t>(device.preferredWorkGroupMultiple);
  case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    return out.write<cl_bool>(device.hasNonUniformGroups);
  case CL_DEVICE_EXECUTION_CAPABILITIES:
    return out.write<cl_device_exec_capabilities>(
        CL_EXEC_KERNEL | (device.runsNativeKernels ? CL_EXEC_NATIVE_KERNEL : 0));
  case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
    return out.write<cl_command_queue_properties>(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
                                                  CL_QUEUE_PROFILING_ENABLE);
  case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return out.write<size_t>(1);
  case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: return out.write<cl_bool>(true);
  default: return writePipesAndQueues(out, device, name);
  }
}

void writePartitioning(InfoWriter& out, const Device& device, cl_device_info name) {
  switch (name) {
  case CL_DEVICE_PARENT_DEVICE:
    return out.write<cl_device_id>(device.parent() ? device.parent()->handle() : nullptr);
  case CL_DEVICE_REFERENCE_COUNT:
    return out.write<cl_uint>(device.parent() ? device.referenceCount() : 1);
  case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    return out.write<cl_uint>(device.canPartition() ? device.capabilities().computeUnits : 0);
  case CL_DEVICE_PARTITION_PROPERTIES:
    return out.writeList<cl_device_partition_property>(
        device.canPartition()
            ? Device::Partition{CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS}
            : Device::Partition{0});
  case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return out.write<cl_device_affinity_domain>(0);
  case CL_DEVICE_PARTITION_TYPE:
    return out.writeList<cl_device_partition_property>(device.partition());
  default: return writeExecution(out, device.capabilities(), name);
  }
}

} // namespace

cl_int clGetDeviceInfo(cl_device_id handle, cl_device_info name, size_t capacity, void* value,
                       size_t* size) {
  return api::call([&] {
    const Device& device = api::get(handle);
    InfoWriter out(capacity, value, size);
    // Applications ask these of devices that they go on to skip, so they start no GPU.
    if (name == CL_DEVICE_TYPE) return out.write<cl_device_type>(device.driver().type());
    if (name == CL_DEVICE_PLATFORM) return out.write<cl_platform_id>(device.platform().handle());
    const Capabilities& capabilities = device.capabilities();
    switch (name) {
    case CL_DEVICE_NAME: return out.write(capabilities.name);
    case CL_DEVICE_VENDOR: return out.write(capabilities.vendor);
    case CL_DEVICE_VENDOR_ID: return out.write<cl_uint>(capabilities.vendorId);
    case CL_DEVICE_AVAILABLE: return out.write<cl_bool>(capabilities.unavailableBecause.empty());
    case CL_DEVICE_PROFILE: return out.write("FULL_PROFILE");
    case CL_DEVICE_VERSION: return out.write(api::openClVersion());
    case CL_DEVICE_NUMERIC_VERSION: return out.write<cl_version>(api::numericOpenClVersion);
    case CL_DRIVER_VERSION: return out.write(api::driverVersion());
    // The query wants a date. That of no suite at all says that Khronos has certified nothing.
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return out.write("v0000-01-01-00");
    default: return writePartitioning(out, device, name);
    }
  });
}
