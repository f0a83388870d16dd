#include "builder/Spirv.h"

#include "builder/CompilerProcess.h"
#include "builder/PlainerSpirv.h"
#include "builder/SpirvWords.h"
#include "support/Error.h"
#include "support/SpirvTranslator.h"

#include <spirv-tools/libspirv.h>

#include <cstring>
#include <set>

namespace cruller::builder {
namespace {

/// The specification's limit.
constexpr uint32_t largestBound = 4'194'303;

uint32_t magicOf(std::string_view bytes) {
  uint32_t magic = 0;
  bytes.copy(reinterpret_cast<char*>(&magic), sizeof magic);
  return magic;
}

template <class... Args>
void expect(bool condition, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition)
    fail(CL_INVALID_VALUE, "the SPIR-V module is not valid: {}",
         fmt::format(format, std::forward<Args>(args)...));
}

std::vector<uint32_t> wordsOf(std::string_view bytes) {
  expect(Spirv::isModule(bytes), "it does not start with SPIR-V's magic number");
  expect(bytes.size() % 4 == 0, "its size, {}, is not a multiple of 4", bytes.size());
  expect(bytes.size() >= 4 * headerWords, "it ends within its header");
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != spv::MagicNumber)
    for (uint32_t& word : words) word = __builtin_bswap32(word);
  expect(words[versionWord] >= versionOf(0) && words[versionWord] <= versionOf(6),
         "its version, {}.{}, is unknown", words[versionWord] >> 16,
         words[versionWord] >> 8 & 0xff);
  expect(words[boundWord] <= largestBound, "its ids go up to {}, and the limit is {}",
         words[boundWord], largestBound);
  return words;
}

/// Compilers write debug information that breaks its own grammar, and the translator takes it.
std::vector<uint32_t> withoutDebugInfo(std::vector<uint32_t> words) {
  std::set<uint32_t> sets;
  for (std::span rest = std::span(words).subspan(headerWords); !rest.empty();) {
    const size_t count = rest[0] >> spv::WordCountShift;
    if (count == 0 || count > rest.size()) break;
    const std::string_view text(reinterpret_cast<const char*>(rest.data()), 4 * count);
    if (opcodeOf(rest[0]) == spv::OpExtInstImport && text.find("ebug") != text.npos)
      sets.insert(rest[1]);
    if (opcodeOf(rest[0]) == spv::OpExtInst && count >= 5 && sets.contains(rest[3]))
      std::ranges::fill(rest.first(count), firstWord(spv::OpNop, 1));
    rest = rest.subspan(count);
  }
  return words;
}

bool isId(spv_operand_type_t type) {
  return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID ||
         type == SPV_OPERAND_TYPE_RESULT_ID || type == SPV_OPERAND_TYPE_SCOPE_ID ||
         type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
}

} // namespace

/// Checks the grammar, and what else the translator would stop at without saying why. Khronos's
/// full validator refuses much that real compilers make and other drivers take.
class Spirv::Reader {
public:
  explicit Reader(Spirv& module) : constants_(module.constants_) {}

  void read(std::span<const uint32_t> words) {
    ids_.resize(words[boundWord]);
    parse(words);

    expect(hasMemoryModel_, "it has no OpMemoryModel");
    expect(!isInFunction_, "it ends within a function");
    for (size_t id = 0; id < ids_.size(); ++id)
      expect(ids_[id].isDefined || !ids_[id].isUsed, "it uses %{}, and never defines it", id);
  }

private:
  struct Id {
    bool isDefined = false;
    bool isUsed = false;
  };

  void parse(std::span<const uint32_t> words) {
    auto take = [](void* data, const spv_parsed_instruction_t* instruction) {
      auto& self = *static_cast<Reader*>(data);
      try {
        self.take(*instruction);
        return SPV_SUCCESS;
      } catch (...) {
        self.failure_ = std::current_exception();
        return SPV_REQUESTED_TERMINATION;
      }
    };
    const std::unique_ptr<spv_context_t, decltype(&spvContextDestroy)> context(
        spvContextCreate(SPV_ENV_UNIVERSAL_1_6), spvContextDestroy);
    spv_diagnostic diagnostic = nullptr;
    const spv_result_t result =
        spvBinaryParse(context.get(), this, words.data(), words.size(), nullptr, take, &diagnostic);
    const std::string message = diagnostic ? diagnostic->error : "it cannot be parsed";
    spvDiagnosticDestroy(diagnostic);
    if (failure_) std::rethrow_exception(failure_);
    expect(result == SPV_SUCCESS, "{}", message);
  }

