// Runs OpenCL C expressions over arrays.
#pragma once

#include "../api/Fixture.h"
#include "Numbers.h"

namespace cruller::test {

template <class... T>
struct Types {};
using RealTypes = Types<Half, float, double>;
using IntegerTypes =
    Types<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>;

/// Calls `body` with a zero of each type.
template <class... T>
void forEach(Types<T...>, auto body) {
  auto one = [&](auto zero) {
    SCOPED_TRACE(typeName<decltype(zero)>());
    body(zero);
  };
  (one(T{}), ...);
}

template <class T>
std::string vectorName(unsigned width) {
  return typeName<T>() + (width == 1 ? "" : std::to_string(width));
}

/// The values of each expression, in which `a`, `b` and `c` are vectors of `width` elements from
/// the arguments. `A` is the type of `a`, `Element` that of its elements, and TO_A converts to it.
/// `real` is a variable of type A, and `integer` one of as many ints.
template <class Result, class First, class... Rest>
std::vector<std::vector<Result>>
evaluate(Session& session, const std::vector<std::string>& expressions, unsigned width,
         const std::vector<First>& first, const std::vector<Rest>&... rest) {
  std::string n = std::to_string(width);
  std::string source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                       "#define vload1(i, p) (p)[i]\n#define vstore1(x, i, p) (p)[i] = x\n"
                       "#define TO_A convert_" +
                       vectorName<First>(width) +
                       "\n"
                       "typedef " +
                       vectorName<First>(width) +
                       " A;\n"
                       "typedef " +
                       typeName<First>() + " Element;\n";
  std::string parameters = "global " + typeName<Result>() + "* out";
  std::string start =
      "size_t i = get_global_id(0); A real; " + vectorName<int32_t>(width) + " integer;";
  std::string name = "a";
  forEach(Types<First, Rest...>(), [&]<class T>(T) {
    parameters += ", global " + typeName<T>() + "* " + name + "s";
    start += vectorName<T>(width) + " " + name + " = vload" + n + "(i, " + name + "s);";
    ++name[0];
  });
  for (size_t i = 0; i < expressions.size(); ++i)
    source += "kernel void k" + std::to_string(i) + "(" + parameters + ") {" + start + "vstore" +
              n + "((" + expressions[i] + "), i, out); }\n";

  cl_program program = session.build(source);
  cl_mem out = session.makeBuffer(first.size() * sizeof(Result));
  std::tuple buffers{out, session.upload(first), session.upload(rest)...};
  std::vector<std::vector<Result>> results;
  for (size_t i = 0; i < expressions.size(); ++i) {
    cl_kernel kernel = session.make(clCreateKernel, program, ("k" + std::to_string(i)).c_str());
    std::apply([&](auto... buffer) { Session::setArguments(kernel, buffer...); }, buffers);
    session.launch(kernel, {first.size() / width});
    results.push_back(session.read<Result>(out));
  }
  return results;
}

} // namespace cruller::test
