#include "Features.h"

#include <csignal>
#include <fstream>

namespace cruller::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class ProgramFixture : public DeviceTest {
protected:
  cl_program fromSource(const std::string& source) {
    const char* text = source.c_str();
    return make(clCreateProgramWithSource, context, 1, &text, nullptr);
  }
  cl_program fromBinary(const std::string& file) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
    const size_t size = file.size();
    return make(clCreateProgramWithBinary, context, 1, &device, &size, &bytes, nullptr);
  }
  static cl_int tryBuild(cl_program program, const char* options = nullptr) {
    return clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
  }
  cl_program compile(const std::string& source, std::vector<const char*> names = {},
                     std::vector<cl_program> headers = {}) {
    cl_program program = fromSource(source);
    CHECK_CL(clCompileProgram(program, 0, nullptr, nullptr, names.size(), headers.data(),
                              names.data(), nullptr, nullptr));
    return program;
  }
  cl_program link(std::vector<cl_program> inputs, const char* options = nullptr) {
    return make(clLinkProgram, context, 0, nullptr, options, inputs.size(), inputs.data(), nullptr,
                nullptr);
  }
  static std::string binaryOf(cl_program program) {
    std::string file(info<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
    char* place = file.data();
    CHECK_CL(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof place, &place, nullptr));
    return file;
  }
  template <class T = std::string>
  T buildInfo(cl_program program, cl_program_build_info name) {
    return info<T>(clGetProgramBuildInfo, program, device, name);
  }
  std::string logOf(cl_program program) { return buildInfo(program, CL_PROGRAM_BUILD_LOG); }
  cl_program_binary_type typeOf(cl_program program) {
    return buildInfo<cl_program_binary_type>(program, CL_PROGRAM_BINARY_TYPE);
  }

  /// What the program's kernel `k` stores through its only argument.
  cl_int resultOf(cl_program program) {
    cl_kernel kernel = make(clCreateKernel, program, "k");
    cl_mem out = upload(Ints{0});
    setArguments(kernel, out);
    launch(kernel, {1});
    return read(out)[0];
  }
  static std::string storing(const std::string& value) {
    return "\nkernel void k(global int* out) { *out = " + value + "; }\n";
  }
  std::string failureOf(const std::string& source, const char* options = nullptr) {
    cl_program program = fromSource(source);
    EXPECT_EQ(tryBuild(program, options), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_EQ(buildInfo<cl_build_status>(program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
    return logOf(program);
  }
};

class Programs : public ProgramFixture {};
INSTANTIATE_TEST_SUITE_P(, Programs, testing::Values("cpu", "cuda"),
                         [](const auto& info) { return info.param; });

TEST_P(Programs, JoinTheirStringsWithOrWithoutTerminators) {
  const char* strings[] = {"#define A 4\n", "\xEF\xBB\xBF#define B 2\r\nignored",
                           "kernel void k(global int* o) { *o = A * 10 + B; }"};
  const size_t lengths[] = {13, 16, 0};
  cl_program program = make(clCreateProgramWithSource, context, 3, strings, lengths);
  CHECK_CL(tryBuild(program));
  EXPECT_EQ(logOf(program), "");
  EXPECT_EQ(resultOf(program), 42);
}

TEST_P(Programs, ShowClangsDiagnostics) {
  EXPECT_THAT(failureOf("\n" + storing("missing")),
              HasSubstr("<source>:3:41: error: use of undeclared identifier 'missing'"));
  EXPECT_THAT(lastError(), HasSubstr("undeclared identifier"));

  const std::string warns = "#warning mind this" + storing("1");
  for (int pass = 0; pass < 2; ++pass)
    EXPECT_THAT(logOf(build(warns)), HasSubstr("warning: mind this"));
  EXPECT_EQ(logOf(build(warns, "-w")), "");
  EXPECT_THAT(failureOf(warns, "-Werror"), HasSubstr("error: mind this"));
}

TEST_P(Programs, NameWhatCannotRun) {
  EXPECT_THAT(failureOf("int absent(void);" + storing("absent()")),
              HasSubstr("'absent' is declared but never defined; 'k' uses it"));
  EXPECT_THAT(failureOf("int f(int n) { return n ? f(n - 1) : 0; }" + storing("f(*out)")),
              HasSubstr("'f' is recursive"));
  EXPECT_EQ(
      resultOf(build("int absent(void); int unused(void) { return absent(); }" + storing("5"))), 5);
}

TEST_P(Programs, TakeEveryStandardOption) {
  cl_program program = build(
      storing("A + sizeof B + __FAST_RELAXED_MATH__ * 1000 + sizeof(1.0) + __OPENCL_C_VERSION__"),
      R"text(-D A="(10 + 10)" -DB="\"x y\"" -cl-std=CL3.0 -cl-single-precision-constant
         -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt -cl-opt-disable
         -cl-strict-aliasing -cl-uniform-work-group-size -cl-no-subgroup-ifp -cl-mad-enable
         -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only
         -cl-fast-relaxed-math -cl-kernel-arg-info -Werror -g)text");
  EXPECT_EQ(resultOf(program), 20 + 4 + 1000 + 4 + 300);
}

TEST_P(Programs, KeepApostrophesInOptions) {
  EXPECT_EQ(resultOf(build(storing("DIGIT"), "-I /home/o'brien -DDIGIT='1'")), '1');
}

TEST_P(Programs, RefuseOptionsByName) {
  for (const char* options :
       {"-cl-nonsense", "-create-library", "-cl-std=CL9", "-D", "-DA=\"open"}) {
    cl_program program = fromSource(storing("1"));
    EXPECT_EQ(tryBuild(program, options), CL_INVALID_BUILD_OPTIONS) << options;
    EXPECT_THAT(logOf(program), HasSubstr("error: "));
  }
  EXPECT_EQ(tryBuild(fromSource(storing("1")), "-DA --plugin=x"), CL_INVALID_BUILD_OPTIONS);
  EXPECT_THAT(lastError(), HasSubstr("'--plugin=x' is not an option"));
}

TEST_P(Programs, DefineTheDevicesExtensionsAndNoOthers) {
  std::string checks = "#if defined __SPIR__ || defined cl_khr_mipmap_image\n#error\n#endif\n";
  std::istringstream names(info<std::string>(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS));
  for (std::string name; names >> name;)
    if (!concernsOnlyTheHost(name)) checks += "#if !" + name + "\n#error " + name + "\n#endif\n";
  EXPECT_EQ(resultOf(build(checks + storing("__OPENCL_VERSION__ + __IMAGE_SUPPORT__"))), 301);
}

TEST_P(Programs, CallInlineFunctionsAndOtherKernels) {
  const std::string source = R"(
    inline __attribute__((noinline)) int seven(void) { return 7; }
    constant char* constant words[] = {"ab", "cd"};
    kernel void inner(global int* out, int add) { *out += seven() + add + words[add & 1][1]; }
    kernel void k(global int* out) { inner(out, 1); inner(out, *out); })";
  for (const char* options : {"", "-debug"}) {
    cl_program program = build(source, options);
    EXPECT_EQ(info<std::string>(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "inner;k");
    EXPECT_EQ(resultOf(program), 2 * (8 + 'd') + 7 + 'b');
  }
}

TEST_P(Programs, RebuildOnlyWhileNoKernelExists) {
  cl_program program = build(storing("N"), "-DN=1");
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  EXPECT_EQ(tryBuild(program, "-DN=2"), CL_INVALID_OPERATION);
  CHECK_CL(clReleaseKernel(kernel));
  CHECK_CL(tryBuild(program, "-DN=2"));
  EXPECT_EQ(buildInfo(program, CL_PROGRAM_BUILD_OPTIONS), "-DN=2");
  EXPECT_EQ(resultOf(program), 2);
}

TEST_P(Programs, CallBackAfterSuccessAndFailure) {
  int calls = 0;
  auto count = +[](cl_program, void* calls) { ++*static_cast<int*>(calls); };
  EXPECT_EQ(clBuildProgram(fromSource(storing("1")), 0, nullptr, "", count, &calls), CL_SUCCESS);
  EXPECT_EQ(clBuildProgram(fromSource("?"), 0, nullptr, "", count, &calls),
            CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(calls, 2);
  EXPECT_EQ(clBuildProgram(fromSource("?"), 0, nullptr, "", nullptr, &calls), CL_INVALID_VALUE);
}

TEST_P(Programs, KeepTheirContextUntilAFailureIsReported) {
  std::string told;
  auto hear = [](const char*, const void*, size_t, void* told) {
    *static_cast<std::string*>(told) += "failed, ";
  };
  auto mourn = [](cl_context, void* told) { *static_cast<std::string*>(told) += "destroyed"; };
  auto release = [](cl_program program, void*) { clReleaseProgram(program); };
  const char* source = "?";
  cl_context own = clCreateContext(nullptr, 1, &device, hear, &told, nullptr);
  CHECK_CL(clSetContextDestructorCallback(own, mourn, &told));
  cl_program program = clCreateProgramWithSource(own, 1, &source, nullptr, nullptr);
  CHECK_CL(clReleaseContext(own));
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", release, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(told, "failed, destroyed");
}

TEST_P(Programs, LinkObjectsAndLibrariesThatCameAsBinaries) {
  cl_program header = fromSource("inline int one(void) { return 1; } int ten(void);");
  cl_program shadowed = fromSource("#error the first header of a name counts");
  cl_program main = compile("#include \"a/b.h\"" + storing("ten() + one()"), {"a/b.h", "a/b.h"},
                            {header, shadowed});
  cl_program library =
      link({compile("#include <a/b.h>\nint ten(void) { return 10 * one(); }", {"a/b.h"}, {header})},
           "-create-library");
  EXPECT_EQ(typeOf(main), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  EXPECT_EQ(errorOf(clCreateKernel, main, "k"), CL_INVALID_PROGRAM_EXECUTABLE);
  library = fromBinary(binaryOf(library));
  EXPECT_EQ(typeOf(library), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  cl_program whole = link({fromBinary(binaryOf(main)), library});
  EXPECT_EQ(typeOf(whole), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  EXPECT_EQ(resultOf(whole), 11);
}

TEST_P(Programs, KeepTheLogOfALinkThatFailed) {
  cl_program inputs[] = {compile("int f(void) { return 1; }"),
                         compile("int f(void) { return 2; }")};
  cl_int code = CL_SUCCESS;
  cl_program linked = clLinkProgram(context, 0, nullptr, "", 2, inputs, nullptr, nullptr, &code);
  EXPECT_EQ(code, CL_LINK_PROGRAM_FAILURE);
  EXPECT_THAT(logOf(own(linked)), HasSubstr("'f': symbol multiply defined"));
  EXPECT_EQ(errorOf(clLinkProgram, context, 0, nullptr, "-DA", 2, inputs, nullptr, nullptr),
            CL_INVALID_LINKER_OPTIONS);
  inputs[1] = fromSource("");
  EXPECT_EQ(errorOf(clLinkProgram, context, 0, nullptr, "", 2, inputs, nullptr, nullptr),
            CL_INVALID_OPERATION);
}

TEST_P(Programs, ComeBackFromABinaryWithoutTheirSource) {
  for (const char* options : {"", "-debug"}) {
    const std::string file = binaryOf(build("// trade secret" + storing("17 + 4"), options));
    EXPECT_THAT(file, testing::AllOf(testing::StartsWith("\177ELF"), Not(HasSubstr("trade secret")),
                                     Not(HasSubstr("17 + 4"))));
    cl_program program = fromBinary(file);
    EXPECT_EQ(binaryOf(program), file);
    CHECK_CL(tryBuild(program));
    EXPECT_EQ(resultOf(program), 21);
  }
}

TEST_P(Programs, RefuseEveryDamagedBinary) {
  const std::string file = binaryOf(build(storing("1")));
  auto expectRefusal = [&](const std::string& damaged) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(damaged.data());
    const size_t size = damaged.size();
    cl_int status = CL_SUCCESS;
    ASSERT_EQ(errorOf(clCreateProgramWithBinary, context, 1, &device, &size, &bytes, &status),
              CL_INVALID_BINARY);
    ASSERT_EQ(status, CL_INVALID_BINARY);
  };
  for (size_t at = 0; at < file.size(); ++at) {
    std::string flipped = file;
    flipped[at] ^= static_cast<char>(1 << at % 8);
    expectRefusal(flipped);
    expectRefusal(file.substr(0, at + 1) + (at + 1 == file.size() ? "\n" : ""));
  }
}

TEST_P(Programs, OpenTheBinariesOfFormatVersion1) {
  for (const char* target : {"x86-64", "x86-64-v4", "sm_90"}) {
    const auto here = std::filesystem::canonical("/proc/self/exe").parent_path();
    cl_program program = fromBinary(readText(here / "../utests/api/version-1" / target += ".bin"));
    CHECK_CL(tryBuild(program));
    EXPECT_EQ(resultOf(program), 1234) << target;
  }
}

TEST_P(Programs, SeeAHeaderThatChangesOrIsShadowed) {
  const auto first = scratchFolder() / GetParam() / "first",
             second = first.parent_path() / "second";
  std::filesystem::create_directories(second);
  auto value = [&] {
    return resultOf(build("#include \"value.h\"" + storing("VALUE"),
                          "-I \"" + first.string() + "\" -I\"" + second.string() + '"'));
  };
  std::ofstream(second / "value.h") << "#define VALUE 1";
  EXPECT_EQ(value(), 1);
  std::ofstream(second / "value.h") << "#define VALUE 2";
  EXPECT_EQ(value(), 2);
  std::filesystem::create_directory(first);
  EXPECT_EQ(value(), 2);
  std::ofstream(first / "value.h") << "#define VALUE 3";
  EXPECT_EQ(value(), 3);
}

TEST_P(Programs, SurviveACrashOfTheCompiler) {
  EXPECT_THAT(failureOf("#pragma clang __debug crash\n"),
              HasSubstr("the compiler crashed: signal"));
  EXPECT_EQ(resultOf(build(storing("6"))), 6);
}

TEST_P(Programs, BuildWhereTheApplicationIgnoresItsChildren) {
  auto previous = std::signal(SIGCHLD, SIG_IGN);
  cl_program program = fromSource(storing("-8"));
  EXPECT_EQ(tryBuild(program), CL_SUCCESS);
  std::signal(SIGCHLD, previous);
  EXPECT_EQ(resultOf(program), -8);
}

} // namespace
} // namespace cruller::test
