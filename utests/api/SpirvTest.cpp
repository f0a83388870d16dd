#include "Features.h"

#include <spirv-tools/libspirv.hpp>

namespace cruller::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<uint32_t>;

Words assemble(const std::string& text, spv_target_env version = SPV_ENV_UNIVERSAL_1_2) {
  Words words;
  EXPECT_TRUE(spvtools::SpirvTools(version).Assemble(text, &words));
  return words;
}

constexpr char capabilities[] = R"(
  OpCapability Addresses OpCapability Kernel OpCapability Linkage OpCapability Int64
  OpCapability ImageBasic OpCapability LiteralSampler OpCapability Int8
  OpCapability SubgroupDispatch
  OpCapability DotProductKHR OpCapability DotProductInput4x8BitPackedKHR
  OpExtension "SPV_KHR_integer_dot_product"
)";
constexpr char types[] = R"(
  %void = OpTypeVoid  %bool = OpTypeBool
  %char = OpTypeInt 8 0  %int = OpTypeInt 32 0  %long = OpTypeInt 64 0  %float = OpTypeFloat 32
  %buffer = OpTypePointer CrossWorkgroup %int
  %kernel = OpTypeFunction %void %buffer  %getter = OpTypeFunction %int
)";

/// The kernel k, which stores the %result that `code` computes.
std::string kernelText(const std::string& decorations, const std::string& declarations,
                       const std::string& code) {
  return capabilities + ("OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k \"k\" " +
                         decorations + types + declarations + R"(
    %k = OpFunction %void None %kernel  %out = OpFunctionParameter %buffer  %start = OpLabel
    )" + code + " OpStore %out %result OpReturn OpFunctionEnd");
}

/// flag ? small + (int)(large >> 32) : 0
const std::string specialisable =
    kernelText("OpDecorate %flag SpecId 1 OpDecorate %small SpecId 2 OpDecorate %large SpecId 30",
               R"(%flag = OpSpecConstantFalse %bool  %small = OpSpecConstant %char 5
       %large = OpSpecConstant %long 0  %shift = OpConstant %long 32  %zero = OpConstantNull %int)",
               R"(%high = OpShiftRightLogical %long %large %shift  %a = OpUConvert %int %high
       %b = OpUConvert %int %small  %sum = OpIAdd %int %a %b
       %result = OpSelect %int %flag %sum %zero)");

class Spirv : public DeviceTest {
protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped()) return;
    // scripts/test installs the translator, which the machine of a GPU may lack.
    const auto versions = info<std::string>(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION);
    SKIP_UNLESS(GetParam() == "cpu" || !versions.empty());
    ASSERT_THAT(versions, HasSubstr("SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2"));
  }

  cl_program programOf(const Words& words) {
    return make(clCreateProgramWithIL, context, words.data(), 4 * words.size());
  }

  cl_int resultOf(cl_program built) {
    cl_mem out = makeBuffer(4);
    cl_kernel kernel = clCreateKernel(built, "k", nullptr);
    setArguments(kernel, out);
    launch(kernel, {1});
    const cl_int result = read(out)[0];
    CHECK_CL(clReleaseKernel(kernel));
    return result;
  }

  cl_int buildAndRun(cl_program program) {
    EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS) << lastError();
    return resultOf(program);
  }

  std::string refusalOf(const Words& words, size_t bytesCut = 0) {
    EXPECT_EQ(errorOf(clCreateProgramWithIL, context, words.data(), 4 * words.size() - bytesCut),
              CL_INVALID_VALUE);
    return lastError();
  }
};
INSTANTIATE_TEST_SUITE_P(, Spirv, testing::Values("cpu", "cuda"),
                         [](auto& info) { return info.param; });

TEST_P(Spirv, EachBuildTakesTheConstantsAsTheyAre) {
  const Words words = assemble(specialisable);
  cl_program program = programOf(words);
  auto set = [&](cl_uint id, auto value) {
    return clSetProgramSpecializationConstant(program, id, sizeof value, &value);
  };
  EXPECT_EQ(buildAndRun(program), 0);
  CHECK_CL(set(1, cl_uchar{7}));
  EXPECT_EQ(buildAndRun(program), 5);
  CHECK_CL(set(2, cl_uchar{200}));
  CHECK_CL(set(30, cl_ulong{1000} << 32));
  EXPECT_EQ(buildAndRun(program), 1200);

  EXPECT_EQ(set(3, 0), CL_INVALID_SPEC_ID);
  EXPECT_EQ(set(30, 0), CL_INVALID_VALUE);
  EXPECT_EQ(info<Words>(clGetProgramInfo, program, CL_PROGRAM_IL), words);
  program = build("kernel void k(void) {}");
  EXPECT_EQ(set(1, 0), CL_INVALID_PROGRAM);
}

TEST_P(Spirv, MayBeInTheOtherByteOrder) {
  Words words =
      assemble(kernelText("", R"(%a = OpConstant %float 17  %b = OpConstant %float 5)",
                          "%rest = OpFRem %float %a %b  %result = OpConvertFToS %int %rest"));
  for (uint32_t& word : words) word = __builtin_bswap32(word);
  EXPECT_EQ(buildAndRun(programOf(words)), 2);
}