  void take(const spv_parsed_instruction_t& instruction) {
    const std::span words(instruction.words, instruction.num_words);
    for (const auto& operand : std::span(instruction.operands, instruction.num_operands)) {
      if (!isId(operand.type)) continue;
      const uint32_t id = words[operand.offset];
      expect(id < ids_.size(), "%{} is beyond the bound in its header, {}", id, ids_.size());
      ids_[id].isUsed = true;
    }
    if (instruction.result_id != 0) ids_[instruction.result_id].isDefined = true;

    switch (instruction.opcode) {
    case spv::OpMemoryModel:
      expect(words[2] == spv::MemoryModelOpenCL, "it is a shader, and was not made for OpenCL");
      expect(words[1] == spv::AddressingModelPhysical64, "its addresses are not 64 bits wide");
      hasMemoryModel_ = true;
      break;
    case spv::OpFunction: isInFunction_ = true; break;
    case spv::OpFunctionEnd: isInFunction_ = false; break;
    case spv::OpDecorate:
      if (words[2] == spv::DecorationSpecId) specIds_[words[1]] = words[3];
      break;
    case spv::OpSpecConstant:
      addConstant(words[2], instruction.operands[2].number_bit_width);
      break;
    case spv::OpSpecConstantTrue:
    case spv::OpSpecConstantFalse: addConstant(words[2], 8); break;
    default: break;
    }
    position_ += words.size();
  }

  void addConstant(uint32_t id, uint32_t bits) {
    expect(bits <= 64, "the constant %{} has {} bits", id, bits);
    if (auto found = specIds_.find(id); found != specIds_.end())
      constants_.insert({found->second, {position_, bits / 8}});
  }

  std::multimap<uint32_t, Constant>& constants_;
  size_t position_ = headerWords;
  std::vector<Id> ids_;
  /// By the id of the constant.
  std::map<uint32_t, uint32_t> specIds_;
  bool hasMemoryModel_ = false;
  bool isInFunction_ = false;
  std::exception_ptr failure_;
};

bool Spirv::isModule(std::string_view bytes) {
  return magicOf(bytes) == spv::MagicNumber ||
         magicOf(bytes) == __builtin_bswap32(spv::MagicNumber);
}

Spirv::Spirv(std::string bytes) : bytes_(std::move(bytes)), words_(wordsOf(bytes_)) {
  Reader(*this).read(withoutDebugInfo(words_));
}

void Spirv::setConstant(uint32_t id, std::span<const std::byte> value) {
  auto [first, end] = constants_.equal_range(id);
  require(first != end, CL_INVALID_SPEC_ID, "the module has no specialisation constant {}", id);
  for (; first != end; ++first) {
    auto [position, size] = first->second;
    require(value.size() == size, CL_INVALID_VALUE, "spec_size is {}, not {}", value.size(), size);
    if (opcodeOf(words_[position]) == spv::OpSpecConstant)
      std::memcpy(&words_[position + 3], value.data(), size);
    else
      words_[position] = firstWord(
          value[0] == std::byte{0} ? spv::OpSpecConstantFalse : spv::OpSpecConstantTrue, 3);
  }
}

binary::SpirvModule Spirv::specialised() const {
  const SpirvTranslator& translator = requireSpirvTranslator();
  const std::vector<uint32_t> words = plainerSpirv(words_, translator.isOld() ? 4 : 6);
  return {std::string(reinterpret_cast<const char*>(words.data()), 4 * words.size()),
          translator.path, stampOf(translator.path)};
}

SubGroupCounts subGroupCountsOf(const binary::SpirvModule& specialised) {
  const std::vector<uint32_t> words = wordsOf(specialised.words);
  std::map<uint32_t, std::string> kernels;
  SubGroupCounts counts;
  for (size_t at = headerWords; at < words.size(); at += words[at] >> spv::WordCountShift) {
    const uint32_t* instruction = &words[at];
    if (opcodeOf(instruction[0]) == spv::OpEntryPoint)
      kernels[instruction[2]] = reinterpret_cast<const char*>(&instruction[3]);
    if (opcodeOf(instruction[0]) == spv::OpExecutionMode &&
        instruction[2] == spv::ExecutionModeSubgroupsPerWorkgroup)
      counts[kernels[instruction[1]]] = instruction[3];
  }
  return counts;
}

} // namespace cruller::builder
