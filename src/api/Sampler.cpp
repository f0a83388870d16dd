#include "core/Sampler.h"

#include "api/Call.h"
#include "api/Info.h"
#include "api/Properties.h"

using namespace cruller;
using core::Sampler;

namespace {

Ref<Sampler> createSampler(core::Context& context, cl_ulong normalized, cl_ulong addressing,
                           cl_ulong filter, std::vector<cl_sampler_properties> properties) {
  require(context.hasImages(), CL_INVALID_OPERATION, "no device of the context has images");
  require(normalized <= CL_TRUE, CL_INVALID_VALUE,
          "normalized_coords is neither CL_TRUE nor CL_FALSE");
  require(addressing >= CL_ADDRESS_NONE && addressing <= CL_ADDRESS_MIRRORED_REPEAT,
          CL_INVALID_VALUE, "{:#x} is not an addressing mode", addressing);
  require(filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR, CL_INVALID_VALUE,
          "{:#x} is not a filter mode", filter);
  const Sampler::Mode mode{normalized == CL_TRUE, static_cast<cl_addressing_mode>(addressing),
                           static_cast<cl_filter_mode>(filter)};
  return makeRef<Sampler>(context, mode, std::move(properties));
}

} // namespace

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int* errorCode) {
  return api::create(errorCode, [&] {
    return createSampler(api::get(context), normalized, addressing, filter, {});
  });
}

cl_sampler clCreateSamplerWithProperties(cl_context contextHandle,
                                         const cl_sampler_properties* properties,
                                         cl_int* errorCode) {
  return api::create(errorCode, [&] {
    core::Context& context = api::get(contextHandle);
    cl_ulong normalized = CL_TRUE, addressing = CL_ADDRESS_CLAMP, filter = CL_FILTER_NEAREST;
    auto list = api::readProperties(properties, CL_INVALID_VALUE, [&](auto name, auto value) {
      switch (name) {
      case CL_SAMPLER_NORMALIZED_COORDS: normalized = value; return true;
      case CL_SAMPLER_ADDRESSING_MODE: addressing = value; return true;
      case CL_SAMPLER_FILTER_MODE: filter = value; return true;
      default: return false;
      }
    });
    return createSampler(context, normalized, addressing, filter, std::move(list));
  });
}

cl_int clRetainSampler(cl_sampler sampler) { return api::retain(sampler); }

cl_int clReleaseSampler(cl_sampler sampler) { return api::release(sampler); }

cl_int clGetSamplerInfo(cl_sampler handle, cl_sampler_info name, size_t capacity, void* value,
                        size_t* size) {
  return api::call([&] {
    const Sampler& sampler = api::get(handle);
    api::InfoWriter out(capacity, value, size);
    switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT: return out.write<cl_uint>(sampler.referenceCount());
    case CL_SAMPLER_CONTEXT: return out.write<cl_context>(sampler.context().handle());
    case CL_SAMPLER_NORMALIZED_COORDS:
      return out.write<cl_bool>(sampler.mode().normalizedCoordinates);
    case CL_SAMPLER_ADDRESSING_MODE:
      return out.write<cl_addressing_mode>(sampler.mode().addressing);
    case CL_SAMPLER_FILTER_MODE: return out.write<cl_filter_mode>(sampler.mode().filter);
    case CL_SAMPLER_PROPERTIES: return out.writeList<cl_sampler_properties>(sampler.properties());
    default: out.unknown(name);
    }
  });
}