TEST_P(Spirv, PutsVectorsTogether) {
  const Words words = assemble(kernelText("", R"(
    %int2 = OpTypeVector %int 2  %int3 = OpTypeVector %int 3
    %one = OpConstant %int 1  %ten = OpConstant %int 10)",
                                          R"(
    %two = OpIAdd %int %one %one
    %pair = OpCompositeConstruct %int2 %one %two
    %triple = OpCompositeConstruct %int3 %ten %pair
    %chosen = OpVectorShuffle %int2 %pair %triple 4 2
    %a = OpCompositeExtract %int %chosen 0  %b = OpCompositeExtract %int %chosen 1
    %result = OpISub %int %b %a)"));
  EXPECT_EQ(buildAndRun(programOf(words)), 8);
}

TEST_P(Spirv, HasIntegerDotProducts) {
  const Words words = assemble(kernelText("", R"(
    %a = OpConstant %int 0xff020000  %b = OpConstant %int 0xff030000)",
                                          R"(
    %mixed = OpSUDotKHR %int %a %b PackedVectorFormat4x8BitKHR
    %result = OpSDotAccSatKHR %int %a %b %mixed PackedVectorFormat4x8BitKHR)"));
  EXPECT_EQ(buildAndRun(programOf(words)), (-255 + 6) + (1 + 6));
}

TEST_P(Spirv, SamplesAnImageWithAHint) {
  cl_program program = programOf(assemble(capabilities + std::string(R"(
    OpMemoryModel Physical64 OpenCL  OpEntryPoint Kernel %k "k")") +
                                              types + R"(
    %int2 = OpTypeVector %int 2  %float4 = OpTypeVector %float 4  %samplerType = OpTypeSampler
    %imageType = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly  %pair = OpTypeSampledImage %imageType
    %sampler = OpConstantSampler %samplerType ClampToEdge 0 Nearest
    %corner = OpConstantNull %int2  %level = OpConstant %float 0
    %reader = OpTypeFunction %void %buffer %imageType
    %k = OpFunction %void None %reader
    %out = OpFunctionParameter %buffer  %image = OpFunctionParameter %imageType  %start = OpLabel
    %both = OpSampledImage %pair %image %sampler
    %pixel = OpImageSampleExplicitLod %float4 %both %corner Lod|Nontemporal %level
    %red = OpCompositeExtract %float %pixel 0  %result = OpConvertFToS %int %red
    OpStore %out %result  OpReturn  OpFunctionEnd)",
                                          SPV_ENV_UNIVERSAL_1_6));
  CHECK_CL(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  const cl_image_format format{CL_R, CL_FLOAT};
  float pixel = 77;
  cl_mem out = makeBuffer(4);
  cl_kernel kernel = make(clCreateKernel, program, "k");
  setArguments(kernel, out,
               make(clCreateImage2D, context, CL_MEM_COPY_HOST_PTR, &format, 1, 1, 0, &pixel));
  launch(kernel, {1});
  EXPECT_EQ(read(out), Ints{77});
}

