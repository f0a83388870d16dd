#include "api/CallLog.h"

#include "support/Error.h"
#include "support/Log.h"
#include "support/Text.h"
#include "support/Trace.h"

namespace cruller::api {
namespace {

using Kind = Value::Kind;

class Call {
public:
  Call(const Signature& signature, std::span<const Value> arguments, Value result)
      : names_(split(signature.parameters, ' ')), arguments_(arguments), result_(result) {}

  std::string arguments() const {
    std::string text;
    for (size_t i = 0; i < arguments_.size(); ++i)
      text += fmt::format("{}{}={}", i == 0 ? "" : ", ", names_[i], show(names_[i], arguments_[i]));
    return text;
  }

  std::string result() const {
    if (result_.kind == Kind::None) return "void";
    return result_.kind == Kind::Signed ? errorName(static_cast<cl_int>(result_.bits))
                                        : show("", result_);
  }

private:
  /// Only then is it known that the pointers are sound.
  bool succeeded() const { return (result_.kind == Kind::Signed) == (result_.bits == 0); }

  /// How many elements an array has, or 0 for any other parameter.
  size_t lengthOf(std::string_view name) const {
    auto valueOf = [&](std::string_view counter) {
      return arguments_[std::ranges::find(names_, counter) - names_.begin()].bits;
    };
    if (name.ends_with("origin") || name == "region") return 3;
    if (name.starts_with("global_work") || name == "local_work_size") return valueOf("work_dim");
    if (name == "event_wait_list") return valueOf("num_events_in_wait_list");
    if (name == "event_list") return valueOf("num_events");
    return name == names_.back() && name == "event" && names_.size() > 1 ? 1 : 0;
  }

  std::string showPointer(std::string_view name, uint64_t bits) const {
    if (name == "errcode_ret") return errorName(*reinterpret_cast<const cl_int*>(bits));
    const size_t length = !name.empty() && succeeded() ? lengthOf(name) : 0;
    if (length == 0) return fmt::format("{:#x}", bits);
    std::string text;
    for (uint64_t element : std::span(reinterpret_cast<const uint64_t*>(bits), length)) {
      text += text.empty() ? "{" : ", ";
      text += name.starts_with("event") ? fmt::format("{:#x}", element) : std::to_string(element);
    }
    return text + "}";
  }

  std::string show(std::string_view name, Value value) const {
    if (value.kind == Kind::Signed) return std::to_string(static_cast<int64_t>(value.bits));
    if (value.kind == Kind::Unsigned) {
      auto isSuffix = [&](const char* suffix) { return name.ends_with(suffix); };
      const bool isCode =
          std::ranges::any_of(std::array{"flags", "name", "type", "mode", "properties"}, isSuffix);
      return isCode ? fmt::format("{:#x}", value.bits) : std::to_string(value.bits);
    }
    if (value.bits == 0) return "NULL";
    if (value.kind == Kind::Pointer) return showPointer(name, value.bits);
    return fmt::format("{:?}", reinterpret_cast<const char*>(value.bits));
  }

  const std::vector<std::string_view> names_;
  const std::span<const Value> arguments_;
  const Value result_;
};

} // namespace

void recordCall(const Signature& signature, std::span<const Value> arguments, Value result,
                uint64_t start) noexcept {
  const uint64_t end = now();
  try {
    const Call call(signature, arguments, result);
    CRULLER_LOG(Info, Api, "{}({}) = {}", signature.function, call.arguments(), call.result());
    if (trace::enabled())
      trace::record({.category = "api", .name = signature.function, .start = start, .end = end},
                    {{"arguments", call.arguments()}, {"result", call.result()}});
  } catch (const std::bad_alloc&) {
    // The call itself has been made, and its result must reach the application.
  }
}

} // namespace cruller::api