TEST_P(Spirv, RelaxedAtomicsReachAllGroups) {
  cl_program program = programOf(assemble(capabilities + std::string(R"(
    OpMemoryModel Physical64 OpenCL  OpEntryPoint Kernel %k "k")") +
                                          types + R"(
    %workGroup = OpConstant %int 2  %relaxed = OpConstant %int 0
    %k = OpFunction %void None %kernel  %out = OpFunctionParameter %buffer  %start = OpLabel
    %old = OpAtomicIIncrement %int %out %workGroup %relaxed  OpReturn  OpFunctionEnd)"));
  CHECK_CL(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  cl_mem count = upload(Ints{0});
  cl_kernel kernel = make(clCreateKernel, program, "k");
  setArguments(kernel, count);
  launch(kernel, {4096}, {16});
  EXPECT_EQ(read(count), Ints{4096});
}

TEST_P(Spirv, MayHaveDebugInformationThatBreaksItsGrammar) {
  std::string text = kernelText("", R"(%result = OpConstant %int 6
    %none = OpExtInst %void %debug DebugInfoNone
    %pointer = OpExtInst %void %debug DebugTypePointer %none !0xffffffff !0)",
                                "");
  text.insert(text.find("OpMemoryModel"), "%debug = OpExtInstImport \"OpenCL.DebugInfo.100\" ");
  const Words words = assemble(text);
  EXPECT_EQ(info<Words>(clGetProgramInfo, programOf(words), CL_PROGRAM_IL), words);
}

TEST_P(Spirv, LinksWithOpenClC) {
  const char* source = "int answer(void) { return 42; }";
  const cl_program units[] = {
      programOf(assemble(kernelText("OpDecorate %answer LinkageAttributes \"answer\" Import",
                                    "%answer = OpFunction %int None %getter OpFunctionEnd",
                                    "%result = OpFunctionCall %int %answer"))),
      make(clCreateProgramWithSource, context, 1, &source, nullptr)};
  EXPECT_EQ(clBuildProgram(units[0], 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(lastError(), HasSubstr("'answer' is declared but never defined"));

  // For SPIR-V, headers are ignored, even where they are missing.
  for (cl_program unit : units)
    CHECK_CL(clCompileProgram(unit, 0, nullptr, "", unit == units[0], nullptr, nullptr, nullptr,
                              nullptr));
  EXPECT_EQ(resultOf(make(clLinkProgram, context, 0, nullptr, "", 2, units, nullptr, nullptr)), 42);
}

TEST_P(Spirv, MayTakeItsLocalSizeFromAConstant) {
  cl_program program = programOf(assemble(
      kernelText("OpExecutionModeId %k LocalSizeId %width %one %one OpDecorate %width SpecId 1",
                 "%width = OpSpecConstant %int 2  %one = OpConstant %int 1",
                 "%result = OpIAdd %int %width %one")));
  const cl_int width = 12;
  CHECK_CL(clSetProgramSpecializationConstant(program, 1, sizeof width, &width));
  ASSERT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS) << lastError();
  EXPECT_EQ(info<Sizes>(clGetKernelWorkGroupInfo, make(clCreateKernel, program, "k"), device,
                        CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
            (Sizes{12, 1, 1}));
}

TEST_P(Spirv, MayRequireANumberOfSubGroups) {
  for (const char* mode : {"OpExecutionMode %k SubgroupsPerWorkgroup 3",
                           "OpExecutionModeId %k SubgroupsPerWorkgroupId %three"}) {
    cl_program program = programOf(assemble(
        kernelText(mode, "%three = OpConstant %int 3", "%result = OpIAdd %int %three %three")));
    ASSERT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS) << lastError();
    cl_kernel kernel = make(clCreateKernel, program, "k");
    setArguments(kernel, makeBuffer(4));
    const size_t any = 1;
    auto ask = [&](cl_kernel_sub_group_info name) {
      return info<size_t>(clGetKernelSubGroupInfo, kernel, device, name, sizeof any, &any);
    };
    EXPECT_EQ(ask(CL_KERNEL_COMPILE_NUM_SUB_GROUPS), 3U);
    const size_t lanes = ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE);
    EXPECT_EQ(tryLaunch(kernel, {6 * lanes}, {2 * lanes}), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_EQ(tryLaunch(kernel, {lanes, 6}, {lanes, 3}), CL_SUCCESS);
    EXPECT_EQ(tryLaunch(kernel, {6 * lanes}), CL_SUCCESS);
  }
}

TEST_P(Spirv, IsRefusedWithAReason) {
  const Words good = assemble(specialisable);
  auto with = [&](size_t index, uint32_t word) {
    Words changed = good;
    changed[index] = word;
    return changed;
  };
  EXPECT_THAT(refusalOf(with(0, 0)), HasSubstr("magic number"));
  EXPECT_THAT(refusalOf(with(1, 0x20000)), HasSubstr("its version, 2.0"));
  EXPECT_THAT(refusalOf(with(3, 2)), HasSubstr("beyond the bound"));
  EXPECT_THAT(refusalOf(with(3, UINT32_MAX)), HasSubstr("the limit"));
  EXPECT_THAT(refusalOf(with(5, 0)), HasSubstr("word count"));
  EXPECT_THAT(refusalOf(good, 1), HasSubstr("multiple of 4"));
  EXPECT_THAT(refusalOf(good, 4), HasSubstr("ends within a function"));
  EXPECT_THAT(refusalOf(assemble(kernelText("", "", ""))), HasSubstr("never defines it"));
  EXPECT_THAT(refusalOf(assemble("OpMemoryModel Logical GLSL450")), HasSubstr("shader"));
  EXPECT_THAT(refusalOf(assemble("OpMemoryModel Physical32 OpenCL")), HasSubstr("64 bits"));
}

TEST_P(Spirv, ThatMakesNoSenseFailsToBuild) {
  cl_program program = programOf(assemble(kernelText("", "", "%result = OpIAdd %int %out %k")));
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(lastError(), HasSubstr("cannot translate the SPIR-V module"));
}

TEST(SpirvTranslator, IsOptional) {
  EXPECT_IN_NEW_PROCESS("", {
    setenv("CRULLER_SPIRV_TRANSLATOR", "off", 1);
    Session session(findDevice("cpu"));
    EXPECT_EQ(info<std::string>(clGetDeviceInfo, session.device, CL_DEVICE_IL_VERSION), "");
    EXPECT_THAT(info<std::string>(clGetDeviceInfo, session.device, CL_DEVICE_EXTENSIONS),
                Not(HasSubstr("cl_khr_il_program")));
    EXPECT_EQ(errorOf(clCreateProgramWithIL, session.context, "", 1), CL_INVALID_OPERATION);
    EXPECT_THAT(session.lastError(), HasSubstr("llvm-spirv"));
  });
}

} // namespace
} // namespace cruller::test
